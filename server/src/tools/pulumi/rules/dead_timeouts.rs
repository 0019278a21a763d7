//! Finds the timeouts of operations that Pulumi does not wait for.

use crate::analysis::{Finding, Fix, ObjectSubject, Severity};
use crate::model::{Edit, Entry, Operation};
use crate::rules::setting_no_effect::RULE;
use crate::text::either;
use crate::tools::pulumi::awaited::effective_waits;
use crate::tools::pulumi::keys;
use crate::tools::pulumi::precedence::Until;

pub fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    if subject.object.is_applied() {
        findings.extend(in_option(subject).into_iter().chain(in_annotation(subject)));
    }
}

fn in_option(subject: ObjectSubject) -> Option<Finding> {
    let object = subject.object;
    // Options that are written elsewhere may serve other resources too.
    let option = object
        .option(keys::CUSTOM_TIMEOUTS)
        .entry()
        .filter(|entry| object.extent.covers(entry.value.span))?;
    let waits = effective_waits(subject);
    let unused_if = |until| {
        let each =
            Operation::CHANGES.into_iter().zip(waits.all()).filter(move |(_, wait)| wait.until == until);
        let entries = each.filter_map(|(operation, _)| option.value.lookup(&[operation.name()]).entry());
        entries.filter(|entry| !entry.value.is_null()).collect::<Vec<_>>()
    };
    let (skipped, without_wait) = (unused_if(Until::Skipped), unused_if(Until::Nothing));
    let finding = |entries: &[&Entry], reason: &str| {
        let first = entries.first()?;
        let span = if first.key.span.is_empty() { first.value.span } else { first.key.contents() };
        let names = either(entries.iter().map(|entry| &*entry.key));
        Some(RULE.finding(span, format!("A timeout for {names} has no effect, since {reason}.")))
    };
    if skipped.is_empty() {
        // `PULUMI_K8S_AWAIT_ALL` would make Pulumi wait, and cannot be seen.
        let reason =
            format!("Pulumi does not wait for this {} without a `pulumi.com/waitFor`", object.kind_name());
        return Some(finding(&without_wait, &reason)?.severity(Severity::Hint));
    }
    let edits = match skipped[..] {
        _ if skipped.len() == option.value.entries().len() => Edit::remove(&object.options, option),
        [only] => Edit::remove(&object.options, only),
        _ => None,
    };
    let fix = edits.map(|edit| Fix::new("Remove the unused timeout", [edit]));
    Some(finding(&skipped, "`skipAwait` skips that wait. Remove one of them")?.fix(fix))
}

fn in_annotation(subject: ObjectSubject) -> Option<Finding> {
    let entry = subject.object.annotation(keys::TIMEOUT_SECONDS).entry()?;
    let is_all_skipped = effective_waits(subject).all().iter().all(|wait| wait.until == Until::Skipped);
    let message = "`timeoutSeconds` has no effect, since `skipAwait` skips every wait of this object. Remove one of them.";
    is_all_skipped
        .then(|| RULE.finding(entry.key.contents(), message).fix(Fix::removal(subject.object, entry)))
}
