//! Suggests completions inside a wait.

use super::suggestion::{CURSOR, Suggestion, Typed};
use super::{CompletionKind, cel, path};
use crate::analysis::{Wait, WaitContext, WaitForm};
use crate::catalog::CONDITION_STATUSES;
use crate::model::{CONDITION, JSONPATH, Node};
use crate::text::Span;

/// These conditions are offered while the kind is not known, as when `--for` is typed before the resource.
const COMMON_CONDITIONS: [(&str, &str); 4] = [
    ("Ready", "on a Pod, a Node and most custom kinds"),
    ("Complete", "on a Job"),
    ("Established", "on a CRD"),
    ("Available", "on an APIService; for a Deployment, wait for its rollout"),
];

pub(super) fn suggest(wait: &WaitContext, typed: Typed) -> Vec<Suggestion> {
    let value = typed.text;
    let Some((part, cursor)) = wait.grammar.part_at(value, typed.cursor) else { return Vec::new() };
    let mut suggestions = in_expression(wait, &part.text, cursor);
    // A word that ends a whole expression may be meant as it is, so only a longer form of it is offered.
    let expression = Typed { text: &part.text, cursor, ..typed };
    if expression.ends_at_cursor() && wait.grammar.may_accept(expression.before_cursor()) {
        suggestions.retain(|found| {
            let word = part.text.get(found.change.span.start..cursor).unwrap_or_default();
            found.change.text.to_lowercase().starts_with(&word.to_lowercase())
        });
    }
    for suggestion in &mut suggestions {
        suggestion.change = part.edit_in_value(&suggestion.change);
        suggestion.change.span.end = suggestion.change.span.end.min(value.len());
    }
    suggestions
}

/// Suggests completions inside `node`, for a wait whose path or condition and expected value have separate keys.
pub(super) fn in_part(wait: &Wait, node: &Node, typed: Typed) -> Vec<Suggestion> {
    let values = match (wait.context.grammar.form(), wait.keyed.is_none() && node.span == wait.node.span) {
        (WaitForm::Cel(dialect), _) => return cel::suggest(&wait.context, dialect, typed),
        (WaitForm::Path, true) => {
            // Any field may end the path, and so is a finished value.
            let fields = path::suggest_plain(&wait.context, typed.text, typed.cursor).into_iter();
            return fields.map(|field| Suggestion { kind: CompletionKind::Value, ..field }).collect();
        }
        (WaitForm::Path, false) => {
            wait.traced().filter_map(|traced| traced.trace).flat_map(|trace| trace.end.values()).collect()
        }
        _ => wait.context.kind().map(|kind| kind.facts.conditions.clone()).unwrap_or_default(),
    };
    values
        .iter()
        .map(|value| Suggestion::new(CompletionKind::Value, Span::of(typed.text), value, ""))
        .collect()
}

fn in_expression(wait: &WaitContext, text: &str, cursor: usize) -> Vec<Suggestion> {
    let typed = &text[..cursor];
    if typed.starts_with(CONDITION) {
        return in_condition(wait, text, cursor);
    }
    if typed.starts_with(JSONPATH) && typed.contains('{') {
        return path::suggest(wait, text, cursor);
    }
    // A path without braces may be finished after any key.
    if typed.strip_prefix(JSONPATH).is_some_and(|path| !path.is_empty()) {
        return Vec::new();
    }
    let whole = Span::of(text);
    let ready_made = wait
        .ready_made()
        .into_iter()
        .map(|ready| Suggestion::new(CompletionKind::Value, whole, &ready.expression, ready.means));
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
    let events = wait
        .grammar
        .events()
        .iter()
        .filter(|(event, _)| !wait.grammar.is_too_old_for(event))
        .map(|(event, means)| Suggestion::new(CompletionKind::Value, whole, event, *means));
    ready_made
        .chain(forms)
        .chain(events)
        .filter(|found| !typed.starts_with(JSONPATH) || found.label.starts_with(JSONPATH))
        .collect()
}

fn in_condition(wait: &WaitContext, text: &str, cursor: usize) -> Vec<Suggestion> {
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
    if wait.gvk.is_none() {
        return COMMON_CONDITIONS.map(|(condition, on_kinds)| offer(name, condition, on_kinds)).into();
    }
    let conditions = wait.kind().into_iter().flat_map(|kind| &kind.facts.conditions);
    conditions.map(|condition| offer(name, condition, "condition type")).collect()
}
