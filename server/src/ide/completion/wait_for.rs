use super::{CURSOR, CompletionKind, Suggestion};
use crate::ide::presets;
use crate::rules::Subject;
use crate::text::Span;

pub(super) fn suggest(subject: &Subject, text: &str, _cursor: usize) -> Vec<Suggestion> {
    let whole = Span::of(text);
    let ready_made = presets::ready_made(subject).into_iter();
    let mut found: Vec<_> = ready_made
        .map(|wait| Suggestion::new(CompletionKind::Value, whole, &wait.expression, wait.means))
        .collect();
    found.push(Suggestion::new(
        CompletionKind::Form,
        whole,
        &format!("condition={CURSOR}"),
        "a condition in the status",
    ));
    found.push(Suggestion::new(
        CompletionKind::Form,
        whole,
        &format!("jsonpath={{.{CURSOR}}}"),
        "a field that exists or has a value",
    ));
    found
}
