import pulumi_kubernetes as k8s

k8s.core.v1.ConfigMap(
    "settings",
    metadata={
        "labels": {"release": "1"},
        "annotations": {"pulumi.com/timeoutSeconds": "10", "pulumi.com/waitFor": "jsonpath={.data.late}"},
    },
    data={"early": "a"},
)
