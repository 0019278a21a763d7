import pulumi_kubernetes as k8s

k8s.apps.v1.Deployment(
    "web",
    metadata={
        "name": "web",
        "annotations": {
            "pulumi.com/waitFor": "condition=Ready",
            "pulumi.com/timeoutSeconds": "30",
        },
    },
    spec={
        "selector": {"matchLabels": {"app": "web"}},
        "template": {
            "metadata": {"labels": {"app": "web"}},
            "spec": {"containers": [{"name": "web", "image": "shop:1"}]},
        },
    },
)
