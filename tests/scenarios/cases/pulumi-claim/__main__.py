import pulumi_kubernetes as k8s

claim = k8s.core.v1.PersistentVolumeClaim(
    "data",
    metadata={"annotations": {"pulumi.com/waitFor": "condition=Bound", "pulumi.com/timeoutSeconds": "30"}},
    spec={
        "accessModes": ["ReadWriteOnce"],
        "storageClassName": "first-use",
        "resources": {"requests": {"storage": "1Gi"}},
    },
)
k8s.core.v1.Pod(
    "user",
    spec={
        "containers": [{"name": "user", "image": "shop:1"}],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim.metadata.name}}],
    },
)
