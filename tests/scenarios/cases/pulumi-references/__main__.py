import pulumi
import pulumi_kubernetes as k8s

secret = k8s.core.v1.Secret("login", metadata={"name": "db-password"}, string_data={"url": "mock"})
web = k8s.apps.v1.Deployment(
    "web",
    metadata={"annotations": {"pulumi.com/timeoutSeconds": "20"}},
    spec={
        "selector": {"matchLabels": {"app": "store"}},
        "template": {
            "metadata": {"labels": {"app": "store"}},
            "spec": {
                "serviceAccountName": "shop",
                "volumes": [{"name": "login", "secret": {"secretName": "db-password"}}],
                "containers": [
                    {
                        "name": "a",
                        "image": "shop:1",
                        "ports": [{"name": "health", "containerPort": 80}],
                        "readinessProbe": {"httpGet": {"port": "health"}},
                        "volumeMounts": [{"name": "login", "mountPath": "/login"}],
                    }
                ],
            },
        },
    },
)
k8s.core.v1.ServiceAccount("account", metadata={"name": "shop"}, opts=pulumi.ResourceOptions(depends_on=[]))
