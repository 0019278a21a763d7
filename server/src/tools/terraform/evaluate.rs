//! Terms to values, through the module's locals and variables.

use std::rc::Rc;

use super::definitions::Definitions;
use super::file_set::Search;
use super::module::Siblings;
use super::module_file::FilePiece;
use crate::limits;
use crate::model::{Computed, Entry, Map, Node, Number, Presence, Str, Value};
use crate::syntax::hcl::{Flow, Term, TermKind, Word};
use crate::text::{Decoded, Span, json_strings};

pub struct ModuleEvaluator<'a> {
    pub source: &'a Rc<str>,
    pub own: &'a Definitions,
    pub siblings: &'a Siblings,
    pub steps_left: usize,
    pub depth: usize,
    pub was_cut_short: bool,
}

/// Where a term stands. One from another file is shown at the reference that led to it.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Here,
    Elsewhere { text: &'a str, shown_at: Span },
}

impl Home<'_> {
    fn span(self, span: Span) -> Span {
        match self {
            Self::Here => span,
            Self::Elsewhere { shown_at, .. } => shown_at,
        }
    }
}

/// `text`, which stands at `span` in quotes and with its shortest escapes.
fn with_escapes(text: &str, span: Span) -> Str {
    let mut at = span.start + 1;
    let mut decoded = Decoded::starting_at(at);
    for c in text.chars() {
        let end = at + json_strings::escape(c.encode_utf8(&mut [0; 4])).len();
        decoded.push_char(c, Span::new(at, end));
        at = end;
    }
    Str::decoded(decoded, span)
}

impl<'a> ModuleEvaluator<'a> {
    /// Runs `work` one level down. `None` past the limits, which a cycle of locals reaches.
    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::NESTING || self.steps_left == 0 {
            self.was_cut_short = true;
            return None;
        }
        self.steps_left -= 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    pub fn value(&mut self, term: &'a Term, home: Home<'a>) -> Node {
        self.step(|this| this.known(term, home)).unwrap_or(Node::new(home.span(term.span), Value::Unknown))
    }

    fn known(&mut self, term: &'a Term, home: Home<'a>) -> Node {
        let span = home.span(term.span);
        let value = match &term.kind {
            TermKind::Null => Value::Null,
            TermKind::Bool(flag) => Value::Bool(*flag),
            TermKind::Number(number) => Value::Number(Number::decimal(number)),
            TermKind::Text(text) => Value::Str(self.string(text, span)),
            TermKind::List(items) => Value::List(items.iter().map(|item| self.value(item, home)).collect()),
            TermKind::Choice { arms, .. } => Value::Either(
                arms.iter().flat_map(|arm| self.value(arm, home).alternatives().to_vec()).collect(),
            ),
            TermKind::Object { fields, open } => {
                let entries = fields.iter().map(|field| Entry {
                    key: self.string(&field.key.text, home.span(field.key.span)),
                    value: self.value(&field.value, home),
                    span: home.span(field.span),
                    presence: Presence::Certain,
                });
                Value::Map(Rc::new(Map { entries: entries.collect(), open: *open }))
            }
            _ if self.is_nullable_attribute(term) => self.computed_or_null(term, home),
            TermKind::Reference(path) => return self.reference(term, path, home),
            // As in `try(a, null)`.
            TermKind::Derived { parts, flow: Flow::Whole, is_never_null: false, .. }
                if parts.iter().any(|part| matches!(part.kind, TermKind::Null)) =>
            {
                self.computed_or_null(term, home)
            }
            TermKind::Derived { is_never_null, .. } => self.computed(term, home, *is_never_null),
        };
        Node::new(span, value)
    }

    fn computed_or_null(&self, term: &'a Term, home: Home<'a>) -> Value {
        let span = home.span(term.span);
        Value::Either(
            [Node::new(span, self.computed(term, home, false)), Node::new(span, Value::Null)].into(),
        )
    }

    fn may_be_left_null(&self, attribute: &str) -> bool {
        let mut others = self.siblings.pieces("variable", Search::Names(attribute));
        self.own.nullable_attributes.contains(attribute)
            || others.any(|piece| {
                piece.text().contains("null") && piece.definitions().nullable_attributes.contains(attribute)
            })
    }

