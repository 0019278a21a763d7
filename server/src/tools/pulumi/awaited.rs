//! Works out what Pulumi waits for on one object, from its annotations, its options and the release in use.

use super::precedence::{AwaitSettings, EffectiveWaits, SettingValue, Until};
use super::{keys, releases};
use crate::analysis::{Finding, Language, ObjectSubject, Proposal, Proviso};
use crate::model::{Lookup, Node, Object, Operation, Origin};
use crate::syntax::values;

/// This is the reason why a delete's wait is unknown, when `retainOnDelete` is computed or may be inherited.
pub const MAY_BE_RETAINED: &str = "retainOnDelete may be set";

pub fn effective_waits(subject: ObjectSubject<'_>) -> EffectiveWaits<'_> {
    EffectiveWaits::resolve(&settings(subject), releases::in_use(subject).range)
}

/// Returns the object with only the options that can be seen. Use the result to show waits, and never for a finding.
pub fn with_seen_options(object: &Object) -> Object {
    Object { options: values::without_hidden_changes(&object.options), ..object.clone() }
}

/// Returns the options among `names` whose value is known as far as can be seen, but which hidden options may still
/// set.
pub fn overridable<'a>(options: &Node, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let seen = values::without_hidden_changes(options);
    let is_unknown = |options: &Node, name: &str| matches!(options.lookup(&[name]), Lookup::Unknown);
    names.into_iter().filter(|name| is_unknown(options, name) && !is_unknown(&seen, name)).collect()
}

/// Returns the waits that the object would have if `skipAwait` had this value and `waitFor` were not set.
pub fn waits_with_skip_await<'a>(subject: ObjectSubject<'a>, value: &'a str) -> EffectiveWaits<'a> {
    let settings = AwaitSettings {
        skip_await: SettingValue::Is(value),
        wait_for: SettingValue::Unset,
        ..settings(subject)
    };
    EffectiveWaits::resolve(&settings, releases::in_use(subject).range)
}

/// Tells whether Pulumi would wait for the object without any annotation, in a release that reads `waitFor`.
pub fn is_awaited_by_default(subject: ObjectSubject) -> bool {
    settings(subject).built_in(Operation::Create, releases::NEWEST) == Until::BuiltIn
}

/// Tells whether `skipAwait` is written for the object. Without it nothing is skipped, so this is a cheap first test.
pub fn has_skip_await(object: &Object) -> bool {
    object.skipped_by.is_some() || object.annotation(keys::SKIP_AWAIT).text().is_some()
}

pub fn skips_readiness(subject: ObjectSubject) -> bool {
    has_skip_await(subject.object) && settings(subject).skips_readiness()
}

/// Limits a finding on a manifest to the manifests that Pulumi applies as they are written, and waits for.
pub fn if_pulumi_awaits(subject: ObjectSubject, finding: Finding) -> Finding {
    let language = subject.context.language;
    let is_in_program = language.is_program() || language == Language::PulumiYaml;
    Finding { proviso: (!is_in_program).then_some(Proviso::IfAwaited), ..finding }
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
            SettingValue::Is("true")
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

fn setting<'a, T>(found: Lookup<'a>, read: fn(&'a Node) -> Option<T>) -> SettingValue<T> {
    match found.node().and_then(read) {
        Some(value) => SettingValue::Is(value),
        None if found.is_unset() => SettingValue::Unset,
        None => SettingValue::Unknown,
    }
}
