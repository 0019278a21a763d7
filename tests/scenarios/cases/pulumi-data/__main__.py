import pulumi_kubernetes as k8s

disk = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
k8s.core.v1.PersistentVolumeClaim("files", spec={**disk, "storageClassName": "at-once"})
k8s.apps.v1.StatefulSet(
    "db",
    metadata={"name": "ledger"},
    spec={
        "serviceName": "db",
        "selector": {"matchLabels": {"app": "db"}},
        "template": {"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "db", "image": "db:1"}]}},
        "volumeClaimTemplates": [
            {
                "metadata": {"name": "disk"},
                "spec": {
                    "accessModes": ["ReadWriteOnce"],
                    "storageClassName": "at-once-too",
                    "resources": {"requests": {"storage": "20Gi"}},
                },
            }
        ],
    },
)
