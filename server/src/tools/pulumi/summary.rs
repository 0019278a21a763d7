//! Describes an object's effective waits, as rows of `iac-ls waits` and as the table in a hover.

use std::collections::BTreeSet;

use super::awaited::{MAY_BE_RETAINED, effective_waits, overridable, with_seen_options};
use super::deletion_policy::DeletionPolicy;
use super::helm_release::HelmRelease;
use super::precedence::{Awaited, Decider, Until};
use super::wait_grammar::wait_context;
use super::{built_in, keys, releases};
use crate::analysis::compared_secrets::masked_wait;
use crate::analysis::{ObjectSubject, OperationWait, short_name};
use crate::model::{CONDITION, Gvk, JSONPATH, Lookup, Object, Operation, Verdict, duration};
use crate::text::{either, markdown};

pub const INVALID: &str = "an invalid expression, so it fails";

pub fn operation_waits(subject: ObjectSubject) -> [OperationWait; 3] {
    let seen = with_seen_options(subject.object);
    let waits = effective_waits(ObjectSubject { object: &seen, ..subject });
    let waits = waits.all();
    std::array::from_fn(|index| {
        let wait = waits[index];
        let timeout = if takes_time(wait) {
            wait.timeout.map(|(length, decider)| (length, decider_name(decider)))
        } else {
            None
        };
        let is_delete = Operation::CHANGES[index] == Operation::Delete && wait.decided_by != Decider::Patch;
        let can_be_changed = timeout.is_some() && !matches!(wait.timeout, Some((_, Decider::FixedLimit)));
        let options =
            [is_delete.then_some(keys::RETAIN_ON_DELETE), can_be_changed.then_some(keys::CUSTOM_TIMEOUTS)];
        OperationWait {
            may_be_overridden_by: overridable(&subject.object.options, options.into_iter().flatten()),
            in_plain_words: (wait.until == Until::BuiltIn).then(|| built_in::in_brief(subject).to_owned()),
            unknown_because: (wait.until == Until::Unknown)
                .then(|| why_unknown(subject.object, Operation::CHANGES[index], wait.decided_by)),
            ..OperationWait::new(
                Operation::CHANGES[index],
                &waits_for(wait.until, subject),
                decider_name(wait.decided_by),
                timeout,
            )
        }
    })
}

/// Says why the wait of `operation` is not known, given the setting that would decide it.
fn why_unknown(object: &Object, operation: Operation, decider: Decider) -> String {
    let is_unknown = |found: Lookup| !found.is_unset() && found.text().is_none();
    let has_unknown_secret_type =
        object.gvk().is_some_and(Gvk::is_secret) && is_unknown(object.body.lookup(&["type"]));
    match decider {
        Decider::Annotation(key) if is_unknown(object.annotation(key)) => {
            if object.may_have_annotation(key) {
                return format!("its {} is computed", short_name(key));
            }
            "its annotations are computed"
        }
        Decider::RetainOnDelete => MAY_BE_RETAINED,
        _ if object.gvk().is_none() => "its kind is not known",
        _ if has_unknown_secret_type && operation != Operation::Delete => "its type is computed",
        _ => "it depends on the provider's version",
    }
    .to_owned()
}

fn takes_time(wait: &Awaited) -> bool {
    matches!(wait.until, Until::Expression(_) | Until::BuiltIn | Until::Gone(_))
}

fn decider_name(source: Decider) -> &'static str {
    match source {
        Decider::Annotation(key) => short_name(key),
        Decider::CustomTimeouts => "customTimeouts",
        Decider::RetainOnDelete => "retainOnDelete",
        Decider::Patch => "patch",
        Decider::FixedLimit => "fixed limit",
        Decider::Default => "default",
    }
}

