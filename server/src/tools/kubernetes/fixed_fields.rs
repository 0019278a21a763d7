//! Finds an edit of a field that the API server does not let anyone update.

use super::difference::{first_change, first_change_of_value};
use super::overlay;
use crate::analysis::{Finding, ItemEdit};
use crate::model::{Node, Object};
use crate::project::{DeploymentKind, Syncer};
use crate::text::Span;

pub struct FixedFieldEdit {
    pub field: &'static str,
    pub span: Span,
}

/// Returns the paths of an object's fixed fields.
fn fixed_paths(object: &Object) -> &'static [&'static [&'static str]] {
    let is_immutable = object.body.lookup(&["immutable"]).node().and_then(Node::as_bool) == Some(true);
    match object.gvk().filter(|gvk| gvk.is_built_in()).map_or("", |gvk| &gvk.kind) {
        "Deployment" | "DaemonSet" => &[&["spec", "selector"]],
        "StatefulSet" => &[
            &["spec", "selector"],
            &["spec", "serviceName"],
            &["spec", "podManagementPolicy"],
            &["spec", "volumeClaimTemplates"],
        ],
        // An indexed Job can be scaled.
        "Job" if object.body.lookup(&["spec", "completionMode"]).is_unset() => {
            &[&["spec", "template"], &["spec", "completions"]]
        }
        "Job" => &[&["spec", "template"]],
        "Service" => &[&["spec", "clusterIP"]],
        "PersistentVolumeClaim" => {
            &[&["spec", "accessModes"], &["spec", "storageClassName"], &["spec", "volumeName"]]
        }
        "RoleBinding" | "ClusterRoleBinding" => &[&["roleRef", "kind"], &["roleRef", "name"]],
        "StorageClass" => &[&["parameters"], &["provisioner"], &["reclaimPolicy"], &["volumeBindingMode"]],
        "ConfigMap" | "Secret" if is_immutable => &[&["data"]],
        "Secret" => &[&["type"]],
        _ => &[],
    }
}

/// Returns the first fixed field that the edit certainly changes, in an object that keeps its name.
pub fn first_edited(edit: &ItemEdit) -> Option<FixedFieldEdit> {
    let (before, after) = edit.objects().filter(|_| edit.change.has_same_address)?;
    let paths = Some(fixed_paths(before)).filter(|paths| !paths.is_empty())?;
    let [old_overlays, overlays] = &edit.change.overlays;
    let (old, new) = (overlay::applied(before, old_overlays), overlay::applied(after, overlays));
    // The cluster fills in these kinds' fields, but never with the `None` of a headless Service.
    let becomes_headless = new.lookup(&["spec", "clusterIP"]).text() == Some("None");
    let may_be_filled =
        matches!(after.kind_name(), "PersistentVolumeClaim" | "Secret" | "Service") && !becomes_headless;
    let compare = if may_be_filled { first_change_of_value } else { first_change };
    paths.iter().find_map(|path| {
        let field = path[usize::from(path[0] == "spec")];
        let span = compare(&old, &new, path).filter(|_| !may_be_patched(edit, &[field]))?;
        Some(FixedFieldEdit { field, span })
    })
}

/// Tells whether a patch may set one of these fields or settings in the object, before the edit or after it.
pub fn may_be_patched(edit: &ItemEdit, fields: &[&str]) -> bool {
    let mut overlays = edit.change.overlays.iter().flatten();
    overlays.any(|overlay| fields.iter().any(|field| overlay.may_patch(edit.after.kind_name(), field)))
}

/// Returns the tool that syncs the object, unless that is Pulumi, which replaces by rules of its own.
pub fn syncer_of(edit: &ItemEdit) -> Option<Syncer> {
    edit.change.syncer.filter(|syncer| syncer.tool != DeploymentKind::PulumiProject)
}

pub fn tool_name(syncer: Syncer) -> &'static str {
    match syncer.tool {
        DeploymentKind::ArgoCdApplication => "Argo CD",
        DeploymentKind::FluxCluster => "Flux",
        DeploymentKind::PulumiProject => "Pulumi",
        _ => "Helm",
    }
}

/// Points to the kustomization, if the edit has changed one that reaches the object.
pub fn with_edited_overlay(finding: Finding, edit: &ItemEdit) -> Finding {
    match &edit.change.edited_overlay {
        Some(place) => {
            finding.related_in(place.clone(), "The current edit changes what this does to the object.")
        }
        None => finding,
    }
}
