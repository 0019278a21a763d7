//! Says in a few words what a tool that waits for a built-in kind waits for.

use crate::model::Object;

/// Returns words that complete "It waits for", for the kinds on which all tools agree.
pub fn of_kind(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "Deployment" | "StatefulSet" | "DaemonSet" => "its rollout",
        "ReplicaSet" | "ReplicationController" => "its replicas",
        "Job" => "its completion",
        "Pod" => "its containers",
        "PersistentVolumeClaim" => "a volume",
        _ => return None,
    })
}

/// Returns what Helm, Argo CD and Flux wait for on an object of a built-in kind.
pub fn of(object: &Object) -> Option<&'static str> {
    let kind = &*object.gvk().filter(|gvk| gvk.is_built_in())?.kind;
    of_kind(kind).or((kind == "CustomResourceDefinition").then_some("the condition `Established`"))
}

/// Returns the wait of a Service that is, or may be, a load balancer.
pub fn of_load_balancer(object: &Object) -> Option<&'static str> {
    let service_type = object.body.lookup(&["spec", "type"]);
    match service_type.text() {
        _ if object.gvk()?.id() != ("", "Service") || service_type.is_unset() => None,
        Some(known) => (known == "LoadBalancer").then_some("an address"),
        None => Some("an address, if it is a `LoadBalancer`"),
    }
}
