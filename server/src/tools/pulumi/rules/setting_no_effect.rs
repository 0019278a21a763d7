use crate::analysis::{Check, Context, Finding, Fix};
use crate::model::{Edit, Entry, Item, Node, Presence, ProviderResource};
use crate::rules::setting_no_effect::RULE;
use crate::tools::pulumi::helm_release::{ATOMIC, HelmRelease, SKIP_AWAIT, TIMEOUT, WAIT_FOR_JOBS};
use crate::tools::pulumi::keys::CUSTOM_TIMEOUTS;
use crate::tools::pulumi::releases;
use crate::tools::pulumi::token::COMPONENTS;

pub const CHECKS: &[Check] = &[Check::Item(check_custom_timeouts), Check::Item(check_release_inputs)];

/// Tells whether `item` is a component. Some older SDKs copy a component's options to its objects.
pub fn is_component(item: &Item) -> bool {
    let Item::Resource(resource) = item else { return false };
    COMPONENTS.iter().any(|name| resource.resource_type.is_pulumi("kubernetes", name))
}

fn ignores_custom_timeouts(item: &Item, context: &Context) -> bool {
    if is_component(item) {
        return releases::in_project(context).range.from >= releases::OPTIONS_STAY_ON_COMPONENTS;
    }
    HelmRelease::of(item).is_some()
}

fn check_custom_timeouts(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Item::Resource(resource) = item else { return };
    // `customTimeouts` has no effect even if hidden options follow it.
    let is_set = |entry: &&Entry| *entry.key == *CUSTOM_TIMEOUTS && entry.presence != Presence::Conditional;
    let Some(entry) = resource.options.entries().iter().rfind(is_set) else { return };
    if entry.value.entries().is_empty() || !ignores_custom_timeouts(item, context) {
        return;
    }
    let is_release = HelmRelease::of(item).is_some();
    let has_timeout = !resource.inputs.all_at(&[TIMEOUT]).is_empty();
    let message = match (is_release, has_timeout) {
        (true, true) => {
            "`customTimeouts` has no effect on a Release: its `timeout` input decides. Set the time there, in seconds."
        }
        (true, false) => {
            "`customTimeouts` has no effect on a Release. Set its `timeout` input instead, in seconds. The default is 300."
        }
        (false, _) => {
            "`customTimeouts` has no effect on a component, and its objects do not inherit it. Use a transform to set `customTimeouts` on the objects."
        }
    };
    let removal = removal(resource, &resource.options, entry);
    // Removing `customTimeouts` alone would lose the requested time, and the finding that says so.
    let fix = removal.zip(HelmRelease::of(item)).and_then(|(removal, release)| {
        if has_timeout {
            return release.covers_ignored_timeouts().then(|| Fix::new("Remove `customTimeouts`", [removal]));
        }
        let (seconds, timeout) = release.wanted_timeout()?;
        Some(Fix::new(format!("Replace with a `timeout` of {seconds} seconds"), [removal, timeout]))
    });
    findings.push(finding(resource, entry, message).fix(fix));
}

fn check_release_inputs(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    let Some(release) = HelmRelease::of(item).filter(|release| release.flag(SKIP_AWAIT) == Some(true)) else {
        return;
    };
    let (name, message) = match (release.flag(WAIT_FOR_JOBS), release.flag(ATOMIC)) {
        (Some(true), _) => (
            WAIT_FOR_JOBS,
            "`waitForJobs` has no effect with `skipAwait`, so no Job is awaited. Remove one of them.",
        ),
        (Some(false), Some(true)) => (
            SKIP_AWAIT,
            "`skipAwait` has no effect with `atomic`, so Helm waits as usual. Remove one of them.",
        ),
        _ => return,
    };
    let HelmRelease(resource) = release;
    let Some(entry) = resource.inputs.lookup(&[name]).entry() else { return };
    let fix =
        removal(resource, &resource.inputs, entry).map(|edit| Fix::new(format!("Remove `{name}`"), [edit]));
    findings.push(finding(resource, entry, message).fix(fix));
}

/// Reports an ignored setting. A setting that is written outside the resource may serve other resources, so the finding
/// then goes on this resource's type.
fn finding(resource: &ProviderResource, entry: &Entry, message: &str) -> Finding {
    let written = if entry.span.is_empty() { entry.value.span } else { entry.key.contents() };
    if resource.extent.covers(written) {
        RULE.finding(written, message)
    } else {
        RULE.finding(resource.type_span, message).related(written, "The ignored setting is written here.")
    }
}

fn removal(resource: &ProviderResource, settings: &Node, entry: &Entry) -> Option<Edit> {
    Edit::remove(settings, entry).filter(|_| resource.extent.covers(entry.span) && !entry.span.is_empty())
}
