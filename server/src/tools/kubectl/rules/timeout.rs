//! Checks that `--timeout` is a Go duration. Zero and negative timeouts mean something to kubectl, so they are not
//! reported.

use crate::analysis::{Context, Finding, Fix};
use crate::model::{Item, duration};
use crate::rules::timeout_duration::RULE;
use crate::text::code;
use crate::tools::kubectl::invocation::Invocation;

pub fn check(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    for value in Invocation::of(item).iter().flat_map(|call| call.values("--timeout")) {
        let Some(Err(reason)) = value.known().map(duration::parse) else { continue };
        let (text, before) = (value.text(), &value.word[..value.start]);
        let respelled = duration::respell(text);
        // A bare number names no unit, though it is nearly always seconds.
        let meant =
            respelled.clone().or_else(|| text.parse::<u32>().ok().map(|seconds| format!("{seconds}s")));
        let advice = meant.as_deref().map_or("a number with `h`, `m` or `s`".to_owned(), code);
        let message = format!(
            "{} is not a Go duration, so kubectl fails at once: {reason}. Write {advice}.",
            code(text)
        );
        let fix = meant.map(|meant| {
            Fix::change_to(value.node, &format!("{before}{meant}")).safe_if(respelled.is_some())
        });
        findings.push(RULE.finding(value.span(), message).fix(fix));
    }
}
