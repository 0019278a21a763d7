//! Says when a tool deletes an object or creates it again, and for which objects no fix may cause that.

use crate::analysis::Remedy;
use crate::model::{LABELS, Lookup, Object};
use crate::project::DeploymentKind;

pub const ARGO_CD_OPTIONS: &str = "argocd.argoproj.io/sync-options";
pub const FLUX_FORCE: &str = "kustomize.toolkit.fluxcd.io/force";
pub const HELM_HOOK: &str = "helm.sh/hook";

/// With one of these annotations, a tool may not update the object at all.
const NOT_UPDATED: [&str; 4] = [
    HELM_HOOK,
    "argocd.argoproj.io/hook",
    "kustomize.toolkit.fluxcd.io/reconcile",
    "kustomize.toolkit.fluxcd.io/ssa",
];
const NOT_PRUNED: [&str; 2] = ["helm.sh/resource-policy", "kustomize.toolkit.fluxcd.io/prune"];

pub const RECREATION_LOSES_DATA: &str =
    "To recreate this object loses what it holds, so remove the setting unless that is meant";

pub fn holds_data(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| {
        matches!(
            gvk.id(),
            ("", "Namespace" | "PersistentVolume" | "PersistentVolumeClaim")
                | ("apiextensions.k8s.io", "CustomResourceDefinition")
        )
    })
}

/// Returns the remedy for a misspelt setting. `recreates` says that the right spelling would recreate the object.
pub fn remedy(object: &Object, recreates: bool) -> Remedy {
    if recreates && holds_data(object) {
        Remedy::Advice(RECREATION_LOSES_DATA.to_owned())
    } else {
        Remedy::Nearest
    }
}

/// Returns the values that the object may have for these annotations. A computed value is an empty text.
fn annotation_values<'a>(object: &'a Object, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let entries = object.annotations().filter(|entry| keys.contains(&&*entry.key));
    entries.map(|entry| entry.value.text().unwrap_or_default())
}

/// Tells whether an annotation may make a tool create the object anew, or leave it alone, in place of an update.
pub fn may_escape_update(object: &Object) -> bool {
    let is_listed = annotation_values(object, &NOT_UPDATED).next().is_some();
    let forces = |options: &str| {
        options.is_empty() || options.contains("Force=true") || options.contains("Replace=true")
    };
    is_listed
        || annotation_values(object, &[FLUX_FORCE]).any(|value| value != "disabled")
        || object
            .body
            .entries_at(&LABELS)
            .any(|label| *label.key == *FLUX_FORCE || NOT_UPDATED.contains(&&*label.key))
        || annotation_values(object, &[ARGO_CD_OPTIONS]).any(forces)
}

/// Tells whether an annotation certainly makes `tool` recreate the object where it cannot be updated.
pub fn asks_for_recreation(object: &Object, tool: DeploymentKind) -> bool {
    let value = |key| object.annotation(key).text().unwrap_or_default();
    annotation_values(object, &NOT_UPDATED).next().is_none()
        && match tool {
            DeploymentKind::FluxCluster => value(FLUX_FORCE) == "enabled",
            DeploymentKind::ArgoCdApplication => {
                ["Force=true", "Replace=true"].iter().all(|option| value(ARGO_CD_OPTIONS).contains(option))
            }
            _ => false,
        }
}

/// Tells whether an annotation or a label may keep a tool from deleting the object once it is no longer declared.
pub fn may_be_kept(object: &Object) -> bool {
    let keeps =
        |options: &str| options.is_empty() || options.contains("Prune=") && !options.contains("Prune=true");
    let is_labelled = object.body.entries_at(&LABELS).any(|label| NOT_PRUNED.contains(&&*label.key));
    is_labelled
        || annotation_values(object, &NOT_PRUNED)
            .chain(annotation_values(object, &NOT_UPDATED))
            .next()
            .is_some()
        || annotation_values(object, &[ARGO_CD_OPTIONS]).any(keeps)
}

/// Tells whether the object may have annotations that cannot be seen.
pub fn has_hidden_annotations(object: &Object) -> bool {
    matches!(object.annotation(HELM_HOOK), Lookup::Unknown)
}
