apiVersion: batch/v1
kind: Job
metadata:
  name: work-{{ .Release.Revision }}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: {{ .Values.image }}
