//! Spells edits of values as edits of a program's text.

use super::expr::MapLiteral;
use super::lower::Lower;
use super::strings::{self, Quoting};
use super::{ExprKind, MapStyle, Program};
use crate::model::{Edit, Entry, Literal, Node, Str, Value};
use crate::syntax::{Commented, CursorFill, Keywords, Syntax, layout, syntax_tree};
use crate::text::{Span, TextEdit, camel_case, line_start};

impl Syntax for Program {
    fn text(&self) -> &Commented {
        &self.text
    }

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>> {
        let edits = match edit {
            Edit::Set { node, value } => vec![self.set(node, value)?],
            Edit::Rename { entry, key } => vec![self.rename(entry, key)?],
            Edit::Remove { entry, .. } => self.remove(entry)?,
            // These edits need the types and functions of a library.
            Edit::Insert { .. } | Edit::Conceal(_) | Edit::Alias { .. } => return None,
            Edit::Replace { .. } | Edit::Append { .. } => return None,
            Edit::Text(edit) | Edit::Compute { text: edit, .. } => return Some(vec![edit.clone()]),
        };
        self.still_compiles_after(&edits).then_some(edits)
    }

    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        if !text.offsets.is_one_piece(change.span, text.span) {
            return None;
        }
        let span = text.offsets.to_source(change.span);
        let (literal, quoting) = self.string_around(span)?;
        // A constant that is only a part of this string may be a part of other strings too.
        if !text.span.covers(literal) && self.is_shared(literal) {
            return None;
        }
        let overlaps_hole = |kind| matches!(kind, ExprKind::Text(_, holes) if holes.iter().any(|(hole, _)| hole.overlaps(span)));
        if self.lowered_at(literal).any(overlaps_hole) {
            return None;
        }
        let is_serialized = self.lowered_at(text.span).any(|kind| matches!(kind, ExprKind::Json(_)));
        let new = if is_serialized {
            serde_json::from_str(&format!("\"{}\"", change.text)).ok()?
        } else {
            change.text.clone()
        };
        match quoting.encode(&new, &self.text.source, literal, span.start) {
            Some(written) => Some(TextEdit::replace(span, written)),
            None => (literal == text.span)
                .then(|| TextEdit::replace(literal, strings::literal(&change.applied_to(text), '"'))),
        }
    }

    fn literals(&self) -> Vec<Span> {
        syntax_tree::literals(self.tree.as_ref(), &self.text.source)
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some(self.grammar.comment_marker())
    }

    fn comment_anchor(&self, offset: usize) -> usize {
        let mut anchor = self.string_around(Span::at(offset)).map_or(offset, |(literal, _)| literal.start);
        // A comment cannot follow a line that a backslash continues.
        while let Some(above) = self.text.source[..line_start(&self.text.source, anchor)]
            .trim_end_matches(['\n', '\r'])
            .strip_suffix('\\')
        {
            anchor = above.len();
        }
        anchor
    }

    fn fills(&self, cursor: usize, keywords: &dyn Keywords) -> Vec<CursorFill> {
        self.fills_at(cursor, keywords)
    }
}

impl Program {
    /// Tells whether the program still compiles after the edits, as far as its written types and its pragmas show.
    pub fn still_compiles_after(&self, edits: &[TextEdit]) -> bool {
        !edits.iter().any(|edit| self.has_narrow_type(edit.span) || self.expects_error(edit.span))
    }

