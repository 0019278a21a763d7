# The hook runs before the ServiceAccount that its pod needs is created.
apiVersion: batch/v1
kind: Job
metadata:
  name: register
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  template:
    spec:
      serviceAccountName: registrar
      restartPolicy: Never
      containers:
        - name: main
          image: example.com/register:1
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: registrar
