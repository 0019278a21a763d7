apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: db, namespace: flux-system}
spec:
  interval: 10m
  timeout: 30s
  path: ./db
  prune: true
  targetNamespace: default
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: web, namespace: flux-system}
spec:
  interval: 10m
  timeout: 30s
  path: ./web
  prune: true
  targetNamespace: default
  sourceRef: {kind: GitRepository, name: flux-system}
  dependsOn: [{name: db}]
