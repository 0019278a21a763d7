//! Turns a dependency on a v3 Chart into one on the chart's objects.

use super::{pitfalls, releases};
use crate::analysis::{Context, Document, Fix, Language};
use crate::model::{Edit, Entry, Item};
use crate::text::{Span, TextEdit, has_word, line_start, words};

/// Replaces a list that holds only the chart. Each language joins `ready` with other resources in its own way.
pub fn depend_on_ready(
    declared: &Item,
    user: &Item,
    entry: &Entry,
    document: &Document,
    context: &Context,
) -> Option<Fix> {
    let is_only_chart = entry.value.items().len() <= 1 && user.extent().covers(entry.span);
    if !is_only_chart || !releases::in_project(context).range.all_from(releases::CHART_READY) {
        return None;
    }
    let is_go = context.language == Language::Go;
    let after_key = document.source.get(entry.key.span.end..entry.span.end - usize::from(is_go))?;
    let written = after_key.trim_start_matches(['"', '\'', ' ', ':', '=', '(']);
    let is_in_name = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let up_to_name = written.trim_end_matches(|c: char| c.is_whitespace() || ",]})".contains(c));
    let (opening, chart) = up_to_name.split_at(up_to_name.trim_end_matches(is_in_name).len());
    let is_inline = opening.is_empty() == entry.value.items().is_empty()
        && !opening.contains(['(', '/', '#', '*'])
        && !opening.ends_with("...");
    // A variable of a wider type, such as `Resource`, has no `ready`.
    let start = declared.extent().start;
    let head = &document.source[line_start(&document.source, start)..start];
    let is_plain = |word| word == chart || ["export", "const", "let", "var", "err", "_"].contains(&word);
    let is_a_chart = context.language == Language::Python
        || (has_word(head, chart) && (has_word(head, "Chart") || words(head).all(is_plain)));
    if chart.is_empty() || chart.starts_with('.') || !is_inline || !is_a_chart {
        return None;
    }
    let code = format!("{chart}.{}", pitfalls::ready_member(context.language));
    let start = entry.key.span.end + after_key.len() - written.len();
    let text = TextEdit::replace(Span::of(written).shifted(start), &code);
    let edit = Edit::Compute { node: entry.value.clone(), text };
    let edits = [edit].into_iter().chain(is_go.then(|| Edit::rename(entry, "dependsOnInputs")));
    Some(Fix::new(format!("Depend on `{code}`"), edits))
}
