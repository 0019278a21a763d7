import pulumi_kubernetes as k8s

k8s.apps.v1.Deployment(
    "web",
    metadata={"annotations": {"pulumi.com/timeoutSeconds": "20"}},
    spec={
        "replicas": 2,
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "a", "image": "shop:1"}]}},
    },
)
