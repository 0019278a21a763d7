//! These are Pulumi's checks for rules that other tools report too.

use crate::analysis::{
    Advice, Annotation, Context, Finding, Fix, ObjectSubject, Proposal, Severity, Wait, whole_seconds,
};
use crate::model::duration::{self, SECOND};
use crate::model::{Entry, Item, Operation, Str};
use crate::rules::{needs_newer_version, timeout_ceiling, unreadable_file, unreleased_feature};
use crate::text::code;
use crate::tools::pulumi::awaited::effective_waits;
use crate::tools::pulumi::precedence::Decider;
use crate::tools::pulumi::skip_await::SkipAwait;
use crate::tools::pulumi::skipping::in_place_of_modes;
use crate::tools::pulumi::wait_grammar::wait_context;
use crate::tools::pulumi::{annotations, keys, kinds, releases, wait_for};

pub fn check_global_switch(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    let Item::Configuration(settings) = item else { return };
    let message = "Pulumi has no setting that skips every wait, so it ignores this key and waits as usual. Skip the wait only on the resources that need it.";
    for entry in settings.entries().iter().filter(|entry| *entry.key == *"kubernetes:skipAwait") {
        findings.push(unreleased_feature::RULE.finding(entry.key.contents(), message));
    }
}

pub fn check_modes(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    if row.key != keys::SKIP_AWAIT
        || row.is_ignored_on(subject.object)
        || subject.context.has(Proposal::SkipAwaitModes)
    {
        return;
    }
    for node in entry.value.alternatives() {
        let Some(text) = node.as_str() else { continue };
        let Ok(modes @ SkipAwait::Modes { .. }) = SkipAwait::parse(text) else { continue };
        let (sentence, fix) = in_place_of_modes(subject, node, modes)
            .map_or((String::new(), None), |advice| (format!(" {}.", advice.sentence), advice.fix));
        let message = format!(
            "{} is only a proposal: released providers ignore it and wait as usual.{sentence}",
            code(text)
        );
        findings.push(
            unreleased_feature::unreleased(Proposal::SkipAwaitModes, text.contents(), &message).fix(fix),
        );
    }
}

pub fn check_paths_to_collections(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let release = releases::in_use(subject);
    if !release.range.all_before(releases::WAIT_FOR_WINS) {
        return;
    }
    let waits = annotations::waits(subject);
    for traced in waits.iter().flat_map(Wait::traced).filter(|traced| traced.compared_value().is_none()) {
        let (Some(trace), Some(query)) = (&traced.trace, traced.expression.query()) else { continue };
        if trace.end.is_never_scalar() {
            let message = format!(
                "{release} waits until the timeout when a path ends at an object or a list, and {}. Name a field inside it, or upgrade to {} or later.",
                trace.end.path_and_type(),
                releases::WAIT_FOR_WINS
            );
            findings.push(needs_newer_version::RULE.finding(traced.locate(query.span), message));
        }
    }
}

pub fn check_wait_size(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    for (node, text) in subject.object.annotation_values(keys::WAIT_FOR) {
        if !wait_for::is_within_limits(text) {
            let message = format!(
                "This `waitFor` was not checked: it is longer than {} bytes, or nests more than {} brackets.",
                wait_for::LONGEST,
                wait_for::DEEPEST
            );
            findings.push(unreadable_file::RULE.finding(node.span, message));
        }
    }
}

pub fn check_fixed_limit(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let object = subject.object;
    if object.applied_through.is_some() || object.gvk().and_then(kinds::fixed_limit).is_none() {
        return;
    }
    let waits = effective_waits(subject);
    for (operation, wait) in [(Operation::Create, waits.create), (Operation::Update, waits.update)] {
        let Some((limit, Decider::FixedLimit)) = wait.timeout else { continue };
        let Some((text, length)) = asked_for(subject, operation).filter(|(_, length)| *length > limit) else {
            continue;
        };
        let message = format!(
            "Pulumi's built-in wait for this {} ends after {}, whatever the timeout.",
            object.kind_name(),
            duration::in_words(limit),
        );
        let finding = timeout_ceiling::RULE.finding(text.contents(), message).severity(Severity::Warning);
        let sentence =
            format!("Set a timeout of at most {} for a create or an update", duration::in_words(limit));
        findings.push(finding.advise(longer_wait(subject, length).unwrap_or(Advice { sentence, fix: None })));
    }
}

/// Advises a `waitFor` that checks the same as the built-in wait. A `waitFor` obeys the timeout, so it can outlast the
/// fixed limit.
fn longer_wait(subject: ObjectSubject, length: i64) -> Option<Advice> {
    releases::in_use(subject).range.all_from(releases::WAIT_FOR_WINS).then_some(())?;
    let wait = wait_context(subject).ready_made().into_iter().next()?;
    let sentence =
        format!("Wait up to {} with `waitFor: \"{}\"`", duration::in_words(length), wait.expression);
    let edit = subject.object.put_annotation(keys::WAIT_FOR, &wait.expression);
    Some(Advice { fix: edit.map(|edit| Fix::new(&sentence, [edit])), sentence })
}

/// Returns the setting that would decide the timeout of `operation` if the kind had no fixed limit, and its length.
fn asked_for<'a>(subject: ObjectSubject<'a>, operation: Operation) -> Option<(&'a Str, i64)> {
    let custom = subject.object.options.lookup(&["customTimeouts", operation.name()]);
    if !custom.is_unset() {
        let text = custom.node()?.as_str()?;
        return Some((text, duration::parse(text).ok()?));
    }
    let text = subject.object.annotation(keys::TIMEOUT_SECONDS).node()?.as_str()?;
    Some((text, whole_seconds(text)?.saturating_mul(SECOND)))
}
