//! These checks depend on the release of kubectl.

use crate::analysis::{Context, Finding, Package};
use crate::model::{CONDITION, Item, Version};
use crate::rules::{needs_newer_version, setting_no_effect, wait_for_impossible};
use crate::tools::kubectl::invocation::{Argument, Invocation};
use crate::tools::kubectl::wait_grammar::{self, EVERY_FOR_COUNTS, first_release, releases};

/// Reports a repeated `--for` that kubectl ignores, or that contradicts the last `--for`.
pub fn check_repeated(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let Some(call) = Invocation::of(item) else { return };
    let values = call.values("--for");
    let [earlier @ .., last] = &values[..] else { return };
    for value in earlier.iter().filter(|value| value.text() != last.text()) {
        let wait = wait_grammar::context(&call, context);
        let outcomes = wait.kind().map_or(&[][..], |kind| &kind.facts.exclusive_conditions);
        let outcome = |value: &Argument| {
            let name = value.text().strip_prefix(CONDITION)?;
            outcomes.iter().position(|outcome| outcome.eq_ignore_ascii_case(name))
        };
        if outcome(value).zip(outcome(last)).is_some_and(|(one, other)| one != other) {
            let message = "A second `--for` never means \"or\": up to kubectl 1.35 only the last counts, and from 1.36 both must hold, but these two conditions exclude each other. Keep one of them.";
            findings.push(wait_for_impossible::RULE.finding(value.span(), message));
        } else if releases(context).all_before(EVERY_FOR_COUNTS) {
            let message = "Before kubectl 1.36 only the last `--for` counts, so this one is ignored. Move it to a separate `kubectl wait`.";
            findings.push(setting_no_effect::RULE.finding(value.span(), message));
        }
    }
}

pub fn check_release(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    let (Some(pin), Some(value)) = (
        context.versions.get(&Package::Kubectl),
        Invocation::of(item).and_then(|call| call.values("--for").pop()),
    ) else {
        return;
    };
    let Some(first @ Version(major, minor, _)) = value.known().and_then(first_release) else { return };
    if pin.range.all_before(first) {
        let message = format!(
            "kubectl {} (from {}) refuses this `--for`, which needs kubectl {major}.{minor} or later.",
            pin.written, pin.source
        );
        findings.push(needs_newer_version::RULE.finding(value.span(), message));
    }
}
