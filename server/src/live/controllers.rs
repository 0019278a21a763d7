//! Reads the conditions of Crossplane's, Flux's and Argo CD's objects, and of any other kind that reports `Ready`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::answer::Trail;
use super::object::{LiveObject, items, text};
use super::snapshot::Snapshot;
use crate::text::code;
use crate::tools::kubernetes::readiness;

/// A composite, a claim or one of Flux's objects names what it waits for at these paths.
const REFERENCE_LISTS: [&str; 3] = ["/spec/resourceRefs", "/spec/crossplane/resourceRefs", "/spec/dependsOn"];
const REFERENCES: [&str; 4] =
    ["/spec/resourceRef", "/spec/sourceRef", "/spec/chartRef", "/spec/chart/spec/sourceRef"];

/// Flux names each object whose health it waits for as `Kind/namespace/name status:`.
static AWAITED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b([A-Z]\w+)/(?:([\w.-]+)/)?([\w.-]+) status:").expect("the pattern is tested")
});

fn is_application(object: LiveObject) -> bool {
    (object.group(), object.kind()) == ("argoproj.io", "Application")
}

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
    if is_application(object) {
        return Some("its sync and its health");
    }
    if is_package(object) {
        return Some("the condition `Healthy`");
    }
    (is_flux(object) || is_crossplane(object) || object.condition("Ready").is_some())
        .then_some("the condition `Ready`")
}

pub fn is_ready(object: LiveObject) -> bool {
    match wait_of(object) {
        None => true,
        Some(_) if is_application(object) => {
            let has_ended_well = matches!(object.text("/status/operationState/phase"), "" | "Succeeded");
            has_ended_well && object.text("/status/health/status") == "Healthy"
        }
        Some(_) if is_package(object) => object.has("Healthy"),
        Some(_) => object.has("Ready") && !(is_flux(object) && object.is_behind()),
    }
}

/// Adds the object's own causes, and returns the objects that it waits for.
pub fn causes<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    if is_application(object) {
        return in_application(object, snapshot, trail);
    }
    if object.annotation("crossplane.io/paused") == Some("true") {
        trail.block(object, "it is paused, so its controller leaves it alone");
    } else if object.at("/spec/suspend") == true {
        trail.block(object, "it is suspended, so its controller leaves it alone");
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
    let ready = object.condition("Ready").map(|ready| ready.in_words()).unwrap_or_default();
    let named = |found: regex::Captures| json!({"kind": found[1], "namespace": found.get(2).map(|part| part.as_str()), "name": found[3]});
    let awaited: Vec<_> = AWAITED.captures_iter(&ready).map(named).collect();
    let listed = REFERENCE_LISTS.iter().flat_map(|path| items(object.at(path)));
    // An object that got as far as its health checks has its source and its dependencies.
    let references =
        listed.chain(REFERENCES.iter().map(|path| object.at(path))).filter(|_| awaited.is_empty());
    references
        .chain(&awaited)
        .filter(|reference| reference["name"].is_string())
        .filter_map(|reference| resolve(reference, object, snapshot, trail))
        .collect()
}

fn in_application<'a>(
    application: LiveObject<'a>,
    snapshot: &Snapshot<'a>,
    trail: &mut Trail,
) -> Vec<LiveObject<'a>> {
    let [health, phase, message] = ["health/status", "operationState/phase", "operationState/message"]
        .map(|path| application.text(&format!("/status/{path}")));
    trail.note(
        application,
        format!("its health is {}", code(if health.is_empty() { "Unknown" } else { health })),
    );
    if !matches!(phase, "" | "Succeeded") {
        trail.note(application, format!("its sync is {}: {message}", code(phase)));
    }
    for condition in items(application.at("/status/conditions")) {
        trail.note(application, format!("{}: {}", text(&condition["type"]), text(&condition["message"])));
    }
    // Newer releases keep no health in this list, so then any resource may be the one.
    let may_be_unhealthy = |resource: &&Value| resource["health"]["status"] != "Healthy";
    let resources = items(application.at("/status/resources")).iter().filter(may_be_unhealthy);
    let is_awaited = |resource: &&Value| {
        resource["health"].is_object() || readiness::of_kind(text(&resource["kind"])).is_some()
    };
    resources
        .filter(is_awaited)
        .filter_map(|resource| resolve(resource, application, snapshot, trail))
        .collect()
}

fn resolve<'a>(
    reference: &Value,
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
