import pulumi_kubernetes as k8s

claim = {"accessModes": ["ReadWriteOnce"], "storageClassName": "at-once", "resources": {"requests": {"storage": "1Gi"}}}
k8s.apps.v1.StatefulSet(
    "db",
    metadata={"name": "db", "annotations": {"pulumi.com/skipAwait": "true"}},
    spec={
        "serviceName": "db",
        "selector": {"matchLabels": {"app": "db"}},
        "template": {"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "db", "image": "db:1"}]}},
        "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim}],
    },
)
