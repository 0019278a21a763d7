//! Mistakes in a wait's blocks, rather than in one key or value.

use super::blocks::{Provider, WaitingResource, as_string, blocks, is_always_there};
use super::grammar::{FAILS, TIMES_OUT};
use super::waits::WaitTarget;
use crate::analysis::{Context, Finding, Fix};
use crate::model::{Edit, Entry, Item, Lookup, Node};
use crate::rules::{setting_no_effect, wait_for_impossible, wait_for_syntax, wait_for_value};
use crate::text::{code, nearest};

fn is_empty(body: &Node) -> bool {
    body.as_map().is_some_and(|map| map.entries.is_empty() && !map.open)
}

fn while_unfinished(finding: Finding, block: &Entry) -> Finding {
    Finding { held_within: Some(block.span), ..finding }
}

pub fn check_refused_blocks(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Some(target) = WaitTarget::of(item, context) else { return };
    for (entry, wait) in target.waiting.waits() {
        if target.waiting.provider == Provider::Kubernetes {
            findings.extend(several_waiters(wait).or_else(|| rollout(&target, wait)));
            continue;
        }
        if is_empty(wait) {
            let message = format!("{FAILS}: `wait_for` needs a `field` or a `condition`.");
            findings
                .push(while_unfinished(wait_for_syntax::RULE.finding(entry.key.contents(), message), entry));
        }
        findings.extend(blocks(wait, "field").into_iter().filter_map(|(_, field)| value_type(field)));
    }
}

fn several_waiters(wait: &Node) -> Option<Finding> {
    let mut set = wait.entries().iter().filter(|entry| {
        matches!(&*entry.key, "fields" | "condition" | "rollout")
            && is_always_there(entry)
            && entry.value.is_never_null()
    });
    let first = set.next()?;
    let second = set.find(|entry| *entry.key != *first.key)?;
    let message = format!(
        "The provider refuses a `wait` with both `{}` and `{}`. Keep one of them.",
        &*first.key, &*second.key
    );
    Some(wait_for_syntax::RULE.finding(second.key.contents(), message))
}

fn rollout(target: &WaitTarget, wait: &Node) -> Option<Finding> {
    let entry = wait
        .lookup(&["rollout"])
        .entry()
        .filter(|entry| as_string(&entry.value).as_deref() == Some("true"))?;
    let gvk = target.gvk.as_ref()?;
    let reason = match gvk.id() {
        ("apps", "StatefulSet" | "DaemonSet") if target.updates_on_delete() => {
            "the strategy `OnDelete` has no rollout".to_owned()
        }
        _ if gvk.has_rollout() => return None,
        (_, kind) => format!(
            "only a Deployment, a StatefulSet or a DaemonSet has a rollout, and the kind here is {}",
            code(kind)
        ),
    };
    Some(
        wait_for_syntax::RULE.finding(
            entry.key.contents(),
            format!("{FAILS}: {reason}. Wait for a `condition` or for `fields`."),
        ),
    )
}

fn value_type(field: &Node) -> Option<Finding> {
    let node = field.lookup(&["value_type"]).node()?;
    let text = node.as_str().filter(|text| !matches!(&***text, "eq" | "regex"))?;
    let message =
        format!("The provider refuses this: `value_type` is `eq` or `regex`, never {}.", code(text));
    let fix = nearest(text, ["eq", "regex"]).map(|meant| Fix::change_to(node, meant));
    Some(wait_for_syntax::RULE.finding(text.contents(), message).fix(fix))
}

/// Reports a `condition` without a `type` or a `status`. In a `kubectl_manifest` both are required, so Terraform itself
/// reports that.
pub fn check_incomplete_conditions(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    let Some(waiting) = WaitingResource::of(item).filter(|waiting| waiting.provider == Provider::Kubernetes)
    else {
        return;
    };
    for (entry, block) in waiting.parts("condition") {
        let Some(key) =
            ["type", "status"].into_iter().find(|key| matches!(block.lookup(&[key]), Lookup::Absent))
        else {
            continue;
        };
        let edit = Edit::put(block, &["status"], "True").filter(|_| key == "status");
        let message = format!("{TIMES_OUT}: `{key}` has no default, so no condition matches. Set it.");
        let finding = wait_for_value::RULE.finding(entry.key.contents(), message);
        findings.push(while_unfinished(
            finding.fix(edit.map(|edit| Fix::new("Add `status = \"True\"`", [edit]))),
            entry,
        ));
    }
}

pub fn check_contradictory_conditions(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Some(target) = WaitTarget::of(item, context) else { return };
    let is_outcome = |name: &str| {
        target.kind.iter().flat_map(|kind| &kind.facts.exclusive_conditions).any(|outcome| outcome == name)
    };
    for (_, wait) in target.waiting.waits() {
        let mut earlier: Vec<(&str, &str)> = Vec::new();
        for (_, block) in blocks(wait, "condition").into_iter().filter(|(entry, _)| is_always_there(entry)) {
            let name = block.lookup(&["type"]).node().and_then(Node::as_str);
            let Some((name, status)) = name.zip(block.lookup(&["status"]).text()) else { continue };
            let rival = earlier.iter().find(|&&(other, other_status)| {
                let are_both_outcomes =
                    is_outcome(name) && is_outcome(other) && status == "True" && other_status == "True";
                if other == &**name { other_status != status } else { are_both_outcomes }
            });
            if let Some((other, other_status)) = rival {
                let message = format!(
                    "All conditions must hold at once, and this one cannot hold while {} is {}, so {TIMES_OUT}. Keep one of them.",
                    code(other),
                    code(other_status)
                );
                findings.push(wait_for_impossible::RULE.finding(name.contents(), message));
                break;
            }
            earlier.push((name, status));
        }
    }
}

pub fn check_ignored_waits(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    let Some(waiting) = WaitingResource::of(item).filter(|waiting| waiting.provider == Provider::Kubernetes)
    else {
        return;
    };
    for (entry, wait) in blocks(&waiting.resource.inputs, "wait") {
        let message = if waiting.has_deprecated_wait() {
            "This `wait` is ignored, since the deprecated `wait_for` replaces it. Keep one of them."
        } else if is_empty(wait) {
            "An empty `wait` waits for nothing. Give it `fields`, a `condition` or `rollout = true`."
        } else {
            continue;
        };
        findings
            .push(while_unfinished(setting_no_effect::RULE.finding(entry.key.contents(), message), entry));
    }
}
