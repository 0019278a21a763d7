//! Spelling edits in HCL.

use super::uses::Uses;
use super::{Hcl, align, read};
use crate::model::{Edit, Entry, Literal, Node, Str};
use crate::readers::layout::{self, Layout};
use crate::readers::{Document, Mend, Syntax, syntax_tree};
use crate::runtime::json_strings;
use crate::text::{Span, TextEdit, line_end, line_start, starts_line};

fn escape(text: &str) -> String {
    json_strings::escape(text).replace("${", "$${").replace("%{", "%%{")
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Str(text) => format!("\"{}\"", escape(text)),
        Literal::Number(number) => number.to_string(),
    }
}

impl Syntax for Hcl {
    fn reread(&self, source: &str) -> Document {
        read(source, &self.siblings, Some(self))
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        if (Uses { source: &self.source, blocks: &self.blocks, siblings: &self.siblings })
            .is_disturbed_by(edit)
        {
            return None;
        }
        Some(match edit {
            Edit::Set { node, value } => vec![self.set(node, value)?],
            Edit::Rename { entry, key } => {
                vec![self.splice(document, &entry.key, &TextEdit::replace(Span::of(&entry.key), key))?]
            }
            Edit::Remove { entry, .. } => vec![layout::remove_lines(document, entry.span)?],
            Edit::Insert { parent, keys, value } => vec![self.insert(document, parent, keys, value)?],
            Edit::Conceal(_) => Vec::new(),
            Edit::Text(edit) => vec![edit.clone()],
        })
    }

    fn keep_layout(&self, edits: Vec<TextEdit>) -> Vec<TextEdit> {
        match &self.tree {
            Some(tree) => align::keep_aligned(&self.source, tree, edits),
            None => edits,
        }
    }

    fn splice(&self, _: &Document, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let is_written_out = self.source[text.span].trim_matches('"') == &**text;
        is_written_out.then(|| TextEdit::replace(text.offsets.to_source(change.span), escape(&change.text)))
    }

    fn next_entry(&self, after: &Entry, key: &str, value: &Literal) -> Option<String> {
        let is_alone = starts_line(&self.source, after.span.start);
        is_alone.then(|| {
            format!(
                "{}{key} = {}",
                Layout::like_line(&self.source, after.span.start).newline(),
                literal(value)
            )
        })
    }

    fn comment_marker(&self, _: &Document) -> Option<&'static str> {
        Some("#")
    }

    fn comment_anchor(&self, _: &Document, offset: usize) -> usize {
        let around = self.tree.iter().flat_map(|tree| syntax_tree::around(tree, Span::at(offset)));
        around
            .filter(|node| node.kind() == "heredoc_template")
            .last()
            .map_or(offset, |node| node.start_byte())
    }

    fn mends(&self, _: &Document, cursor: usize) -> Vec<Mend> {
        let line = Span::new(line_start(&self.source, cursor), line_end(&self.source, cursor));
        let is_bare_word = self.source[line].trim().chars().all(|c| c.is_alphanumeric() || c == '_');
        let mend = |closing: &str| Mend {
            at: line.trimmed(&self.source).end.max(cursor),
            closing: closing.to_owned(),
            ..Mend::default()
        };
        match self.source[line].matches('"').count() % 2 {
            _ if is_bare_word => vec![Mend { filler: "x", scaffold: "null".to_owned(), ..mend(" = ") }],
            0 if self.source[line].trim_end().ends_with('=') => {
                vec![Mend { lead: "\"".to_owned(), ..mend("\"") }]
            }
            0 => vec![Mend { at: cursor, ..Mend::default() }],
            _ => vec![mend("\"")],
        }
    }
}

impl Hcl {
    /// Only a literal is replaced, and not a reference that stands for one in another file.
    fn set(&self, node: &Node, value: &Literal) -> Option<TextEdit> {
        let is_literal = self.source[node.span].starts_with(|c: char| c == '"' || c.is_ascii_digit());
        is_literal.then(|| TextEdit::replace(node.span, literal(value)))
    }

    /// Below the attribute whose name is most like it.
    fn insert(
        &self,
        document: &Document,
        parent: &Node,
        keys: &[String],
        value: &Literal,
    ) -> Option<TextEdit> {
        let [key] = keys else { return None };
        let shared_start =
            |entry: &&Entry| entry.key.bytes().zip(key.bytes()).take_while(|(a, b)| a == b).count();
        let after = parent.entries().iter().max_by_key(shared_start)?;
        let end = Some(align::end_of_entry(&self.source, &document.comments, after.span.end))
            .filter(|&end| end < parent.span.end)?;
        Some(TextEdit::insert(end, self.next_entry(after, key, value)?))
    }
}
