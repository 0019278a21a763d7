apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{ .Release.Namespace }}-{{ .Values.seconds }}
provisioner: example.com/stand-in
parameters:
  seconds: "{{ .Values.seconds }}"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-{{ .Values.seconds }}
spec:
  storageClassName: {{ .Release.Namespace }}-{{ .Values.seconds }}
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
