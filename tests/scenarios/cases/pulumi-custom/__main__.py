import pulumi
import pulumi_kubernetes as k8s

tls = k8s.apiextensions.CustomResource(
    "tls",
    api_version="cert-manager.io/v1",
    kind="Certificate",
    metadata={"name": "tls"},
    spec={"secretName": "tls"},
)
k8s.core.v1.ConfigMap("after", metadata={"name": "after"}, opts=pulumi.ResourceOptions(depends_on=[tls]))