    /// `var.user.password` or `each.value.password`, where some variable may leave a `password` null.
    fn is_nullable_attribute(&self, term: &Term) -> bool {
        let mut reads_one = false;
        if matches!(term.kind, TermKind::Reference(_) | TermKind::Derived { is_never_null: false, .. }) {
            term.visit(&mut |inner| {
                let TermKind::Reference(path) = &inner.kind else { return };
                let [root, _, .., last] = &path[..] else { return };
                reads_one |= matches!(&*root.text, "var" | "each") && self.may_be_left_null(&last.text);
            });
        }
        reads_one
    }

    pub fn string(&self, text: &str, span: Span) -> Str {
        let unquoted = self.source[span].strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if unquoted.unwrap_or(&self.source[span]) == text {
            Str::verbatim(text, span.start + usize::from(unquoted.is_some()), span)
        } else if self.source[span] == json_strings::quote(text) {
            with_escapes(text, span)
        } else {
            Str::standing_at(text, span)
        }
    }

    fn computed(&self, term: &'a Term, home: Home<'a>, is_never_null: bool) -> Value {
        let written = match home {
            Home::Here => (self.source.clone(), term.span),
            Home::Elsewhere { text, .. } => (text[term.span].into(), Span::new(0, term.span.len())),
        };
        Value::Computed(Rc::new(Computed { written, is_never_null, ending: None }))
    }

    /// The one definition that `find` picks from the module's files, and where it stands.
    fn definition<T>(
        &self,
        home: Home<'a>,
        at: Span,
        pieces: impl Iterator<Item = FilePiece<'a>>,
        find: impl Fn(&'a Definitions) -> Option<T>,
    ) -> Option<(T, Home<'a>)> {
        let elsewhere = pieces.filter_map(|piece| {
            Some((
                find(piece.definitions())?,
                Home::Elsewhere { text: &piece.file.text, shown_at: home.span(at) },
            ))
        });
        let mut all = find(self.own).map(|found| (found, Home::Here)).into_iter().chain(elsewhere);
        let first = all.next()?;
        all.next().is_none().then_some(first)
    }

    /// The term that `local.a.b` stands for, and whether the path goes on into a part of it.
    pub fn local(&self, path: &[Word], home: Home<'a>, at: Span) -> Option<(&'a Term, Home<'a>, bool)> {
        let [root, name, fields @ ..] = path else { return None };
        if root.text != "local" {
            return None;
        }
        let pieces = self.siblings.pieces("locals", Search::Names(&name.text));
        let (mut term, home) =
            self.definition(home, at, pieces, |definitions| definitions.locals.get(&name.text))?;
        for field in fields {
            match term.field(&field.text) {
                Some(inner) => term = inner,
                None => return Some((term, home, true)),
            }
        }
        Some((term, home, false))
    }

    fn reference(&mut self, term: &'a Term, path: &'a [Word], home: Home<'a>) -> Node {
        let span = home.span(term.span);
        if let Some((local, home, false)) = self.local(path, home, term.span) {
            return self.value(local, home);
        }
        let variable = match path {
            [root, name] if root.text == "var" => {
                let pieces = self
                    .siblings
                    .pieces("variable", Search::Names(&name.text))
                    .filter(|piece| piece.may_declare("variable", &[&name.text]));
                self.definition(home, term.span, pieces, |definitions| definitions.variables.get(&name.text))
            }
            _ => None,
        };
        let is_generated =
            |root: &Word| root.text.starts_with("random_") || (root.text == "ephemeral" && path.len() > 3);
        let is_never_null = variable.map_or(is_generated(&path[0]), |(variable, _)| !variable.is_nullable);
        let given = Node::new(span, self.computed(term, home, is_never_null));
        // A default is only one of the values that a variable may have.
        match variable.and_then(|(variable, home)| Some((variable.default.as_ref()?, home))) {
            Some((default, home)) => {
                Node::new(span, Value::Either([given, self.value(default, home)].into()))
            }
            None => given,
        }
    }
}
