kubectl apply -f web.yaml
kubectl wait deployment/web --for=condition=Ready
