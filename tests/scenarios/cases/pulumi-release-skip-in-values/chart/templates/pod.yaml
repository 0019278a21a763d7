apiVersion: v1
kind: Pod
metadata:
  name: web-{{ .Release.Revision }}
spec:
  containers:
    - name: web
      image: {{ .Values.image }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {{ toJson .Values.annotations }}
