kubectl apply -f agent.yaml
kubectl wait ds/agent --for=condition=Ready --timeout=30s
