use super::{CompletionKind, Suggestion, Trigger, wait_for};
use crate::analysis::Proposal;
use crate::ide::hover::values;
use crate::ide::place::{Place, Slot};
use crate::rules::Subject;
use crate::runtime::annotation::{DeletionPolicy, Key, timeout_seconds};
use crate::runtime::duration::{self, MINUTE, SECOND};
use crate::runtime::skip_await::SkipAwait;
use crate::text::Span;

const USUAL_MINUTES: [i64; 5] = [5, 10, 20, 30, 60];

/// A value with the cursor in it.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub text: &'a str,
    pub cursor: usize,
    /// How many bytes after the cursor were added so that it parses.
    pub filler: usize,
}

impl Typed<'_> {
    pub fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub fn ends_at_cursor(&self) -> bool {
        self.cursor + self.filler == self.text.len()
    }

    fn written(&self) -> String {
        [self.before_cursor(), self.text.get(self.cursor + self.filler..).unwrap_or_default()].concat()
    }
}

/// The suggestions, and whether the next character may do more than narrow them. A finished value gets none, so
/// that Enter starts a new line.
pub(super) fn suggest(
    place: &Place,
    subject: &Subject,
    typed: Typed,
    trigger: Trigger,
) -> (Vec<Suggestion>, bool) {
    let Typed { text, cursor, .. } = typed;
    let (mut suggestions, may_change) = match place.key() {
        Some(Key::WaitFor) => (wait_for::suggest(subject, typed), true),
        Some(Key::SkipAwait) => (skip_await(subject, text, cursor), false),
        Some(Key::PatchForce | Key::ReplaceUnready) => {
            (vec![whole(text, "true", "turns it on"), whole(text, "false", "the default")], false)
        }
        Some(Key::DeletionPropagationPolicy) => (
            DeletionPolicy::ALL.map(|policy| whole(text, policy.name(), values::policy(policy))).into(),
            false,
        ),
        Some(Key::TimeoutSeconds) => return (seconds(typed, trigger), true),
        Some(Key::UpjetTimeout(_)) => (durations(typed), true),
        None if place.slot == Slot::CustomTimeouts => (durations(typed), true),
        _ => (Vec::new(), false),
    };
    let is_typed_out = |found: &Suggestion| {
        found.kind == CompletionKind::Value
            && found.change.applied_to(text).eq_ignore_ascii_case(typed.before_cursor())
    };
    if typed.ends_at_cursor() && suggestions.iter().any(is_typed_out) {
        suggestions.clear();
    }
    let is_incomplete = may_change && suggestions.iter().any(|found| found.kind != CompletionKind::Field);
    (suggestions, is_incomplete)
}

fn whole(text: &str, value: &str, detail: &str) -> Suggestion {
    Suggestion::new(CompletionKind::Value, Span::of(text), value, detail)
}

/// Every number is finished. When asked, it comes first, before the usual ones that start with it.
fn seconds(typed: Typed, trigger: Trigger) -> Vec<Suggestion> {
    let written = timeout_seconds(&typed.written());
    if written.is_some() && trigger == Trigger::Typing {
        return Vec::new();
    }
    let usual = USUAL_MINUTES.map(|minutes| minutes * MINUTE / SECOND).into_iter();
    let others = usual.filter(|seconds| {
        Some(*seconds) != written && seconds.to_string().starts_with(typed.before_cursor())
    });
    let each = written.into_iter().chain(others).map(|seconds| {
        whole(typed.text, &seconds.to_string(), &duration::in_words(seconds.saturating_mul(SECOND)))
    });
    each.collect()
}

/// The usual lengths, or the units for the number that is typed.
fn durations(typed: Typed) -> Vec<Suggestion> {
    let start = typed.before_cursor();
    let lacks_unit =
        start.ends_with(|c: char| c.is_ascii_digit()) && duration::parse(&typed.written()).is_err();
    let values: Vec<_> = if start.is_empty() {
        USUAL_MINUTES.map(|minutes| duration::spell(minutes * MINUTE)).into()
    } else if lacks_unit {
        ["m", "h", "s"].map(|unit| format!("{start}{unit}")).into()
    } else {
        Vec::new()
    };
    let each = values.iter().filter_map(|value| {
        Some(whole(typed.text, value, &duration::in_words(duration::parse(value).ok()?)))
    });
    each.collect()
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
