apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: hook-succeded
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: work:{{ .Release.Revision }}
