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
      metadata: {name: web, namespace: shop}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "shop:1"}]
