//! Says why a pod is not ready.

use serde_json::Value;

use super::answer::Trail;
use super::object::{LiveObject, items, text};
use super::snapshot::Snapshot;
use crate::model::{Node, Origin};
use crate::syntax::data;
use crate::text::code;
use crate::tools::kubernetes::manifest::object_at;
use crate::tools::kubernetes::pods;

/// A container that waits for one of these reasons does not start until something is changed.
const LASTING_REASONS: [&str; 3] = ["CreateContainerConfigError", "InvalidImageName", "ErrImageNeverPull"];

pub struct Need {
    pub kind: &'static str,
    pub name: String,
    keys: Vec<String>,
}

pub fn needs(pod: LiveObject) -> Vec<Need> {
    let (root, _) = data::read(&pod.value.to_string(), false);
    let object = object_at(&root, Origin::Manifest);
    let written = |node: &Node| node.text().unwrap_or_default().to_owned();
    let required = pods::references(&object).into_iter().filter(|one| !one.is_optional && !one.is_unmounted);
    // The API server refuses a pod without its ServiceAccount, and every namespace gets this ConfigMap.
    let own = required.filter(|one| {
        one.kind != pods::SERVICE_ACCOUNT && one.name.entry.value.text() != Some("kube-root-ca.crt")
    });
    own.map(|one| Need {
        kind: one.kind,
        name: written(&one.name.entry.value),
        keys: one.keys.iter().map(|key| written(&key.entry.value)).collect(),
    })
    .collect()
}

/// Adds the pod's own causes, and returns the claims that it waits for.
pub fn causes<'a>(pod: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    let before = trail.causes.len();
    if let Some(unscheduled) = pod.condition("PodScheduled").filter(|condition| condition.is_false()) {
        trail.note(pod, unscheduled.in_words());
    }
    let statuses =
        ["/status/initContainerStatuses", "/status/containerStatuses"].map(|path| items(pod.at(path)));
    for status in statuses.into_iter().flatten().filter(|status| status["ready"] != true) {
        in_container(pod, status, trail);
    }
    let is_pending = pod.text("/status/phase") == "Pending";
    let claims = if is_pending { in_needs(pod, snapshot, trail) } else { Vec::new() };
    if trail.causes.len() == before {
        trail.note(pod, format!("its phase is {}", code(pod.text("/status/phase"))));
    }
    claims
}

/// A container's last message is left out, since it may be the end of a log.
fn in_container(pod: LiveObject, status: &Value, trail: &mut Trail) {
    let (name, state) = (code(text(&status["name"])), &status["state"]);
    let ending = |ended: &Value| {
        let reason = ended["reason"].as_str().map(|reason| format!(" ({reason})")).unwrap_or_default();
        ended["exitCode"].as_i64().filter(|code| *code != 0).map(|code| format!("exited with {code}{reason}"))
    };
    match (state["waiting"]["reason"].as_str(), ending(&state["terminated"])) {
        (Some("PodInitializing" | "ContainerCreating"), _) => {}
        (Some(reason), _) => {
            let detail = ending(&status["lastState"]["terminated"]).map(|ending| format!("it last {ending}"));
            let detail = detail.or(state["waiting"]["message"].as_str().map(str::to_owned));
            let message = detail
                .into_iter()
                .fold(format!("the container {name} waits: {reason}"), |all, part| format!("{all}: {part}"));
            if LASTING_REASONS.contains(&reason) {
                trail.block(pod, message)
            } else {
                trail.note(pod, message)
            }
        }
        (None, Some(ending)) => trail.note(pod, format!("the container {name} {ending}")),
        (None, None) if state["running"].is_object() => {
            trail.note(pod, format!("the container {name} runs, and is not ready"))
        }
        (None, None) => {}
    }
}

fn in_needs<'a>(pod: LiveObject<'a>, snapshot: &Snapshot<'a>, trail: &mut Trail) -> Vec<LiveObject<'a>> {
    let (mut claims, warning) = (Vec::new(), snapshot.last_warning(pod).unwrap_or_default());
    let is_explained = !items(pod.at("/status/containerStatuses")).iter().all(|status| {
        matches!(status["state"]["waiting"]["reason"].as_str(), Some("PodInitializing" | "ContainerCreating"))
    });
    for Need { kind, name, keys } in needs(pod) {
        let title = format!("the {kind} {}", code(&name));
        match snapshot.find(kind, pod.namespace(), &name) {
            Some(claim) if kind == pods::CLAIM => claims.push(claim),
            Some(holder) => {
                let lacks = |key: &&String| {
                    ["/data", "/binaryData"].iter().all(|path| holder.at(path)[key.as_str()].is_null())
                };
                if let Some(key) = keys.iter().find(lacks) {
                    trail.block(pod, format!("it needs the key {}, which {title} lacks", code(key)));
                }
            }
            None if warning.contains(&format!("\"{name}\" not found")) => {
                trail.block(pod, format!("it needs {title}, which does not exist"))
            }
            None if is_explained => {}
            None => {
                trail.note(pod, format!("it needs {title}, which was not seen"));
                trail.suggest(pod.namespace(), &kind.to_lowercase(), Some(&name));
            }
        }
    }
    claims
}
