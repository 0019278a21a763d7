//! Suggests fields and values in a CEL expression. As in a path, the typed text is finished and then traced.

use super::CompletionKind;
use super::path::{self, OpenBrackets};
use super::suggestion::{CURSOR, Suggestion, Typed};
use crate::analysis::WaitContext;
use crate::catalog::{KnownField, SchemaSet, Trace};
use crate::model::Verdict;
use crate::model::cel::Dialect;
use crate::text::Span;

pub(super) fn suggest(wait: &WaitContext, dialect: Dialect, typed: Typed) -> Vec<Suggestion> {
    let (text, before) = (typed.text, typed.before_cursor());
    let OpenBrackets { quote, closers, .. } = path::scan(before, 0);
    let word = path::word_at(text, typed.cursor);
    if let Some(quote) = quote {
        let compared = |trace: Trace| {
            trace.equalities.into_iter().find(|found| found.span.start == quote + 1).map(|found| found.node)
        };
        let field = traced(wait, &format!("{}''{closers}", &text[..quote]), compared);
        let span = Span::new(quote + 1, word.end);
        let values = field.map(|field| values_of(wait, &field)).unwrap_or_default();
        return values.iter().map(|value| Suggestion::new(CompletionKind::Value, span, value, "")).collect();
    }
    if text[..word.start].trim().is_empty() {
        return if typed.written().trim() == &before[word.start..] {
            starts(wait, dialect, word)
        } else {
            Vec::new()
        };
    }
    if !text[..word.start].ends_with('.') {
        return Vec::new();
    }
    let selected_from = |trace: Trace| {
        trace.steps.into_iter().find(|step| step.segment.span.end == word.start + 1).map(|step| step.from)
    };
    let Some(from) = traced(wait, &format!("{}x{closers}", &text[..word.start]), selected_from) else {
        return Vec::new();
    };
    // An editor would take Enter after a whole name for a choice among the fields.
    if from.fields().contains_key(&text[word.start..typed.cursor]) {
        return Vec::new();
    }
    if !from.items().is_empty() && from.types().is_some() {
        let each = [
            ("exists", "holds if any item passes the test"),
            ("all", "holds if every item passes, or there is none"),
        ];
        let tests = each.map(|(name, detail)| {
            Suggestion::new(CompletionKind::Form, word, &format!("{name}(c, c.{CURSOR})"), detail)
        });
        return tests.into();
    }
    path::fields(wait, text, &from, word, Span::new(word.start - 1, word.start))
}

/// Suggests whole expressions, and the start of a path.
fn starts(wait: &WaitContext, dialect: Dialect, word: Span) -> Vec<Suggestion> {
    let ready_made = wait.ready_made().into_iter().filter(|_| dialect.must_hold);
    let whole =
        ready_made.map(|ready| Suggestion::new(CompletionKind::Value, word, &ready.expression, ready.means));
    let status = format!("{}status.{CURSOR}", dialect.prefix());
    whole.chain([Suggestion::new(CompletionKind::Form, word, &status, "a field of the status")]).collect()
}

fn traced(wait: &WaitContext, text: &str, find: impl Fn(Trace) -> Option<SchemaSet>) -> Option<SchemaSet> {
    let [(_, Verdict::Sound(expression))] = &wait.grammar.read(text)?[..] else { return None };
    find(wait.trace(expression)?)
}

fn values_of(wait: &WaitContext, field: &SchemaSet) -> Vec<String> {
    match wait.kind() {
        Some(kind) if field.known_as == KnownField::ConditionType => kind.facts.conditions.clone(),
        _ => field.values(),
    }
}
