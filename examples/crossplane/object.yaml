apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  name: web
spec:
  readiness:
    policy: DeriveFromObject
  forProvider:
    manifest:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web, namespace: default }
