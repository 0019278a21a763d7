import pulumi
import pulumi_kubernetes as k8s

front = k8s.core.v1.Service(
    "front",
    metadata={"annotations": {"pulumi.com/timeoutSeconds": "30"}},
    spec={"selector": {"app": "store"}, "ports": [{"port": 80}]},
)
k8s.apps.v1.Deployment(
    "web",
    spec={
        "replicas": 1,
        "selector": {"matchLabels": {"app": "store"}},
        "template": {"metadata": {"labels": {"app": "store"}}, "spec": {"containers": [{"name": "a", "image": "shop:1"}]}},
    },
    opts=pulumi.ResourceOptions(depends_on=[]),
)
