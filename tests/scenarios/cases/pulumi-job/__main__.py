import pulumi_kubernetes as k8s

k8s.batch.v1.Job(
    "work",
    metadata={
        "name": "work",
        "annotations": {
            "pulumi.com/skipAwait": "true",
            "pulumi.com/timeoutSeconds": "60",
        },
    },
    spec={"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "work", "image": "endless:1"}]}}},
)