/// Describes what is awaited, in words that complete "waits for".
pub fn waits_for(until: Until, subject: ObjectSubject) -> String {
    match until {
        Until::Expression(value) => return expressions(value, subject),
        Until::Skipped | Until::Nothing => "nothing",
        Until::BuiltIn => "built-in readiness",
        Until::Gone(Some(DeletionPolicy::Foreground)) => "removal, with dependents",
        Until::Gone(Some(DeletionPolicy::Background)) => "removal, without dependents",
        Until::Gone(Some(DeletionPolicy::Orphan)) => "removal, orphaning dependents",
        Until::Gone(None) => "removal",
        Until::NotDeleted => "nothing, as it is not deleted",
        Until::Unknown => "unknown",
    }
    .to_owned()
}

fn expressions(value: &str, subject: ObjectSubject) -> String {
    let parts = wait_context(subject).grammar.read(value).unwrap_or_default();
    if parts.is_empty() || parts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Rejected(_))) {
        return INVALID.to_owned();
    }
    let each = parts.iter().map(|(part, _)| {
        let text = masked_wait(&part.text, subject.object.gvk().is_some_and(|gvk| gvk.is_secret()));
        text.strip_prefix(CONDITION).or(text.strip_prefix(JSONPATH)).unwrap_or(&text).to_owned()
    });
    each.collect::<Vec<_>>().join(" and ").replace(char::is_control, " ")
}

/// Lists the annotations that are set and decide nothing.
fn overridden(subject: ObjectSubject) -> Vec<&'static str> {
    let waits = effective_waits(subject);
    let waits = waits.all();
    let decides = |key| {
        waits.iter().any(|wait| {
            let sets_timeout = takes_time(wait)
                && wait.timeout.is_some_and(|(_, source)| source == Decider::Annotation(key));
            wait.decided_by == Decider::Annotation(key) || sets_timeout
        })
    };
    let is_certain = waits.iter().all(|wait| wait.until != Until::Unknown && wait.timeout.is_some());
    let is_set =
        |key| subject.object.annotation(key).text().is_some_and(|value| !matches!(value, "" | "false"));
    [keys::SKIP_AWAIT, keys::WAIT_FOR, keys::TIMEOUT_SECONDS]
        .into_iter()
        .filter(|&key| is_certain && is_set(key) && !decides(key))
        .collect()
}

/// Renders the waits as a Markdown table. `waiter` is the tool that does the waiting.
fn waits_table(waiter: &str, steps: [OperationWait; 3], has_wrong_wait: bool) -> String {
    let hidden: BTreeSet<_> =
        steps.iter().flat_map(|step| step.may_be_overridden_by.iter().copied()).collect();
    let rows = steps.map(|step| {
        let timeout =
            step.timeout.map(|(length, source)| format!("{} ({source})", duration::in_words(length)));
        let waits_for = if has_wrong_wait && step.decided_by == short_name(keys::WAIT_FOR) {
            "a `waitFor` that does not work as written".to_owned()
        } else if let Some(reason) = &step.unknown_because {
            format!("unknown: {reason}")
        } else {
            format!("{} ({})", markdown::escape(&step.waits_for), step.decided_by)
        };
        [step.operation.name().to_owned(), waits_for, timeout.unwrap_or_default()]
    });
    let table = markdown::table(["On", &format!("{waiter} waits for"), "At most"], &rows);
    if hidden.is_empty() {
        return table;
    }
    format!("{table}\nOptions that cannot be seen here may set {}.", either(hidden))
}

pub fn release_table(release: HelmRelease) -> String {
    format!(
        "{}\nHelm applies these objects, so `customTimeouts` and `pulumi.com/` annotations are not read.",
        waits_table("Helm", release.operation_waits(), false)
    )
}

pub fn table(subject: ObjectSubject, has_wrong_wait: bool) -> String {
    let mut text = format!(
        "{}{}\nWith {}.",
        built_in::describe(subject).map(|sentence| sentence + "\n\n").unwrap_or_default(),
        waits_table("Pulumi", operation_waits(subject), has_wrong_wait),
        markdown::escape(&releases::in_use(subject).to_string())
    );
    let unused = overridden(subject);
    if !unused.is_empty() {
        text += &format!(
            " Overridden or ignored here: {}.",
            either(unused.iter().map(|key| short_name(key))).replace(" or ", " and ")
        );
    }
    text
}
