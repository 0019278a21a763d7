import pulumi
import pulumi_kubernetes as k8s

account = k8s.core.v1.ServiceAccount("account")
other = k8s.core.v1.ServiceAccount("other")
k8s.core.v1.ConfigMap("settings", metadata={"name": "settings"})
k8s.core.v1.ConfigMap("child", metadata={"name": "child"}, opts=pulumi.ResourceOptions(parent=account))
k8s.yaml.v2.ConfigFile("app", file="applied.yaml")
k8s.yaml.ConfigFile("old-app", file="applied-of-old.yaml")
