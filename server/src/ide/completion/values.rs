use super::{CompletionKind, Suggestion, wait_for};
use crate::ide::hover::values;
use crate::ide::place::{Place, Slot};
use crate::rules::{Proposal, Subject};
use crate::runtime::annotation::{DeletionPolicy, Key};
use crate::runtime::duration::{self, MINUTE, SECOND};
use crate::runtime::skip_await::SkipAwait;
use crate::text::Span;

pub(super) fn suggest(place: &Place, subject: &Subject, text: &str, cursor: usize) -> Vec<Suggestion> {
    let whole =
        |value: &str, detail: &str| Suggestion::new(CompletionKind::Value, Span::of(text), value, detail);
    let lengths = |spell: fn(i64) -> String| {
        [5, 10, 20, 30, 60]
            .map(|minutes| whole(&spell(minutes * MINUTE), &duration::in_words(minutes * MINUTE)))
            .into()
    };
    match place.key() {
        Some(Key::WaitFor) => wait_for::suggest(subject, text, cursor),
        Some(Key::SkipAwait) => skip_await(subject, text, cursor),
        Some(Key::PatchForce | Key::ReplaceUnready) => {
            vec![whole("true", "turns it on"), whole("false", "the default")]
        }
        Some(Key::DeletionPropagationPolicy) => {
            DeletionPolicy::ALL.map(|policy| whole(policy.name(), values::policy(policy))).into()
        }
        Some(Key::TimeoutSeconds) => lengths(|length| (length / SECOND).to_string()),
        Some(Key::UpjetTimeout(_)) => lengths(duration::spell),
        None if place.slot == Slot::CustomTimeouts => lengths(duration::spell),
        _ => Vec::new(),
    }
}

fn skip_await(subject: &Subject, text: &str, cursor: usize) -> Vec<Suggestion> {
    let suggestion = |span, value: &str| {
        let parsed = SkipAwait::parse(value).ok()?;
        let is_proposal =
            matches!(parsed, SkipAwait::Modes { .. }) && !subject.context.has(Proposal::SkipAwaitModes);
        let note = if is_proposal { "proposal, not released: " } else { "" };
        Some(Suggestion::new(
            CompletionKind::Value,
            span,
            value,
            format!("{note}{}", values::skip_await(parsed)),
        ))
    };
    let Some(comma) = text[..cursor].rfind(',') else {
        let all = ["true", "false", "ready", "delete", "ready,delete"];
        return all.into_iter().filter_map(|value| suggestion(Span::of(text), value)).collect();
    };
    let last = Span::new(cursor - text[comma + 1..cursor].trim_start().len(), text.len());
    ["ready", "delete"]
        .into_iter()
        .filter(|mode| !text[..comma].contains(mode))
        .filter_map(|mode| suggestion(last, mode))
        .collect()
}
