//! Describes what a command waits for, and for how long, for its hover.

use super::invocation::{Argument, Invocation, Verb};
use super::wait_grammar::{self, EVERY_FOR_COUNTS, releases};
use crate::analysis::Context;
use crate::model::duration;
use crate::text::markdown;

pub fn of(call: &Invocation, context: &Context, has_wrong_wait: bool) -> String {
    let wait = wait_grammar::context(call, context);
    let subject = wait.gvk.as_ref().map_or("object".to_owned(), |gvk| markdown::escape(&gvk.kind));
    if call.verb == Verb::RolloutStatus && call.given("--watch").is_some() && !call.may_have("--watch") {
        return format!(
            "**{}**\n\nPrints the status of the {subject}'s rollout, and does not wait. It succeeds even if the rollout has not finished.",
            call.verb.name()
        );
    }
    let last = call.values("--for").pop().and_then(Argument::known);
    let until = match (call.verb, last) {
        (Verb::RolloutStatus, _) => format!("Waits until the {subject}'s rollout has finished."),
        _ if has_wrong_wait => {
            "**This `--for` does not work as written.** Its finding says what happens instead.".to_owned()
        }
        (_, Some(written)) => {
            let known =
                wait.ready_made().into_iter().find(|made| made.expression.eq_ignore_ascii_case(written));
            known.map_or(format!("Waits until each {subject} meets `--for`."), |made| {
                format!("Waits until {}.", markdown::escape(&made.means))
            })
        }
        (_, None) => format!("Waits until each {subject} meets `--for`."),
    };
    let mut sentences = vec![format!("**{}**\n\n{until}", call.verb.name())];
    let has_deadline =
        call.verb == Verb::RolloutStatus && wait.gvk.as_ref().is_none_or(|gvk| gvk.kind == "Deployment");
    sentences.extend(timeout(call, has_deadline));
    if has_deadline {
        sentences.push(
            "It fails when a Deployment makes no progress for its `progressDeadlineSeconds`, 10 minutes by default."
                .to_owned(),
        );
    }
    if call.values("--for").len() > 1 && !releases(context).all_from(EVERY_FOR_COUNTS) {
        sentences.push("Before kubectl 1.36, only the last `--for` counts.".to_owned());
    }
    let needs_kind = |value: &Argument| value.text().contains('=');
    if call.verb == Verb::Wait && wait.kind().is_none() && call.values("--for").iter().any(needs_kind) {
        sentences.push("The kind is not known, so the path or condition was not checked. Name the type with its group, and put its CRD in the workspace.".to_owned());
    }
    sentences.join(" ")
}

fn timeout(call: &Invocation, has_deadline: bool) -> Option<String> {
    let length = match call.given("--timeout") {
        Some(given) => Some(duration::parse(given.value?.known()?).ok()?),
        None if call.is_partial => return None,
        None => None,
    };
    Some(match (call.verb, length) {
        (Verb::RolloutStatus, None | Some(0)) if has_deadline => "It has no timeout of its own.".to_owned(),
        (Verb::RolloutStatus, None | Some(0)) => "It has no timeout, so it may wait forever.".to_owned(),
        (Verb::RolloutStatus, Some(..0)) => return None,
        (Verb::Wait, None) => "It gives up after 30 seconds, the default.".to_owned(),
        (Verb::Wait, Some(0)) => "It checks once, and does not wait.".to_owned(),
        (Verb::Wait, Some(..0)) => "It gives up after a week.".to_owned(),
        (_, Some(length)) => format!("It gives up after {}.", duration::in_words(length)),
    })
}
