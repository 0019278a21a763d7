# No step can mark the ProviderConfig ready, so the composite never is.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: cluster-access
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: XClusterAccess}
  mode: Pipeline
  pipeline:
    - step: render
      functionRef: {name: function-kcl}
      input:
        apiVersion: krm.kcl.dev/v1alpha1
        kind: KCLInput
        spec:
          source: |
            items = [{
                apiVersion = "helm.crossplane.io/v1beta1"
                kind = "ProviderConfig"
                metadata.name = option("params").oxr.metadata.name
                spec.credentials.source = "InjectedIdentity"
            }]
    - step: ready
      functionRef: {name: function-auto-ready}
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-auto-ready
spec:
  package: example.com/crossplane-contrib/function-auto-ready:v0.7.0
