#!/bin/sh
kubectl apply -f ../kubernetes/app.yaml
kubectl wait job/migrate --for=condition=Complete --timeout=300
kubectl wait deployment/shop --for=condition=Ready