    pub fn around(&self, span: Span) -> impl Iterator<Item = tree_sitter::Node<'_>> {
        self.tree
            .iter()
            .filter(move |_| !span.is_in_another_file())
            .flat_map(move |tree| syntax_tree::around(tree, span))
    }

    /// Returns the literal whose contents hold `span`.
    fn string_around(&self, span: Span) -> Option<(Span, Quoting)> {
        self.around(span).take(4).find_map(|node| {
            let literal = syntax_tree::span(node);
            let quoting = self.grammar.quoting(node, self.text.source.get(node.byte_range())?)?;
            (literal.start + quoting.open <= span.start && span.end + quoting.close <= literal.end)
                .then_some((literal, quoting))
        })
    }

    /// Lowers the nodes that cover exactly `span`. The results' spans count from the start of the file.
    pub fn lowered_at(&self, span: Span) -> impl Iterator<Item = ExprKind> {
        let exact = self.around(span).take_while(move |node| syntax_tree::span(*node) == span);
        exact.map(|node| Lower::new(self.grammar, self.idioms, &self.text.source, 0).expr(node).kind)
    }

    /// Returns the brackets of the call at `call`, and its arguments.
    pub fn arguments_of(&self, call: Span) -> Option<(Span, Vec<Span>)> {
        let list = self.around(call).take(2).find_map(|node| node.child_by_field_name("arguments"))?;
        Some((
            syntax_tree::span(list),
            syntax_tree::children(list).into_iter().map(syntax_tree::span).collect(),
        ))
    }

    pub fn is_shared(&self, span: Span) -> bool {
        self.fix_limits.shared.covers(span)
    }

    pub fn preferred_quote(&self) -> char {
        *self.preferred_quote.get_or_init(|| {
            let counts = ['\'', '"'].map(|quote| self.text.source.matches(quote).count());
            if counts[0] > counts[1] { '\'' } else { '"' }
        })
    }

    pub fn literal(&self, value: &Literal) -> String {
        match value {
            Literal::Str(text) => strings::literal(text, self.preferred_quote()),
            Literal::Number(number) => number.to_string(),
            Literal::Bool(flag) => self.grammar.boolean(*flag).to_owned(),
        }
    }

    fn set(&self, node: &Node, value: &Literal) -> Option<TextEdit> {
        if self.fix_limits.pinned.contains(&node.span) {
            return None;
        }
        if let (Some(old), Literal::Str(new)) = (node.as_str(), value) {
            return self.splice(old, &TextEdit::between(old, new));
        }
        if self
            .lowered_at(node.span)
            .any(|kind| matches!(kind, ExprKind::Name | ExprKind::Member(..) | ExprKind::Index(..)))
        {
            let is_boolean = match (&node.value, value) {
                (Value::Bool(_), Literal::Str(_)) => true,
                (Value::Number(number), Literal::Str(_)) if number.parse::<i64>().is_ok() => false,
                _ => return None,
            };
            return Some(TextEdit::replace(
                node.span,
                self.grammar.stringified(&self.text.source[node.span], is_boolean)?,
            ));
        }
        if self.lowered_at(node.span).any(|kind| matches!(kind, ExprKind::Wrapped(_) | ExprKind::Call(..))) {
            return None;
        }
        // A wrapped literal, such as Go's `Bool(true)`, needs another wrapper too.
        let (open, close) = match (self.text.source[node.span].split_once('('), value) {
            (Some((wrapper, _)), Literal::Number(_) | Literal::Bool(_)) => (format!("{wrapper}("), ")"),
            (Some(_), Literal::Str(_)) => self.grammar.string_wrapper(&self.text.source[..node.span.start]),
            (None, _) => Default::default(),
        };
        let has_comment = self.text.comments.iter().any(|comment| comment.overlaps(node.span));
        (!has_comment).then(|| TextEdit::replace(node.span, format!("{open}{}{close}", self.literal(value))))
    }

    fn rename(&self, entry: &Entry, key: &str) -> Option<TextEdit> {
        if self.fix_limits.pinned.contains(&entry.key.span) {
            return None;
        }
        let written = &self.text.source[entry.key.span];
        let word = written.trim_matches(['"', '\'']);
        if camel_case(word) != *entry.key || (word == &*entry.key && word != written) {
            return self.splice(&entry.key, &TextEdit::between(&entry.key, key));
        }
        // A field's name keeps its case. In a shorthand entry, the old name is also the value, and must stay as that.
        let name = written.replace(word, &self.grammar.name_case()(key));
        Some(TextEdit::replace(
            entry.key.span,
            if entry.span == entry.key.span { format!("{name}: {written}") } else { name },
        ))
    }

    /// Returns the map literal that has `entry` as one of its own items, and the item's index.
    fn holder(&self, entry: Span) -> Option<(MapLiteral, usize)> {
        self.around(entry).filter(|node| syntax_tree::span(*node) != entry).take(24).find_map(|node| {
            let ExprKind::Map(map) =
                Lower::new(self.grammar, self.idioms, &self.text.source, 0).expr(node).kind
            else {
                return None;
            };
            let index = map.items.iter().position(|item| item.span() == entry)?;
            Some((*map, index))
        })
    }

    fn remove(&self, entry: &Entry) -> Option<Vec<TextEdit>> {
        if entry.span.is_empty()
            || self.is_shared(entry.span)
            || self.grammar.loses_last_use(&self.text.source, entry.span)
        {
            return None;
        }
        match self.holder(entry.span) {
            Some((map, _)) if map.brackets.is_none() => None,
            Some((map, _)) if map.style == MapStyle::Builder => Some(vec![
                layout::remove_lines(&self.text, entry.span).unwrap_or(TextEdit::delete(entry.span)),
            ]),
            Some((map, index)) => layout::remove_item(
                &self.text,
                entry.span,
                index.checked_sub(1).map(|index| map.items[index].span()),
            ),
            None => self.remove_argument(entry.span).or_else(|| self.remove_statement(entry.span)),
        }
    }

    /// Removes a call that stands for an entry from the arguments of another call.
    fn remove_argument(&self, span: Span) -> Option<Vec<TextEdit>> {
        let argument = self
            .around(span)
            .next()
            .filter(|node| node.parent().is_some_and(|list| list.kind() == "argument_list"))?;
        self.lowered_at(span).find(|kind| matches!(kind, ExprKind::Call(..)))?;
        // `go vet` refuses an `append` of nothing.
        let call = argument.parent()?.parent()?;
        if let [list, _] = syntax_tree::children(argument.parent()?)[..]
            && self.text.source[syntax_tree::span(call)].starts_with("append(")
        {
            let (call, list) = (syntax_tree::span(call), syntax_tree::span(list));
            return Some(vec![
                TextEdit::delete(Span::new(call.start, list.start)),
                TextEdit::delete(Span::new(list.end, call.end)),
            ]);
        }
        layout::remove_item(&self.text, span, argument.prev_named_sibling().map(syntax_tree::span))
    }

    /// Removes `map[key] = value`, unless it is the only statement of a body, which may not be left empty.
    fn remove_statement(&self, span: Span) -> Option<Vec<TextEdit>> {
        let statement = self.around(span).take(2).find(|node| node.kind().ends_with("statement"))?;
        let body = statement
            .parent()
            .filter(|parent| !parent.kind().ends_with("statement") || parent.kind() == "global_statement")?;
        let has_siblings = syntax_tree::children(body).len() > 1 || body.kind() == "global_statement";
        if !has_siblings {
            return None;
        }
        Some(vec![layout::remove_lines(&self.text, syntax_tree::span(statement))?])
    }
}
