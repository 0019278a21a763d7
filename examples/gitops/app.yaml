apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    argocd.argoproj.io/hook: Presync
    argocd.argoproj.io/sync-wave: "-1"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: example.com/orders:1.4
---
apiVersion: v1
kind: Namespace
metadata:
  name: orders
  labels:
    kustomize.toolkit.fluxcd.io/prune: "false"
