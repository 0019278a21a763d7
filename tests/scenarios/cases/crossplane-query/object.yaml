apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  name: notes
spec:
  readiness:
    policy: DeriveFromCelQuery
    celQuery: object.immutable == true
  forProvider:
    manifest:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: notes, namespace: shop}
      immutable: true
