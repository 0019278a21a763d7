//! Finds the fields of a workload that keep Pulumi's built-in wait from passing.

use crate::analysis::{Advice, Check, Finding, Fix, ObjectSubject};
use crate::model::duration::{self, SECOND};
use crate::model::{Entry, LABELS, Lookup, Node, Object, Value};
use crate::rules::needs_newer_version;
use crate::rules::never_ready::RULE;
use crate::text::Span;
use crate::tools::kubernetes::difference::first_change;
use crate::tools::pulumi::awaited::{effective_waits, if_pulumi_awaits};
use crate::tools::pulumi::built_in::updates_on_delete;
use crate::tools::pulumi::precedence::{DEFAULT_TIMEOUT, Decider, Until};
use crate::tools::pulumi::replacement::forcing_paths;
use crate::tools::pulumi::skipping::stop_waiting;
use crate::tools::pulumi::{keys, releases};

pub const CHECKS: &[Check] = &[Check::Object(check_create), Check::ObjectEdit(check_partition)];

const PARTITION: [&str; 4] = ["spec", "updateStrategy", "rollingUpdate", "partition"];

fn is_awaited(subject: ObjectSubject) -> bool {
    subject.object.is_whole() && effective_waits(subject).create.until == Until::BuiltIn
}

fn number(found: Lookup) -> Option<i64> {
    found.node()?.as_whole_number()
}

/// Tells whether a count is certainly above zero. Kubernetes takes 1 for a count that is not set.
fn is_positive(count: Lookup) -> bool {
    count.is_unset() || number(count).is_some_and(|count| count > 0)
}

/// Tells whether the built-in wait may be unable to pass, so that the author may have reason to wait for less.
pub fn may_stall(object: &Object) -> bool {
    !object.body.lookup(&["spec", "paused"]).is_unset() || !object.body.lookup(&PARTITION).is_unset()
}

fn check_create(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let object = subject.object;
    let spec = |field| object.body.lookup(&["spec", field]);
    let is_on = |field| spec(field).entry().filter(|entry| entry.value.as_bool() == Some(true));
    let stalled = match object.kind_name() {
        "Deployment" => is_on("paused")
            .map(|entry| (entry, "A Deployment that is created paused never starts its rollout")),
        "Job" if is_positive(spec("completions")) && !may_be_queued(object) => {
            let idle = spec("parallelism").entry().filter(|entry| entry.value.as_whole_number() == Some(0));
            let suspended = is_on("suspend").map(|entry| (entry, "A suspended Job never completes"));
            suspended.or(idle.map(|entry| (entry, "A Job with a `parallelism` of 0 never completes")))
        }
        _ => None,
    };
    match stalled.filter(|(entry, _)| !is_left_to_others(object, entry)) {
        Some((entry, cause)) if is_awaited(subject) => findings.push(stalled_finding(subject, entry, cause)),
        _ => findings.extend(too_slow(subject)),
    }
}

fn stalled_finding(subject: ObjectSubject, entry: &Entry, cause: &str) -> Finding {
    let finding =
        RULE.finding(entry.value.span, format!("{cause}, so Pulumi waits until the timeout, and fails."));
    if_pulumi_awaits(subject, finding.advise(stop_waiting(subject)))
}

/// Kueue and its like resume a Job by themselves.
fn may_be_queued(job: &Object) -> bool {
    let labels = job.body.lookup(&LABELS);
    let sees_labels = labels.is_unset() || labels.node().and_then(Node::as_map).is_some_and(|map| !map.open);
    let mut keys = job.body.entries_at(&LABELS).chain(job.annotations());
    !sees_labels
        || keys.any(|entry| entry.key.contains("kueue"))
        || !job.body.lookup(&["spec", "managedBy"]).is_unset()
}

/// Tells whether `ignoreChanges` may cover the field, which suggests that a controller changes it.
fn is_left_to_others(object: &Object, field: &Entry) -> bool {
    object.options.all_at(&["ignoreChanges"]).into_iter().any(|list| {
        let may_cover = |path: &Node| {
            path.text().is_none_or(|path| path == "spec" || path.contains(&*field.key) || path.contains('*'))
        };
        !matches!(list.value, Value::List(_) | Value::Null) || list.items().iter().any(may_cover)
    })
}

