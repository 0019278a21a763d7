apiVersion: v1
kind: Secret
metadata:
  name: release
stringData:
  token: {{ .Values.token | default "UNSET" | quote }}
