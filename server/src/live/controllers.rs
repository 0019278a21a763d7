//! Reads the conditions of Crossplane's and Flux's objects, and of any other kind that reports `Ready`.

use serde_json::Value;

use super::answer::Trail;
use super::object::{LiveObject, items, text};
use super::snapshot::Snapshot;
use crate::text::code;

/// A composite, a claim or one of Flux's objects names what it waits for at these paths.
const REFERENCE_LISTS: [&str; 3] = ["/spec/resourceRefs", "/spec/crossplane/resourceRefs", "/spec/dependsOn"];
const REFERENCES: [&str; 4] =
    ["/spec/resourceRef", "/spec/sourceRef", "/spec/chartRef", "/spec/chart/spec/sourceRef"];

fn is_package(object: LiveObject) -> bool {
    object.group() == "pkg.crossplane.io"
        && matches!(object.kind(), "Provider" | "Function" | "Configuration")
}

fn is_flux(object: LiveObject) -> bool {
    // Flux gives these no status.
    let is_static = object.group().starts_with("notification.")
        || (object.kind() == "HelmRepository" && object.text("/spec/type") == "oci");
    object.group().ends_with(".toolkit.fluxcd.io") && !is_static
}

fn is_crossplane(object: LiveObject) -> bool {
    ["forProvider", "compositionRef", "resourceRefs", "crossplane"]
        .iter()
        .any(|key| !object.at("/spec")[key].is_null())
}

pub fn wait_of(object: LiveObject) -> Option<&'static str> {
    if is_package(object) {
        return Some("the condition `Healthy`");
    }
    (is_flux(object) || is_crossplane(object) || object.condition("Ready").is_some())
        .then_some("the condition `Ready`")
}

pub fn is_ready(object: LiveObject) -> bool {
    match wait_of(object) {
        None => true,
        Some(_) if is_package(object) => object.has("Healthy"),
        Some(_) => object.has("Ready") && !(is_flux(object) && object.is_behind()),
    }
}

/// Adds the object's own causes, and returns the objects that it waits for.
pub fn causes<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    if object.annotation("crossplane.io/paused") == Some("true") || object.at("/spec/suspend") == true {
        trail.block(object, "it is paused, so its controller leaves it alone");
    } else if let Some(stalled) = object.condition("Stalled").filter(|condition| condition.is_true()) {
        trail.block(object, stalled.in_words());
    } else if object.conditions().next().is_none() {
        trail.note(object, "no controller has given it a condition");
    } else if is_flux(object) && object.has("Ready") {
        trail.note(object, "its controller has not seen its newest generation");
    }
    let is_wanted =
        |name: &str| matches!(name, "Synced" | "Ready" | "Healthy" | "Installed" | "LastAsyncOperation");
    for condition in object.conditions().filter(|one| is_wanted(one.name()) && !one.is_true()) {
        trail.note(object, condition.in_words());
    }
    let listed = REFERENCE_LISTS.iter().flat_map(|path| items(object.at(path)));
    let references = listed.chain(REFERENCES.iter().map(|path| object.at(path)));
    references
        .filter(|reference| reference["name"].is_string())
        .filter_map(|reference| resolve(reference, object, snapshot, trail))
        .collect()
}

fn resolve<'a>(
    reference: &'a Value,
    user: LiveObject<'a>,
    snapshot: &Snapshot<'a>,
    trail: &mut Trail,
) -> Option<LiveObject<'a>> {
    let (kind, name) = (reference["kind"].as_str().unwrap_or(user.kind()), text(&reference["name"]));
    let namespace = reference["namespace"].as_str().or(user.namespace());
    let found = snapshot.find(kind, namespace, name);
    let says_missing = user
        .condition("Ready")
        .is_some_and(|ready| ready.in_words().contains(&format!("\"{name}\" not found")));
    match found {
        Some(other) if kind == user.kind() && trail.visited.first() == Some(&other.index) => {
            trail.block(user, format!("it depends on the {}, which waits for it", other.title()));
        }
        Some(_) => {}
        None if says_missing => trail.block(user, format!("the {kind} {} does not exist", code(name))),
        None if kind == "Secret" => {}
        None => {
            let group = text(&reference["apiVersion"]).split_once('/').map(|(group, _)| format!(".{group}"));
            trail.suggest(namespace, &(kind.to_lowercase() + &group.unwrap_or_default()), Some(name));
        }
    }
    found
}
