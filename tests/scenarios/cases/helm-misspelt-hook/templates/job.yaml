apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ .Release.Revision }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrad
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: work:1
