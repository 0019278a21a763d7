apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  timeout: 30s
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./shop
  prune: true
  targetNamespace: default
  wait: true
