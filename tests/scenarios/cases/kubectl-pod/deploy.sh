kubectl delete pod/web --ignore-not-found
kubectl run web --image=slow:1 --labels=example.com/tier=web
kubectl wait pod/web --for=condition=Ready --timeout=30s
