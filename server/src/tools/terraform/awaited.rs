//! Says what Terraform's providers wait for on a resource, and for how long.

use super::kubernetes_waits::blocks::{KUBECTL, KUBERNETES, WaitingResource, is_always_there};
use super::resources::declared;
use super::timeouts;
use crate::analysis::{Limit, NOTHING, OperationWait};
use crate::model::duration::{self, SECOND};
use crate::model::{Entry, Item, Node, Operation};
use crate::text::code;

const MINUTE: i64 = 60 * SECOND;

/// A type of the kubernetes provider has this wait.
struct KubernetesWait {
    /// The type is named without `kubernetes_` and its version.
    name: &'static str,
    waits_for: &'static str,
    /// This argument turns the wait on or off, and has this default.
    switch: Option<(&'static str, bool)>,
    minutes: i64,
    is_also_on_update: bool,
}

const fn wait(name: &'static str, waits_for: &'static str, minutes: i64) -> KubernetesWait {
    KubernetesWait { name, waits_for, switch: None, minutes, is_also_on_update: false }
}

const fn rollout(name: &'static str) -> KubernetesWait {
    KubernetesWait {
        switch: Some(("wait_for_rollout", true)),
        is_also_on_update: true,
        ..wait(name, "its rollout", 10)
    }
}

const KUBERNETES_WAITS: [KubernetesWait; 13] = [
    rollout("deployment"),
    rollout("stateful_set"),
    rollout("daemon_set"),
    rollout("daemonset"),
    KubernetesWait {
        switch: Some(("wait_for_completion", true)),
        is_also_on_update: true,
        ..wait("job", "its completion", 1)
    },
    KubernetesWait {
        switch: Some(("wait_until_bound", true)),
        ..wait("persistent_volume_claim", "a volume", 5)
    },
    KubernetesWait { switch: Some(("wait_for_load_balancer", true)), ..wait("service", "an address", 10) },
    KubernetesWait { switch: Some(("wait_for_load_balancer", false)), ..wait("ingress", "an address", 20) },
    KubernetesWait { is_also_on_update: true, ..wait("replication_controller", "its replicas", 10) },
    KubernetesWait { is_also_on_update: true, ..wait("resource_quota", "its limits", 1) },
    wait("pod", "its `target_state`, by default `Running`", 5),
    wait("persistent_volume", "the phase `Available` or `Bound`", 5),
    wait("certificate_signing_request", "its certificate", 5),
];

/// Returns `None` where nothing is known of the resource's waits.
pub fn waits(item: &Item) -> Option<[OperationWait; 3]> {
    let (type_name, inputs) = declared(item)?;
    match type_name {
        "helm_release" => Some(of_release(inputs)),
        KUBERNETES | KUBECTL => Some(of_manifest(item, WaitingResource::of(item)?, type_name)),
        "time_sleep" => {
            let length = duration::parse(inputs.lookup(&["create_duration"]).text()?).ok()?;
            let [create, _, delete] =
                OperationWait::on_apply("a pause", "default", Some((length, "create_duration")));
            Some([create, OperationWait::unknown(Operation::Update), delete])
        }
        _ => match type_name.strip_prefix("kubernetes_") {
            Some(name) => Some(of_kubernetes(item, name.trim_end_matches("_v1"), inputs)),
            None => of_slow_resource(item),
        },
    }
}

/// Returns a boolean argument, or `None` if it is computed.
fn switch(inputs: &Node, name: &str, default: bool) -> Option<bool> {
    let found = inputs.lookup(&[name]);
    if found.is_unset() {
        Some(default)
    } else {
        found.node()?.as_bool().or_else(|| found.text()?.parse().ok())
    }
}

/// Returns the timeout that the resource sets, or else `default`.
fn limit(item: &Item, operation: Operation, default: Option<i64>) -> Option<Limit> {
    let written = item.values().lookup(&["timeouts", operation.name()]);
    if written.is_unset() {
        return Some((default?, "default"));
    }
    Some((duration::parse(written.text()?).ok()?, "timeouts"))
}

fn on_apply(item: &Item, waits_for: &str, decided_by: &'static str, default: i64) -> [OperationWait; 3] {
    OperationWait::on_apply(waits_for, decided_by, None).map(|wait| OperationWait {
        timeout: limit(item, wait.operation, Some(default)).filter(|_| wait.takes_time()),
        ..wait
    })
}

fn of_kubernetes(item: &Item, name: &str, inputs: &Node) -> [OperationWait; 3] {
    let service_type = inputs.lookup(&["spec", "type"]);
    let is_inner_service =
        service_type.is_unset() || service_type.text().is_some_and(|text| text != "LoadBalancer");
    let Some(known) =
        KUBERNETES_WAITS.iter().find(|known| known.name == name && !(name == "service" && is_inner_service))
    else {
        return OperationWait::on_apply(NOTHING, "default", None);
    };
    let (argument, default) = known.switch.unwrap_or(("default", true));
    let decided_by = if inputs.lookup(&[argument]).is_unset() { "default" } else { argument };
    let [create, update, delete] = match switch(inputs, argument, default) {
        None => OperationWait::unknown_on_apply(&format!("its `{argument}` is computed")),
        Some(false) => OperationWait::on_apply(NOTHING, decided_by, None),
        Some(true) if name == "service" && service_type.text().is_none() => {
            OperationWait::unknown_on_apply("its `type` is computed")
        }
        Some(true) => on_apply(item, known.waits_for, decided_by, known.minutes * MINUTE),
    };
    [create, if known.is_also_on_update { update } else { OperationWait::unknown(Operation::Update) }, delete]
}

fn of_release(inputs: &Node) -> [OperationWait; 3] {
    let seconds = inputs.lookup(&["timeout"]);
    let timeout = match seconds.node() {
        _ if seconds.is_unset() => Some((5 * MINUTE, "default")),
        written => written
            .and_then(|node| node.as_whole_number()?.checked_mul(SECOND))
            .map(|length| (length, "timeout")),
    };
    let (waits_for, decided_by) = match [("wait", true), ("atomic", false), ("wait_for_jobs", false)]
        .map(|(name, on)| switch(inputs, name, on))
    {
        [Some(false), Some(false), _] => ("its chart's hooks", "wait"),
        [Some(true), _, Some(true)] => ("its chart's objects and Jobs", "wait_for_jobs"),
        [Some(true), _, _] => ("its chart's objects", "default"),
        [_, Some(true), _] => ("its chart's objects", "atomic"),
        _ => return OperationWait::unknown_on_apply("its `wait` is computed"),
    };
    OperationWait::on_apply(waits_for, decided_by, timeout)
}

/// The values that a wait compares with are left out, since one may be a secret.
fn of_manifest(item: &Item, resource: WaitingResource, type_name: &str) -> [OperationWait; 3] {
    let named = |block, key, noun: &'static str| {
        let each = resource.parts(block).into_iter();
        each.map(move |(_, part)| {
            part.lookup(&[key])
                .text()
                .map_or(format!("a {noun}"), |text| format!("the {noun} {}", code(text)))
        })
    };
    let mut parts: Vec<_> =
        named("condition", "type", "condition").chain(named("field", "key", "field")).collect();
    for (_, wait) in resource.waits() {
        parts.extend(wait.entries_at(&["fields"]).map(|field| format!("the field {}", code(&field.key))));
        parts.extend((switch(wait, "rollout", false) == Some(true)).then(|| "its rollout".to_owned()));
    }
    let is_chosen = |(entry, wait): &(&Entry, &Node)| {
        !is_always_there(entry) || entry.value.alternatives().len() > 1 || wait.all_at(&["fields"]).len() > 1
    };
    match (&parts[..], type_name) {
        _ if resource.waits().iter().any(is_chosen) => {
            OperationWait::unknown_on_apply("a condition chooses its wait")
        }
        ([_, ..], _) => on_apply(
            item,
            &parts.join(" and "),
            if type_name == KUBECTL { "wait_for" } else { "wait" },
            10 * MINUTE,
        ),
        _ if resource.waits().iter().any(|(_, wait)| wait.has_unknown()) => {
            OperationWait::unknown_on_apply("its wait is computed")
        }
        (_, KUBECTL) if switch(item.values(), "wait_for_rollout", true) != Some(false) => {
            on_apply(item, "its rollout, if it is a workload", "default", 10 * MINUTE)
        }
        _ => OperationWait::on_apply(NOTHING, "default", None),
    }
}

fn of_slow_resource(item: &Item) -> Option<[OperationWait; 3]> {
    let waits = Operation::CHANGES.map(|operation| {
        let default = timeouts::usual(item, operation).map(|usual| usual.length);
        OperationWait::new(operation, "the cloud", "default", limit(item, operation, default))
    });
    (!timeouts::blocks(item).is_empty() || waits.iter().any(|wait| wait.timeout.is_some())).then_some(waits)
}
