apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: run
      containers: [{name: main, image: "migrate:1"}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: run
