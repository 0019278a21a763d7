//! Says what pulumi-kubernetes does differently from one kind to the next.

use super::releases;
use crate::model::duration::{MINUTE, SECOND};
use crate::model::{Gvk, Version};

/// Tells whether the provider has a wait for this kind in `version`, even if that wait ends at once.
pub fn has_built_in_wait_in(gvk: &Gvk, version: Version) -> bool {
    has_built_in_wait(gvk) && (gvk.kind != "DaemonSet" || version >= releases::DAEMON_SET_WAIT)
}

/// Returns how long the kind's built-in wait lasts, if no setting can change that length.
pub fn fixed_limit(gvk: &Gvk) -> Option<i64> {
    match gvk.id() {
        ("", "PersistentVolume" | "PersistentVolumeClaim") => Some(5 * MINUTE),
        ("", "ReplicationController") => Some(10 * MINUTE),
        ("", "ResourceQuota") => Some(MINUTE),
        ("", "Secret") => Some(5 * SECOND),
        _ => None,
    }
}

pub fn awaits_update_in(gvk: &Gvk, version: Version) -> bool {
    let only_on_create = matches!(gvk.id(), ("", "PersistentVolume" | "PersistentVolumeClaim" | "Secret"));
    !only_on_create || version >= releases::EVERY_UPDATE_AWAITED
}

pub fn default_delete_timeout(gvk: &Gvk, version: Version) -> i64 {
    let always_had_ten = has_built_in_wait_in(gvk, version)
        && matches!(&*gvk.kind, "Deployment" | "StatefulSet" | "ReplicationController" | "DaemonSet");
    if always_had_ten || version >= releases::LONGER_DELETE { 10 * MINUTE } else { 5 * MINUTE }
}

pub fn has_built_in_wait(gvk: &Gvk) -> bool {
    matches!(
        gvk.id(),
        ("apps" | "extensions", "Deployment" | "DaemonSet")
            | ("apps", "StatefulSet")
            | ("batch", "Job")
            | ("networking.k8s.io" | "extensions", "Ingress")
            | ("", "Pod" | "ReplicationController" | "Service" | "PersistentVolume")
            | ("", "PersistentVolumeClaim" | "ResourceQuota" | "Secret" | "ServiceAccount")
    )
}

/// Tells whether `skipAwait: "true"` skips the wait on delete too.
pub fn can_skip_delete_wait(gvk: &Gvk, version: Version) -> bool {
    match gvk.id() {
        ("", "Namespace" | "Pod" | "ReplicationController")
        | ("apps", "Deployment" | "StatefulSet")
        | ("batch", "Job") => true,
        ("apps", "DaemonSet") => version >= releases::DAEMON_SET_WAIT,
        _ => false,
    }
}

/// Tells whether an object's name stays taken for a while even after a background delete.
pub fn always_lingers(gvk: &Gvk) -> bool {
    matches!(gvk.id(), ("", "Pod" | "Namespace"))
}
