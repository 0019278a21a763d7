//! Spelling edits in a program.

use super::expr::{Form, MapLiteral, Style};
use super::grammar::Convention;
use super::lower::Lower;
use super::strings::{self, Quoting};
use super::{Program, read_after};
use crate::model::{Edit, Entry, Literal, Node, Str, Value};
use crate::readers::{Document, Exposure, Mend, Syntax, layout, syntax_tree};
use crate::text::{Span, TextEdit, camel_case, line_start};

impl Syntax for Program {
    fn reread(&self, source: &str) -> Document {
        read_after(self.grammar, source, Some(self), false)
    }

    fn next_version(&self, source: &str) -> Document {
        read_after(self.grammar, source, Some(self), true)
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        let edits = match edit {
            Edit::Set { node, value } => self.set(document, node, value).map(|edit| vec![edit]),
            Edit::Rename { entry, key } => self.rename(document, entry, key).map(|edit| vec![edit]),
            Edit::Remove { entry, .. } => self.remove(document, entry),
            Edit::Insert { parent, keys, value } => self.insert(document, parent, keys, value),
            Edit::Conceal(entry) => Some(self.conceal(entry).into_iter().collect()),
            Edit::Text(edit) => return Some(vec![edit.clone()]),
        }?;
        (!edits.iter().any(|edit| self.has_narrow_type(edit.span) || self.expects_error(edit.span)))
            .then_some(edits)
    }

    fn splice(&self, _: &Document, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let span = text.offsets.to_source(change.span);
        let (literal, quoting) = self.string_around(span)?;
        // A constant that is only a part of this string may be a part of others.
        if !text.span.covers(literal) && self.is_shared(literal) {
            return None;
        }
        let is_serialized = self.lowered_at(text.span).any(|form| matches!(form, Form::Json(_)));
        let new = if is_serialized {
            serde_json::from_str(&format!("\"{}\"", change.text)).ok()?
        } else {
            change.text.clone()
        };
        match quoting.encode(&new, &self.source, literal, span.start) {
            Some(written) => Some(TextEdit::replace(span, written)),
            None => (literal == text.span)
                .then(|| TextEdit::replace(literal, strings::literal(&change.applied_to(text), '"'))),
        }
    }

    fn exposure(&self, document: &Document, span: Span) -> Exposure {
        self.exposure_at(document, span)
    }

    fn comment_marker(&self, _: &Document) -> Option<&'static str> {
        Some(self.grammar.comment_marker())
    }

    fn comment_anchor(&self, _: &Document, offset: usize) -> usize {
        let mut anchor = self.string_around(Span::at(offset)).map_or(offset, |(literal, _)| literal.start);
        // Nor can a comment follow a line that a backslash continues.
        while let Some(above) =
            self.source[..line_start(&self.source, anchor)].trim_end_matches(['\n', '\r']).strip_suffix('\\')
        {
            anchor = above.len();
        }
        anchor
    }

    fn mends(&self, _: &Document, cursor: usize) -> Vec<Mend> {
        self.mends_at(cursor)
    }
}

