//! Every value of a file by its path. A migration is proven by comparing these values before and after it.

use super::{Block, Term, TermKind};
use crate::model::ValueAtPath;
use crate::text::{Span, TextEdit, apply_edits};

/// Returns the values of `blocks`, with `replacements` made in the names and values that hold them.
pub fn values_by_path(blocks: &[Block], text: &str, replacements: &[TextEdit]) -> Vec<ValueAtPath> {
    let mut replacements: Vec<_> = replacements.iter().filter(|edit| !edit.span.is_empty()).collect();
    replacements.sort_by_key(|edit| edit.span);
    replacements.dedup();
    let mut collector = ValueCollector { text, replacements, found: Vec::new() };
    for block in blocks {
        let mut path = header(block);
        path[0] = collector.spelling(block.keyword.span);
        collector.term(&block.body, &mut path);
    }
    collector.found
}

/// Returns the path of the innermost body or object in `block` that holds `span`.
pub fn path_around(block: &Block, text: &str, span: Span) -> Vec<String> {
    let (mut path, mut body) = (header(block), &block.body);
    while let Some(field) =
        body.fields().iter().find(|field| is_object(&field.value) && field.value.span.covers(span))
    {
        path.push(without_blanks(&text[field.key.span]));
        body = &field.value;
    }
    path
}

fn header(block: &Block) -> Vec<String> {
    std::iter::once(&block.keyword).chain(&block.labels).map(|word| word.text.clone()).collect()
}

fn is_object(term: &Term) -> bool {
    matches!(term.kind, TermKind::Object { .. })
}

/// Drops the blanks from a text, since they change when a block is lined up again.
fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

struct ValueCollector<'a> {
    text: &'a str,
    replacements: Vec<&'a TextEdit>,
    found: Vec<ValueAtPath>,
}

impl ValueCollector<'_> {
    fn term(&mut self, term: &Term, path: &mut Vec<String>) {
        if !is_object(term) {
            self.found.push(ValueAtPath { path: path.clone(), value: self.spelling(term.span) });
        }
        for field in term.fields() {
            path.push(self.spelling(field.key.span));
            if let Some(repeats) = &field.repeats {
                self.term(&repeats.over, &mut [&path[..], &["for_each".to_owned()]].concat());
            }
            self.term(&field.value, path);
            path.pop();
        }
    }

    fn spelling(&self, span: Span) -> String {
        let from_first =
            &self.replacements[self.replacements.partition_point(|edit| edit.span.start < span.start)..];
        let inside = from_first.iter().take_while(|edit| span.covers(edit.span));
        let edits: Vec<_> =
            inside.map(|edit| TextEdit::replace(edit.span.within(span), &*edit.text)).collect();
        without_blanks(&apply_edits(&self.text[span], &edits).unwrap_or_default())
    }
}
