//! Works out what Pulumi waits for on create, update and delete, for how long, and which setting decides.

use super::deletion_policy::DeletionPolicy;
use super::skip_await::SkipAwait;
use super::{keys, kinds, releases};
use crate::analysis::whole_seconds;
use crate::model::duration::{self, MINUTE, SECOND};
use crate::model::{Gvk, Operation, Version, VersionRange};

pub const DEFAULT_TIMEOUT: i64 = 10 * MINUTE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SettingValue<T> {
    #[default]
    Unset,
    /// The setting is computed, or may be set somewhere that cannot be seen.
    Unknown,
    Is(T),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct AwaitSettings<'a> {
    pub kind: Option<&'a Gvk>,
    pub skip_await: SettingValue<&'a str>,
    pub wait_for: SettingValue<&'a str>,
    pub timeout_seconds: SettingValue<&'a str>,
    pub deletion_policy: SettingValue<&'a str>,
    /// The timeouts are for create, update and delete, in that order.
    pub custom_timeouts: [SettingValue<&'a str>; 3],
    pub retain_on_delete: SettingValue<bool>,
    /// This is the `type` of a Secret.
    pub secret_type: SettingValue<&'a str>,
    pub is_patch: bool,
    /// The provider implements the proposed `skipAwait` modes.
    pub has_modes: bool,
}

/// Says what one operation waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until<'a> {
    Skipped,
    /// The kind has no wait of its own.
    Nothing,
    Expression(&'a str),
    BuiltIn,
    /// Pulumi waits until the object is gone. The policy is `None` if it is not known.
    Gone(Option<DeletionPolicy>),
    NotDeleted,
    Unknown,
}

/// Names the setting that decides a wait or a timeout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decider {
    Annotation(&'static str),
    CustomTimeouts,
    RetainOnDelete,
    Patch,
    /// The kind's built-in wait has a length that no setting changes.
    FixedLimit,
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Awaited<'a> {
    pub until: Until<'a>,
    pub decided_by: Decider,
    /// The timeout is `None` if it is not known.
    pub timeout: Option<(i64, Decider)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectiveWaits<'a> {
    pub create: Awaited<'a>,
    pub update: Awaited<'a>,
    pub delete: Awaited<'a>,
    /// The policy says how a delete propagates, awaited or not. It is `None` if it is not known.
    pub policy: Option<DeletionPolicy>,
}

impl<'a> EffectiveWaits<'a> {
    /// Works out the waits. Whatever the releases in `versions` disagree on is unknown.
    pub fn resolve(settings: &AwaitSettings<'a>, versions: VersionRange) -> Self {
        let samples = || versions.samples(&releases::CHANGES);
        let policy = agreed(samples().map(|version| settings.policy(version))).flatten();
        let [create, update, delete] = Operation::CHANGES.map(|operation| {
            let target = |version| match operation {
                Operation::Delete => settings.deletion(policy, version),
                _ => settings.readiness(operation, version),
            };
            let (until, decided_by) =
                agreed(samples().map(target)).unwrap_or((Until::Unknown, Decider::Default));
            let timeout =
                agreed(samples().map(|version| settings.timeout(operation, until, version))).flatten();
            Awaited { until, decided_by, timeout }
        });
        Self { create, update, delete, policy }
    }

    pub fn all(&self) -> [&Awaited<'a>; 3] {
        [&self.create, &self.update, &self.delete]
    }
}

fn agreed<T: PartialEq>(mut answers: impl Iterator<Item = T>) -> Option<T> {
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

impl<'a> AwaitSettings<'a> {
    /// Tells whether the readiness wait is skipped, and whether the wait on delete is. `None` means unknown.
    fn skips(&self, version: Version) -> (Option<bool>, Option<bool>) {
        let on_delete = if self.has_modes {
            Some(true)
        } else {
            self.kind.map(|kind| kinds::can_skip_delete_wait(kind, version))
        };
        match self.skip_await {
            SettingValue::Unknown => (None, on_delete.filter(|can_skip| !can_skip)),
            SettingValue::Is(text) => match SkipAwait::parse(text) {
                Ok(SkipAwait::True) => (Some(true), on_delete),
                Ok(SkipAwait::Modes { ready, delete }) if self.has_modes => (Some(ready), Some(delete)),
                _ => (Some(false), Some(false)),
            },
            SettingValue::Unset => (Some(false), Some(false)),
        }
    }

    /// Tells whether the readiness wait is certainly skipped. The answer is the same in every release.
    pub fn skips_readiness(&self) -> bool {
        self.skips(releases::NEWEST).0 == Some(true)
    }

    /// Returns what Pulumi waits for when the object has no annotation.
    pub fn built_in(&self, operation: Operation, version: Version) -> Until<'a> {
        let Some(kind) = self.kind else { return Until::Unknown };
        let is_awaited = kinds::has_built_in_wait_in(kind, version)
            && (operation == Operation::Create || kinds::awaits_update_in(kind, version))
            // A ServiceAccount's wait ends at once from Kubernetes 1.24.
            && kind.id() != ("", "ServiceAccount");
        match self.secret_type {
            _ if !is_awaited => Until::Nothing,
            _ if !kind.is_secret() => Until::BuiltIn,
            SettingValue::Is("kubernetes.io/service-account-token") => Until::BuiltIn,
            SettingValue::Unknown => Until::Unknown,
            _ => Until::Nothing,
        }
    }

    fn readiness(&self, operation: Operation, version: Version) -> (Until<'a>, Decider) {
        let built_in = self.built_in(operation, version);
        let reads_wait_for = version >= releases::WAIT_FOR_WINS
            || (version >= releases::WAIT_FOR
                && self.kind.is_some_and(|kind| !kinds::has_built_in_wait(kind)));
        match (self.skips(version).0, self.wait_for) {
            (Some(true), _) => (Until::Skipped, Decider::Annotation(keys::SKIP_AWAIT)),
            (None, _) => (Until::Unknown, Decider::Annotation(keys::SKIP_AWAIT)),
            (_, SettingValue::Unknown) if reads_wait_for => {
                (Until::Unknown, Decider::Annotation(keys::WAIT_FOR))
            }
            (_, SettingValue::Is(value)) if reads_wait_for && !value.is_empty() => {
                (Until::Expression(value), Decider::Annotation(keys::WAIT_FOR))
            }
            _ => (built_in, Decider::Default),
        }
    }

    fn policy(&self, version: Version) -> Option<DeletionPolicy> {
        match self.deletion_policy {
            _ if version < releases::DELETION_POLICY => Some(DeletionPolicy::Foreground),
            SettingValue::Unset => Some(DeletionPolicy::Foreground),
            SettingValue::Unknown => None,
            SettingValue::Is(text) => Some(DeletionPolicy::parse(text).unwrap_or(DeletionPolicy::Foreground)),
        }
    }

    fn deletion(&self, policy: Option<DeletionPolicy>, version: Version) -> (Until<'a>, Decider) {
        match (self.retain_on_delete, self.skips(version).1) {
            _ if self.is_patch => (Until::NotDeleted, Decider::Patch),
            (SettingValue::Is(true), _) => (Until::NotDeleted, Decider::RetainOnDelete),
            (SettingValue::Unknown, _) => (Until::Unknown, Decider::RetainOnDelete),
            (_, Some(true)) => (Until::Skipped, Decider::Annotation(keys::SKIP_AWAIT)),
            (_, None) => (Until::Unknown, Decider::Annotation(keys::SKIP_AWAIT)),
            _ if policy == Some(DeletionPolicy::Foreground) => (Until::Gone(policy), Decider::Default),
            _ => (Until::Gone(policy), Decider::Annotation(keys::DELETION_POLICY)),
        }
    }

    fn timeout(&self, operation: Operation, until: Until, version: Version) -> Option<(i64, Decider)> {
        if let (Until::BuiltIn, Some(limit)) = (until, self.kind.and_then(kinds::fixed_limit)) {
            return Some((limit, Decider::FixedLimit));
        }
        let [create, update, delete] = self.custom_timeouts;
        let (custom, default) = match operation {
            Operation::Delete => (
                delete,
                self.kind.map_or(DEFAULT_TIMEOUT, |kind| kinds::default_delete_timeout(kind, version)),
            ),
            Operation::Update => (update, DEFAULT_TIMEOUT),
            _ => (create, DEFAULT_TIMEOUT),
        };
        match custom {
            SettingValue::Unknown => return None,
            SettingValue::Is(text) if !text.is_empty() => match duration::parse(text).ok()? {
                // The provider treats zero as unset.
                0 => {}
                length => return Some((length, Decider::CustomTimeouts)),
            },
            _ => {}
        }
        let seconds = match self.timeout_seconds {
            SettingValue::Unknown => return None,
            SettingValue::Unset => None,
            SettingValue::Is(text) => whole_seconds(text),
        };
        Some(match seconds {
            Some(seconds) => (seconds.saturating_mul(SECOND), Decider::Annotation(keys::TIMEOUT_SECONDS)),
            None => (default, Decider::Default),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::SettingValue::{Is, Unknown, Unset};
    use super::Until::{BuiltIn, Expression, Gone, NotDeleted, Nothing, Skipped};
    use super::*;
    use crate::tools::pulumi::keys;

    const WAIT: &str = "condition=Up";
    const AWAITED: Until = Gone(Some(DeletionPolicy::Foreground));

    #[test]
    fn the_precedence_in_each_era() {
        let (job, service, widget) =
            (Gvk::new("batch/v1", "Job"), Gvk::new("v1", "Service"), Gvk::new("example.com/v1", "Widget"));
        let on = |kind| AwaitSettings { kind: Some(kind), ..AwaitSettings::default() };
        let waiting = |kind| AwaitSettings { wait_for: Is(WAIT), ..on(kind) };
        let skipping =
            |kind, value, has_modes| AwaitSettings { skip_await: Is(value), has_modes, ..waiting(kind) };
        let background = AwaitSettings { deletion_policy: Is("Background"), ..on(&job) };
        for (versions, settings, create, delete) in [
            ("4.34.0", on(&job), BuiltIn, AWAITED),
            ("4.34.0", on(&widget), Nothing, AWAITED),
            ("4.17.1", waiting(&job), BuiltIn, AWAITED),
            ("4.17.1", waiting(&widget), Nothing, AWAITED),
            ("4.18.3", waiting(&job), BuiltIn, AWAITED),
            ("4.18.0", waiting(&widget), Expression(WAIT), AWAITED),
            ("4.18.4", waiting(&job), Expression(WAIT), AWAITED),
            ("^4.19.0", waiting(&job), Expression(WAIT), AWAITED),
            ("^4.0.0", waiting(&job), Until::Unknown, AWAITED),
            ("4.18.2", skipping(&job, "true", false), Skipped, Skipped),
            ("4.34.0", skipping(&service, "true", false), Skipped, AWAITED),
            ("4.34.0", skipping(&job, "ready", false), Expression(WAIT), AWAITED),
            ("4.34.0", skipping(&job, "ready", true), Skipped, AWAITED),
            ("4.34.0", skipping(&service, "delete", true), Expression(WAIT), Skipped),
            ("4.34.0", skipping(&service, "true", true), Skipped, Skipped),
            ("4.11.0", background, BuiltIn, AWAITED),
            ("4.12.0", background, BuiltIn, Gone(Some(DeletionPolicy::Background))),
            ("^4.0.0", background, BuiltIn, Gone(None)),
            (
                "4.34.0",
                AwaitSettings { retain_on_delete: Is(true), ..skipping(&job, "true", false) },
                Skipped,
                NotDeleted,
            ),
            ("4.34.0", AwaitSettings { is_patch: true, ..on(&job) }, BuiltIn, NotDeleted),
            ("4.34.0", AwaitSettings { skip_await: Unknown, ..on(&service) }, Until::Unknown, AWAITED),
        ] {
            let waits = EffectiveWaits::resolve(&settings, VersionRange::parse(versions).unwrap());
            assert_eq!(
                (waits.create.until, waits.update.until, waits.delete.until),
                (create, create, delete),
                "{versions} {settings:?}"
            );
        }
    }

    #[test]
    fn each_kinds_own_limits_in_each_release() {
        let token = Is("kubernetes.io/service-account-token");
        for (versions, (group, kind), secret_type, expected) in [
            ("4.34.0", ("v1", "PersistentVolumeClaim"), Unset, [Some(300), Some(300), Some(600)]),
            ("4.34.0", ("v1", "PersistentVolume"), Unset, [Some(300), Some(300), Some(600)]),
            ("4.34.0", ("v1", "ResourceQuota"), Unset, [Some(60), Some(60), Some(600)]),
            ("4.34.0", ("v1", "Secret"), token, [Some(5), Some(5), Some(600)]),
            ("4.34.0", ("v1", "Secret"), Unset, [None, None, Some(600)]),
            ("4.34.0", ("v1", "ServiceAccount"), Unset, [None, None, Some(600)]),
            ("4.16.0", ("v1", "PersistentVolume"), Unset, [Some(300), None, Some(300)]),
            ("4.11.0", ("apps/v1", "DaemonSet"), Unset, [None, None, Some(300)]),
            ("4.12.0", ("apps/v1", "DaemonSet"), Unset, [Some(600), Some(600), Some(600)]),
            ("4.17.1", ("batch/v1", "Job"), Unset, [Some(600), Some(600), Some(300)]),
            ("^4.0.0", ("batch/v1", "Job"), Unset, [Some(600), Some(600), None]),
        ] {
            let gvk = Gvk::new(group, kind);
            let settings = AwaitSettings { kind: Some(&gvk), secret_type, ..AwaitSettings::default() };
            let waits = EffectiveWaits::resolve(&settings, VersionRange::parse(versions).unwrap());
            let seconds = |wait: &Awaited| {
                wait.timeout.filter(|_| wait.until != Nothing).map(|(length, _)| length / SECOND)
            };
            assert_eq!(waits.all().map(seconds), expected, "{kind} in {versions}");
        }
    }

    #[test]
    fn the_option_then_the_annotation_then_ten_minutes() {
        let timeouts = |timeout_seconds| {
            let settings = AwaitSettings {
                timeout_seconds,
                custom_timeouts: [Is("1h"), Unset, Unknown],
                ..AwaitSettings::default()
            };
            EffectiveWaits::resolve(&settings, VersionRange::ANY).all().map(|wait| wait.timeout)
        };
        let custom = Some((60 * MINUTE, Decider::CustomTimeouts));
        assert_eq!(
            timeouts(Is("60")),
            [custom, Some((MINUTE, Decider::Annotation(keys::TIMEOUT_SECONDS))), None]
        );
        assert_eq!(timeouts(Is("1m")), [custom, Some((DEFAULT_TIMEOUT, Decider::Default)), None]);
    }
}
