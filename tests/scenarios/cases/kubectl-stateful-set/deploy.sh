kubectl apply -f db.yaml
kubectl wait sts/db --for=condition=Ready --timeout=50s
