import os

import pulumi
import pulumi_kubernetes as k8s

k8s.helm.v3.Release(
    "app",
    chart=os.path.join(os.path.dirname(__file__), "chart"),
    namespace=os.environ["NAMESPACE"],
    values={"seconds": "310"},
    opts=pulumi.ResourceOptions(custom_timeouts=pulumi.CustomTimeouts(create="8m", update="8m")),
)
