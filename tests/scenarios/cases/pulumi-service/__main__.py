import pulumi_kubernetes as k8s

service = k8s.core.v1.Service(
    "shop-1",
    metadata={
        "annotations": {
            "pulumi.com/waitFor": "jsonpath={.status.loadBalancer.ingress[0].hostname}",
            "pulumi.com/timeoutSeconds": "30",
        },
    },
    spec={"type": "LoadBalancer", "ports": [{"port": 80}]},
)
k8s.core.v1.ConfigMap("address", data={"status": service.status.apply(str)})
