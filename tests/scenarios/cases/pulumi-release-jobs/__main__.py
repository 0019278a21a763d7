import os

import pulumi_kubernetes as k8s

k8s.helm.v3.Release(
    "app",
    chart=os.path.join(os.path.dirname(__file__), "chart"),
    namespace=os.environ["NAMESPACE"],
    timeout=30,
    values={"image": "work:1"},
)