fn too_slow(subject: ObjectSubject) -> Option<Finding> {
    let object = subject.object;
    let spec = |path: &[&str]| object.body.lookup(&[&["spec"], path].concat());
    let entry = spec(&["minReadySeconds"]).entry().filter(|_| object.kind_name() == "Deployment")?;
    let needed = entry.value.as_whole_number()?.checked_mul(SECOND)?;
    let (timeout, decider) = effective_waits(subject).create.timeout?;
    // A Deployment that may have every replica unavailable counts as available at once.
    let needs_a_pod =
        is_positive(spec(&["replicas"])) && spec(&["strategy", "rollingUpdate", "maxUnavailable"]).is_unset();
    if needed < timeout || !needs_a_pod || !is_awaited(subject) {
        return None;
    }
    let message = format!(
        "A pod counts as available only after {}, and Pulumi's wait fails after {}.",
        duration::in_words(needed),
        duration::in_words(timeout)
    );
    let longer = needed.saturating_add(DEFAULT_TIMEOUT);
    let sentence = format!("Raise the timeout to {}", duration::in_words(longer));
    let is_custom =
        !object.options.all_at(&[keys::CUSTOM_TIMEOUTS]).is_empty() || decider == Decider::CustomTimeouts;
    let edit =
        object.put_annotation(keys::TIMEOUT_SECONDS, &(longer / SECOND).to_string()).filter(|_| !is_custom);
    let advice = Advice { fix: edit.map(|edit| Fix::new(&sentence, [edit])), sentence };
    Some(if_pulumi_awaits(subject, RULE.finding(entry.value.span, message).advise(advice)))
}

/// Returns where the current edit changes the template of a StatefulSet that has pods, and is awaited.
fn changed_template(subject: ObjectSubject, committed: Option<&Object>) -> Option<Span> {
    let (object, committed) = (subject.object, committed?);
    let has_pods = |one: &Object| is_positive(one.body.lookup(&["spec", "replicas"]));
    let is_updated = object.kind_name() == "StatefulSet"
        && has_pods(object)
        && has_pods(committed)
        && object.address() == committed.address()
        && !is_replaced(committed, object)
        && object.options.all_at(&["ignoreChanges"]).is_empty();
    first_change(&committed.body, &object.body, &["spec", "template"])
        .filter(|_| is_updated && is_awaited(subject))
}

fn is_replaced(committed: &Object, object: &Object) -> bool {
    let paths = object.gvk().map(forcing_paths).unwrap_or_default();
    paths.iter().any(|path| first_change(&committed.body, &object.body, path).is_some())
}

fn check_partition(subject: ObjectSubject, committed: Option<&Object>, findings: &mut Vec<Finding>) {
    let partition = subject.object.body.lookup(&PARTITION);
    let Some(entry) = partition.entry().filter(|_| number(partition) > Some(0)) else { return };
    if let Some(changed) = changed_template(subject, committed) {
        let cause = "The pods below this partition keep their old revision after the current edit";
        findings
            .push(stalled_finding(subject, entry, cause).related(changed, "The template is changed here."));
    }
}

pub fn check_on_delete(subject: ObjectSubject, committed: Option<&Object>, findings: &mut Vec<Finding>) {
    if !updates_on_delete(subject.object) {
        return;
    }
    let release = releases::in_use(subject);
    let Some(changed) =
        changed_template(subject, committed).filter(|_| release.range.all_before(releases::ON_DELETE_PASSES))
    else {
        return;
    };
    let message = format!(
        "With `OnDelete`, no pod gets this change by itself, and {release} waits until every pod has it. Upgrade to {} or later.",
        releases::ON_DELETE_PASSES
    );
    findings.push(if_pulumi_awaits(subject, needs_newer_version::RULE.finding(changed, message)));
}
