apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: shop
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: XShop}
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: notes
            base:
              apiVersion: v1
              kind: ConfigMap
              metadata: {name: notes}
    - step: ready
      functionRef: {name: function-auto-ready}
