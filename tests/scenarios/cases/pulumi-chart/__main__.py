import pulumi
import pulumi_kubernetes as k8s

chart = k8s.helm.v3.Chart("store", k8s.helm.v3.LocalChartOpts(path="chart"))
k8s.core.v1.ConfigMap("after", metadata={"name": "after"}, opts=pulumi.ResourceOptions(depends_on=[chart]))
