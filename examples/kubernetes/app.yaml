# Applied by Pulumi, through a ConfigFile.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    pulumi.com/skipAwait: "true"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: shop/migrate:1.4.2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  annotations:
    pulumi.com/waitFor: condition=Ready
    pulumi.com/timeoutSeconds: 5m
spec:
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: shop
          image: shop/web:1.4.2
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  annotations:
    pulumi.com/waitFor: jsonpath=.status.loadBalancer.ingress[0]
spec:
  type: LoadBalancer
  selector: { app: shop }
  ports:
    - port: 80
