//! Inside a `waitFor` value.

use super::values::Typed;
use super::{CURSOR, CompletionKind, Suggestion, path};
use crate::catalog::CONDITION_STATUSES;
use crate::ide::presets;
use crate::rules::Subject;
use crate::runtime::wait_for::{self, CONDITION, JSONPATH};
use crate::text::Span;

pub(super) fn suggest(subject: &Subject, typed: Typed) -> Vec<Suggestion> {
    let value = typed.text;
    if !wait_for::is_within_limits(value) {
        return Vec::new();
    }
    let is_list = value.trim_start().starts_with('[');
    // A list may still be open, and so may its last item.
    let found = ["", "]", "\"]"].into_iter().find_map(|closer| {
        let elements = wait_for::elements(&format!("{value}{closer}")).into_iter();
        elements
            .filter(|element| element.is_item() == is_list)
            .find_map(|element| Some((element.offset_of(typed.cursor)?, element)))
    });
    let Some((cursor, element)) = found else { return Vec::new() };
    let mut suggestions = in_expression(subject, &element.text, cursor);
    // A word that ends a whole expression may be meant as it is, so only a longer form of it is offered.
    let expression = Typed { text: &element.text, cursor, ..typed };
    if expression.ends_at_cursor() && is_whole(subject, expression.before_cursor()) {
        suggestions.retain(|found| {
            let word = element.text.get(found.change.span.start..cursor).unwrap_or_default();
            found.change.text.to_lowercase().starts_with(&word.to_lowercase())
        });
    }
    for suggestion in &mut suggestions {
        suggestion.change = element.edit_in_value(&suggestion.change);
        suggestion.change.span.end = suggestion.change.span.end.min(value.len());
    }
    suggestions
}

fn is_whole(subject: &Subject, expression: &str) -> bool {
    subject.dialects().into_iter().any(|dialect| wait_for::parse(expression, dialect).is_ok())
}

fn in_expression(subject: &Subject, text: &str, cursor: usize) -> Vec<Suggestion> {
    let typed = &text[..cursor];
    if typed.starts_with(CONDITION) {
        return in_condition(subject, text, cursor);
    }
    if typed.starts_with(JSONPATH) && typed.contains('{') {
        return path::suggest(subject, text, cursor);
    }
    let whole = Span::of(text);
    let ready_made = presets::ready_made(subject)
        .into_iter()
        .map(|wait| Suggestion::new(CompletionKind::Value, whole, &wait.expression, wait.means));
    let forms = [
        Suggestion::new(
            CompletionKind::Form,
            whole,
            &format!("{CONDITION}{CURSOR}"),
            "a condition in the status",
        ),
        Suggestion::new(
            CompletionKind::Form,
            whole,
            &format!("{JSONPATH}{{.{CURSOR}}}"),
            "a field that exists, or has a value",
        ),
    ];
    ready_made
        .chain(forms)
        .filter(|found| !typed.starts_with(JSONPATH) || found.label.starts_with(JSONPATH))
        .collect()
}

fn in_condition(subject: &Subject, text: &str, cursor: usize) -> Vec<Suggestion> {
    let name = Span::new(
        CONDITION.len(),
        text[CONDITION.len()..].find('=').map_or(text.len(), |at| CONDITION.len() + at),
    );
    let offer = |span, value: &str, detail| Suggestion::new(CompletionKind::Value, span, value, detail);
    if cursor > name.end {
        return CONDITION_STATUSES
            .map(|status| offer(Span::new(name.end + 1, text.len()), status, "condition status"))
            .into();
    }
    match subject.kind() {
        Some(kind) => {
            kind.facts.conditions.iter().map(|condition| offer(name, condition, "condition type")).collect()
        }
        None => vec![offer(name, "Ready", "if its controller reports it")],
    }
}
