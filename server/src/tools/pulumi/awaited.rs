//! What Pulumi waits for on one object, from its annotations, its options and the release in use.

use super::precedence::{AwaitSettings, EffectiveWaits, Setting, Until};
use super::{keys, releases};
use crate::analysis::{ObjectSubject, Proposal};
use crate::model::{Lookup, Node, Object, Operation, Origin};
use crate::syntax::values;

pub fn effective_waits(subject: ObjectSubject<'_>) -> EffectiveWaits<'_> {
    EffectiveWaits::resolve(&settings(subject), releases::in_use(subject).range)
}

/// The object with only the options that can be seen. It serves to show its waits, and never for a finding.
pub fn with_seen_options(object: &Object) -> Object {
    Object { options: values::as_far_as_seen(&object.options), ..object.clone() }
}

/// Those of `names` that can be seen to have a value, or none, and that hidden options may still set.
pub fn overridable<'a>(options: &Node, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let seen = values::as_far_as_seen(options);
    let is_unknown = |options: &Node, name: &str| matches!(options.lookup(&[name]), Lookup::Unknown);
    names.into_iter().filter(|name| is_unknown(options, name) && !is_unknown(&seen, name)).collect()
}

/// Its waits, if `skipAwait` had this value and `waitFor` were not set.
pub fn waits_with_skip_await<'a>(subject: ObjectSubject<'a>, value: &'a str) -> EffectiveWaits<'a> {
    let settings =
        AwaitSettings { skip_await: Setting::Is(value), wait_for: Setting::Unset, ..settings(subject) };
    EffectiveWaits::resolve(&settings, releases::in_use(subject).range)
}

/// Whether Pulumi would wait for the object by itself, in a release that reads `waitFor`.
pub fn is_awaited_by_default(subject: ObjectSubject) -> bool {
    settings(subject).built_in(Operation::Create, releases::NEWEST) == Until::BuiltIn
}

/// A quick test, without which nothing is skipped.
pub fn has_skip_await(object: &Object) -> bool {
    object.skipped_by.is_some() || object.annotation(keys::SKIP_AWAIT).text().is_some()
}

pub fn skips_readiness(subject: ObjectSubject) -> bool {
    has_skip_await(subject.object) && settings(subject).skips_readiness()
}

fn settings(subject: ObjectSubject<'_>) -> AwaitSettings<'_> {
    let object = subject.object;
    let annotation = |key| setting(object.annotation(key), Node::text);
    let custom = |operation: Operation| {
        setting(object.options.lookup(&["customTimeouts", operation.name()]), Node::text)
    };
    AwaitSettings {
        kind: object.gvk(),
        skip_await: if object.skipped_by.is_some() {
            Setting::Is("true")
        } else {
            annotation(keys::SKIP_AWAIT)
        },
        wait_for: annotation(keys::WAIT_FOR),
        timeout_seconds: annotation(keys::TIMEOUT_SECONDS),
        deletion_policy: annotation(keys::DELETION_POLICY),
        custom_timeouts: Operation::CHANGES.map(custom),
        retain_on_delete: setting(object.option("retainOnDelete"), Node::as_bool),
        secret_type: setting(object.body.lookup(&["type"]), Node::text),
        is_patch: object.origin == Origin::Patch,
        has_modes: subject.context.has(Proposal::SkipAwaitModes),
    }
}

fn setting<'a, T>(found: Lookup<'a>, read: fn(&'a Node) -> Option<T>) -> Setting<T> {
    match found.node().and_then(read) {
        Some(value) => Setting::Is(value),
        None if found.is_unset() => Setting::Unset,
        None => Setting::Unknown,
    }
}
