//! Spelling edits in HCL.

use super::{Block, align, native, values_by_path};
use crate::model::{Edit, Entry, Literal, Node, Str, ValueAtPath};
use crate::syntax::layout::{self, Layout};
use crate::syntax::{Commented, CursorFill, Keywords, ParseError, Syntax};
use crate::text::{Span, TextEdit, json_strings, line_end, line_start, starts_line};

fn escape(text: &str) -> String {
    json_strings::escape(text).replace("${", "$${").replace("%{", "%%{")
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Str(text) => format!("\"{}\"", escape(text)),
        Literal::Number(number) => number.to_string(),
        Literal::Bool(flag) => flag.to_string(),
    }
}

pub struct Hcl {
    text: Commented,
    literals: Vec<Span>,
    pub blocks: Vec<Block>,
}

impl Syntax for Hcl {
    fn text(&self) -> &Commented {
        &self.text
    }

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>> {
        Some(match edit {
            Edit::Set { node, value } => vec![self.set(node, value)?],
            Edit::Rename { entry, key } => {
                vec![self.splice(&entry.key, &TextEdit::replace(Span::of(&entry.key), key))?]
            }
            Edit::Remove { entry, .. } => vec![layout::remove_lines(&self.text, entry.span)?],
            Edit::Insert { parent, keys, value } => vec![self.insert(parent, keys, value)?],
            Edit::Replace { entry, with } => {
                let [(key, value)] = &with[..] else { return None };
                // A comment inside the entry would be lost.
                let has_comment = self.text.comments.iter().any(|comment| entry.span.covers(*comment));
                (!has_comment)
                    .then(|| vec![TextEdit::replace(entry.span, format!("{key} = {}", literal(value)))])?
            }
            Edit::Conceal(_) => Vec::new(),
            Edit::Alias { .. } | Edit::Append { .. } => return None,
            Edit::Compute { .. } => return None,
            Edit::Text(edit) => vec![edit.clone()],
        })
    }

    fn keep_layout(&self, edits: Vec<TextEdit>) -> Vec<TextEdit> {
        align::keep_aligned(&self.text.source, &self.blocks, edits)
    }

    fn values_by_path(&self, replacements: &[TextEdit]) -> Option<Vec<ValueAtPath>> {
        Some(values_by_path(&self.blocks, &self.text.source, replacements))
    }

    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let (written, span) = (&self.text.source[text.span], text.offsets.to_source(change.span));
        if written.starts_with("<<") {
            return (self.text.source[span] == text[change.span])
                .then(|| TextEdit::replace(span, &*change.text));
        }
        // A string that only stands at its place is not mapped letter by letter.
        let is_mapped = written.starts_with('"') && text.span.start < span.start && span.end < text.span.end;
        (is_mapped || written.trim_matches('"') == &**text || written == json_strings::quote(text))
            .then(|| TextEdit::replace(span, escape(&change.text)))
    }

    fn next_entry(&self, after: &Entry, key: &str, value: &Literal) -> Option<String> {
        let is_alone = starts_line(&self.text.source, after.span.start);
        is_alone.then(|| {
            format!(
                "{}{key} = {}",
                Layout::like_line(&self.text.source, after.span.start).newline(),
                literal(value)
            )
        })
    }

    fn empty_block(&self, entry: &Entry) -> Option<(String, String)> {
        let layout = Layout::like_line(&self.text.source, entry.span.start);
        Some((format!(" {{{}", layout.deeper().newline()), format!("{}}}", layout.newline())))
    }

    fn literals(&self) -> Vec<Span> {
        self.literals.clone()
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some("#")
    }

    fn comment_anchor(&self, offset: usize) -> usize {
        let is_heredoc =
            |literal: &&Span| literal.touches(offset) && self.text.source[**literal].starts_with("<<");
        self.literals.iter().filter(is_heredoc).map(|heredoc| heredoc.start).min().unwrap_or(offset)
    }

    fn fills(&self, cursor: usize, _: &dyn Keywords) -> Vec<CursorFill> {
        let line = Span::new(line_start(&self.text.source, cursor), line_end(&self.text.source, cursor));
        let is_bare_word = self.text.source[line].trim().chars().all(|c| c.is_alphanumeric() || c == '_');
        let fill = |closing: &str| CursorFill {
            at: line.trimmed(&self.text.source).end.max(cursor),
            closing: closing.to_owned(),
            ..CursorFill::default()
        };
        let (before, after) = self.text.source[line].split_at(cursor - line.start);
        let is_in_string = before.matches('"').count() % 2 == 1;
        // A string may be a key that has no value yet.
        let as_value_or_key =
            |fill: CursorFill| vec![fill.clone(), CursorFill { scaffold: " = null".to_owned(), ..fill }];
        match (is_in_string, after.find('"')) {
            _ if is_bare_word => {
                let name = CursorFill { filler: "x", scaffold: "null".to_owned(), ..fill(" = ") };
                let quoted =
                    CursorFill { lead: "\"".to_owned(), scaffold: " = null".to_owned(), ..fill("\"") };
                [name].into_iter().chain(self.text.source[line].trim().is_empty().then_some(quoted)).collect()
            }
            (false, _) if self.text.source[line].trim_end().ends_with('=') => {
                vec![CursorFill { lead: "\"".to_owned(), ..fill("\"") }]
            }
            (false, _) => vec![CursorFill { at: cursor, ..CursorFill::default() }],
            (true, Some(quote)) => {
                as_value_or_key(CursorFill { at: cursor + quote + 1, ..CursorFill::default() })
            }
            (true, None) if after.trim_end() == " }" => {
                as_value_or_key(CursorFill { at: cursor, ..fill("\"") })
            }
            (true, None) => as_value_or_key(fill("\"")),
        }
    }
}

impl Hcl {
    pub fn parse(source: &str) -> (Self, Vec<ParseError>) {
        let native::Parsed { blocks, errors, notes } = native::parse(source, Span::of(source));
        let text = Commented { source: source.into(), comments: notes.comments.into() };
        (Self { text, literals: notes.literals, blocks }, errors)
    }

    /// Replaces a literal. A reference that stands for a literal of another file is left alone.
    fn set(&self, node: &Node, value: &Literal) -> Option<TextEdit> {
        let written = &self.text.source[node.span];
        let is_literal = written.starts_with(|c: char| c == '"' || c.is_ascii_digit())
            || matches!(written, "true" | "false");
        is_literal.then(|| TextEdit::replace(node.span, literal(value)))
    }

    /// Inserts an attribute below the existing attribute whose name starts most like the new name.
    fn insert(&self, parent: &Node, keys: &[String], value: &Literal) -> Option<TextEdit> {
        let [key] = keys else { return None };
        let shared_start =
            |entry: &&Entry| entry.key.bytes().zip(key.bytes()).take_while(|(a, b)| a == b).count();
        let after = parent.entries().iter().max_by_key(shared_start)?;
        let end = Some(align::end_of_entry(&self.text.source, &self.text.comments, after.span.end))
            .filter(|&end| end < parent.span.end)?;
        Some(TextEdit::insert(end, self.next_entry(after, key, value)?))
    }
}
