apiVersion: rds.aws.upbound.io/v1beta3
kind: Instance
metadata:
  name: orders
  annotations:
    upjet.crossplane.io/create-timeout: 45 min
spec:
  forProvider:
    region: eu-west-1
    engine: postgres
    instanceClass: db.t4g.medium
    allocatedStorage: 100
