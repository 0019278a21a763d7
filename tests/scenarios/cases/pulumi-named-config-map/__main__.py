import pulumi_kubernetes as k8s

settings = k8s.core.v1.ConfigMap("settings", metadata={"name": "settings"}, data={"LEVEL": "info"})
container = {"name": "main", "image": "shop:1", "envFrom": [{"configMapRef": {"name": settings.metadata.name}}]}
k8s.apps.v1.Deployment(
    "shop",
    metadata={"name": "shop"},
    spec={
        "selector": {"matchLabels": {"app": "shop"}},
        "template": {"metadata": {"labels": {"app": "shop"}}, "spec": {"containers": [container]}},
    },
)
