apiVersion: batch/v1
kind: Job
metadata:
  name: prepare
  annotations: {}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: a, image: "slow:1"}
