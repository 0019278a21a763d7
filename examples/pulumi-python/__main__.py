import pulumi_kubernetes as k8s

container = {
    "name": "shop",
    "image": "shop/web:1.4.2",
    "env_from": [{"config_map_ref": {"name": "settings"}}],
}
labels = {"app": "shop"}
pods = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
shop = k8s.apps.v1.Deployment("shop", spec={"selector": {"match_labels": labels}, "template": pods})

k8s.core.v1.ConfigMap(
    "settings",
    metadata={"name": "settings"},
    data={"DEPLOYMENT": shop.metadata.name},
)