impl Program {
    pub(super) fn around(&self, span: Span) -> impl Iterator<Item = tree_sitter::Node<'_>> {
        self.tree.iter().flat_map(move |tree| syntax_tree::around(tree, span))
    }

    /// The literal whose contents hold `span`.
    fn string_around(&self, span: Span) -> Option<(Span, Quoting)> {
        self.around(span).take(4).find_map(|node| {
            let literal = syntax_tree::span(node);
            let quoting = self.grammar.quoting(node, self.source.get(node.byte_range())?)?;
            (literal.start + quoting.open <= span.start && span.end + quoting.close <= literal.end)
                .then_some((literal, quoting))
        })
    }

    /// What the nodes that cover exactly `span` lower to, with offsets into the source.
    pub(super) fn lowered_at(&self, span: Span) -> impl Iterator<Item = Form> {
        let exact = self.around(span).take_while(move |node| syntax_tree::span(*node) == span);
        exact.map(|node| Lower::new(self.grammar, &self.source, 0).expr(node).form)
    }

    pub(super) fn is_shared(&self, span: Span) -> bool {
        self.shared.iter().any(|shared| shared.covers(span))
    }

    pub(super) fn preferred_quote(&self) -> char {
        let counts = ['\'', '"'].map(|quote| self.source.matches(quote).count());
        if counts[0] > counts[1] { '\'' } else { '"' }
    }

    pub(super) fn literal(&self, value: &Literal) -> String {
        match value {
            Literal::Str(text) => strings::literal(text, self.preferred_quote()),
            Literal::Number(number) => number.to_string(),
        }
    }

    fn set(&self, document: &Document, node: &Node, value: &Literal) -> Option<TextEdit> {
        if self.pinned.contains(&node.span) {
            return None;
        }
        if let (Some(old), Literal::Str(new)) = (node.as_str(), value) {
            return self.splice(document, old, &TextEdit::between(old, new));
        }
        if self
            .lowered_at(node.span)
            .any(|form| matches!(form, Form::Name | Form::Member(..) | Form::Index(..)))
        {
            let is_boolean = match (&node.value, value) {
                (Value::Bool(_), Literal::Str(_)) => true,
                (Value::Number(number), Literal::Str(_)) if number.parse::<i64>().is_ok() => false,
                _ => return None,
            };
            return Some(TextEdit::replace(
                node.span,
                self.grammar.stringified(&self.source[node.span], is_boolean)?,
            ));
        }
        // Go's `pulumi.Bool(true)` needs another wrapper too.
        let (open, close) = match (self.source[node.span].split_once('('), value) {
            (Some((wrapper, _)), Literal::Number(_)) => (format!("{wrapper}("), ")"),
            (Some(_), Literal::Str(_)) => self.grammar.string_wrapper(&self.source[..node.span.start]),
            (None, _) => Default::default(),
        };
        let has_comment = document.comments.iter().any(|comment| comment.overlaps(node.span));
        (!has_comment).then(|| TextEdit::replace(node.span, format!("{open}{}{close}", self.literal(value))))
    }

    fn rename(&self, document: &Document, entry: &Entry, key: &str) -> Option<TextEdit> {
        if self.pinned.contains(&entry.key.span) {
            return None;
        }
        let written = &self.source[entry.key.span];
        let word = written.trim_matches(['"', '\'']);
        if camel_case(word) != *entry.key || (word == &*entry.key && word != written) {
            return self.splice(document, &entry.key, &TextEdit::between(&entry.key, key));
        }
        // A field's name keeps its case. A shorthand is the value too.
        let name = written.replace(word, &self.grammar.name_case()(key));
        Some(TextEdit::replace(
            entry.key.span,
            if entry.span == entry.key.span { format!("{name}: {written}") } else { name },
        ))
    }

    /// The SDKs mark these attributes as secrets themselves, so this only makes it plain for a literal.
    fn conceal(&self, entry: &Entry) -> Option<TextEdit> {
        let literal = entry.value.as_str().filter(|text| entry.span.covers(text.span))?.span;
        let after_key = self.source[Span::new(entry.key.span.end, entry.span.end)]
            .trim_start_matches([':', '=', '(', ' ']);
        let is_wrapped = !after_key.starts_with(&self.source[literal]);
        let span =
            if is_wrapped { Span::new(entry.span.end - after_key.len(), entry.span.end) } else { literal };
        let is_secret = self.source[Span::new(span.start, literal.start)].contains("ecret");
        let can_wrap =
            !is_secret && (!is_wrapped || self.grammar.calling_convention() == Convention::Variadic);
        self.grammar
            .secret(&self.source[span], &self.imports)
            .filter(|_| can_wrap)
            .map(|secret| TextEdit::replace(span, secret))
    }

    /// The map literal that has `entry` as one of its own items, and the item's index.
    fn holder(&self, entry: Span) -> Option<(MapLiteral, usize)> {
        self.around(entry).filter(|node| syntax_tree::span(*node) != entry).take(24).find_map(|node| {
            let Form::Map(map) = Lower::new(self.grammar, &self.source, 0).expr(node).form else {
                return None;
            };
            let index = map.items.iter().position(|item| item.span() == entry)?;
            Some((*map, index))
        })
    }

    fn remove(&self, document: &Document, entry: &Entry) -> Option<Vec<TextEdit>> {
        if entry.span.is_empty()
            || self.is_shared(entry.span)
            || self.grammar.loses_last_use(&self.source, entry.span)
        {
            return None;
        }
        match self.holder(entry.span) {
            Some((map, _)) if map.brackets.is_none() => None,
            Some((map, _)) if map.style == Style::Builder => {
                Some(vec![layout::remove_lines(document, entry.span).unwrap_or(TextEdit::delete(entry.span))])
            }
            Some((map, index)) => layout::remove_item(
                document,
                entry.span,
                index.checked_sub(1).map(|index| map.items[index].span()),
            ),
            None => self.remove_statement(document, entry.span),
        }
    }

    /// `map[key] = value` goes only if it has neighbours, since a body may not be left empty.
    fn remove_statement(&self, document: &Document, span: Span) -> Option<Vec<TextEdit>> {
        let statement = self.around(span).take(2).find(|node| node.kind().ends_with("statement"))?;
        let body = statement
            .parent()
            .filter(|parent| !parent.kind().ends_with("statement") || parent.kind() == "global_statement")?;
        let has_neighbours = syntax_tree::children(body).len() > 1 || body.kind() == "global_statement";
        Some(vec![layout::remove_lines(document, syntax_tree::span(statement)).filter(|_| has_neighbours)?])
    }
}
