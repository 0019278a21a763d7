apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-auto-ready
spec:
  package: example.com/crossplane-contrib/function-auto-ready:v0.7.0
