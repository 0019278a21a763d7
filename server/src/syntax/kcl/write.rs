//! Spells edits in KCL, and finishes half-typed KCL so that it can be completed.

use std::collections::HashMap;

use super::tokens::{Token, TokenKind, is_in_word, is_raw, quote_of};
use crate::model::{Edit, Literal, Str};
use crate::syntax::layout::{self, Layout};
use crate::syntax::{Commented, CursorFill, Keywords, Syntax};
use crate::text::{Span, TextEdit, json_strings, line_end, line_start, starts_line, touching};

/// One program, as far as edits need it.
pub struct Kcl {
    text: Commented,
    /// The strings and numbers are in the order of the text.
    literals: Vec<Span>,
    /// Each map's span leads to the place where it can get another entry.
    pub(super) anchors: HashMap<Span, Anchor>,
    /// These entries stand under an `if`, which cannot be left empty.
    pub(super) guarded: Vec<Span>,
    /// These constants are read more than once, so an edit of one would change several objects.
    pub(super) shared: Vec<Span>,
}

#[derive(Clone)]
pub(super) struct Anchor {
    /// The new entry follows this one, or else the brace at `opener`.
    pub after: Option<Span>,
    pub opener: usize,
    /// A map that a dotted key implies gets its entries under these first keys.
    pub keys: Vec<String>,
}

impl Syntax for Kcl {
    fn text(&self) -> &Commented {
        &self.text
    }

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>> {
        let edits = match edit {
            Edit::Set { node, value } => match (node.as_str(), value) {
                (Some(old), Literal::Str(new)) => vec![self.splice(old, &TextEdit::between(old, new))?],
                _ => vec![TextEdit::replace(node.span, literal(value)?)],
            },
            Edit::Rename { entry, key } => {
                vec![self.splice(&entry.key, &TextEdit::between(&entry.key, key))?]
            }
            Edit::Remove { entry, .. } if !entry.span.is_empty() && !self.guarded.contains(&entry.span) => {
                layout::remove_item(&self.text, entry.span, None)?
            }
            Edit::Insert { parent, keys, value } => {
                vec![self.insert(self.anchors.get(&parent.span)?, keys, value)?]
            }
            _ => return None,
        };
        let is_shared = |edit: &TextEdit| self.shared.iter().any(|constant| constant.covers(edit.span));
        (!edits.iter().any(is_shared)).then_some(edits)
    }

    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit> {
        let (written, whole) =
            (self.text.source.get(text.span.start..text.span.end)?, change.applied_to(text));
        let span = text.offsets.to_source(change.span);
        match quote_of(written) {
            _ if whole.contains("${") => None,
            Some(quote) if !change.text.contains(['\\', '\n']) && !change.text.contains(&quote[..1]) => {
                Some(TextEdit::replace(span, &*change.text))
            }
            Some("\"") if !is_raw(written) => {
                Some(TextEdit::replace(span, json_strings::escape(&change.text)))
            }
            Some(_) => Some(TextEdit::replace(text.span, json_strings::quote(&whole))),
            None if written != &**text => None,
            None if is_name(&whole) => Some(TextEdit::replace(span, &*change.text)),
            // A step of a dotted key cannot have quotes.
            None if self.text.source[..text.span.start].ends_with('.') => None,
            None => Some(TextEdit::replace(text.span, json_strings::quote(&whole))),
        }
    }

    fn literals(&self) -> Vec<Span> {
        self.literals.clone()
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some("#")
    }

    fn comment_anchor(&self, offset: usize) -> usize {
        let mut anchor = touching(&self.literals, offset).next().map_or(offset, |literal| literal.start);
        // A comment cannot follow a line that a backslash continues.
        while let Some(above) =
            self.text.source[..line_start(&self.text.source, anchor)].trim_end().strip_suffix('\\')
        {
            anchor = above.len();
        }
        anchor
    }

    fn fills(&self, cursor: usize, _: &dyn Keywords) -> Vec<CursorFill> {
        let source = &*self.text.source;
        let here = CursorFill { at: cursor, ..CursorFill::default() };
        let as_key = |fill: CursorFill| CursorFill {
            scaffold: " = \"\"".to_owned(),
            around_value: Some((" = \"".to_owned(), "\"".to_owned())),
            ..fill
        };
        if let Some(literal) = touching(&self.literals, cursor).find(|literal| literal.start < cursor) {
            let rest = &source[literal.start..literal.end];
            let open = quote_of(rest).filter(|quote| rest.len() < 2 || !rest.ends_with(quote));
            let fill = match open {
                Some(quote) => CursorFill { closing: quote.to_owned(), ..here },
                None => CursorFill { at: literal.end, ..here },
            };
            return vec![fill.clone(), as_key(fill)];
        }
        let word_end = source.len() - source[cursor..].trim_start_matches(is_in_word).len();
        let word = CursorFill { filler: "x", at: word_end, ..here.clone() };
        let before =
            source[..cursor].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "./-".contains(c));
        let quoted = CursorFill {
            lead: "\"".to_owned(),
            unquoted: cursor - before.len(),
            closing: "\"".to_owned(),
            ..here
        };
        if before.trim_end_matches(' ').ends_with(['=', ':']) {
            Vec::from_iter((quoted.unquoted == 0).then_some(quoted))
        } else {
            vec![word.clone(), as_key(word), as_key(quoted)]
        }
    }
}

impl Kcl {
    pub(super) fn new(text: Commented, tokens: &[Token]) -> Self {
        // A string that is not closed counts as a sign.
        let is_literal = |token: &&Token| token.kind == TokenKind::Number || quote_of(token.text).is_some();
        let literals = tokens.iter().filter(is_literal).map(|token| token.span).collect();
        Self { text, literals, anchors: HashMap::new(), guarded: Vec::new(), shared: Vec::new() }
    }

    /// Lets a map that is made from the one at `written` get its new entries there.
    pub(super) fn share_anchor(&mut self, written: Span, made: Span) {
        self.anchors.extend(self.anchors.get(&written).cloned().map(|anchor| (made, anchor)));
    }

    fn insert(&self, anchor: &Anchor, keys: &[String], value: &Literal) -> Option<TextEdit> {
        let source = &*self.text.source;
        let keys = [&anchor.keys[..], keys].concat();
        let (last, outer) = keys.split_last().filter(|(_, outer)| outer.iter().all(|key| is_name(key)))?;
        let (path, value) = (outer.join("."), literal(value)?);
        let entry = match (outer, is_name(last)) {
            ([], true) => format!("{last} = {value}"),
            ([], false) => format!("{} = {value}", json_strings::quote(last)),
            (_, true) => format!("{path}.{last} = {value}"),
            (_, false) => format!("{path}: {{{} = {value}}}", json_strings::quote(last)),
        };
        let Some(after) = anchor.after else { return Some(TextEdit::insert(anchor.opener + 1, entry)) };
        let end = line_end(source, after.end);
        let rest = source[after.end..end].trim_start_matches([',', ' ', '\t']);
        Some(if starts_line(source, after.start) && (rest.is_empty() || rest.starts_with('#')) {
            TextEdit::insert(end, [Layout::like_line(source, after.start).newline(), &entry].concat())
        } else {
            TextEdit::insert(after.end, format!(", {entry}"))
        })
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn literal(value: &Literal) -> Option<String> {
    Some(match value {
        Literal::Str(text) if text.contains("${") => return None,
        Literal::Str(text) => json_strings::quote(text),
        Literal::Number(number) => number.to_string(),
        Literal::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
    })
}
