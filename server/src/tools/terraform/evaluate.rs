//! Evaluating terms to values, through the module's locals and variables.

use std::rc::Rc;

use super::definitions::Definitions;
use super::file_set::ChunkQuery;
use super::module::Siblings;
use super::module_file::FileChunk;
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

/// The file that a term is written in. A term from another file is shown at the reference that led to it.
#[derive(Clone, Copy)]
pub enum TermOrigin<'a> {
    OwnFile,
    OtherFile { text: &'a str, shown_at: Span },
}

impl TermOrigin<'_> {
    fn span(self, span: Span) -> Span {
        match self {
            Self::OwnFile => span,
            Self::OtherFile { shown_at, .. } => shown_at,
        }
    }
}

/// Returns `text` as a string that is written at `span`, in quotes and with its shortest escapes.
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
    /// Runs `work` one level down. Returns `None` past the limits, which a cycle of locals reaches.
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

    pub fn value(&mut self, term: &'a Term, origin: TermOrigin<'a>) -> Node {
        self.step(|this| this.known(term, origin))
            .unwrap_or(Node::new(origin.span(term.span), Value::Unknown))
    }

    fn known(&mut self, term: &'a Term, origin: TermOrigin<'a>) -> Node {
        let span = origin.span(term.span);
        let value = match &term.kind {
            TermKind::Null => Value::Null,
            TermKind::Bool(flag) => Value::Bool(*flag),
            TermKind::Number(number) => Value::Number(Number::decimal(number)),
            TermKind::Text(text) => Value::Str(self.string(text, span)),
            TermKind::List(items) => Value::List(items.iter().map(|item| self.value(item, origin)).collect()),
            TermKind::Choice { arms, .. } => Value::Either(
                arms.iter().flat_map(|arm| self.value(arm, origin).alternatives().to_vec()).collect(),
            ),
            TermKind::Object { fields, open } => {
                let entries = fields.iter().map(|field| Entry {
                    key: self.string(&field.key.text, origin.span(field.key.span)),
                    value: self.value(&field.value, origin),
                    span: origin.span(field.span),
                    presence: Presence::Certain,
                });
                Value::Map(Rc::new(Map { entries: entries.collect(), open: *open }))
            }
            _ if self.is_nullable_attribute(term) => self.computed_or_null(term, origin),
            TermKind::Reference(path) => return self.reference(term, path, origin),
            // An expression such as `try(a, null)` may give null.
            TermKind::Derived { parts, flow: Flow::Whole, is_never_null: false, .. }
                if parts.iter().any(|part| matches!(part.kind, TermKind::Null)) =>
            {
                self.computed_or_null(term, origin)
            }
            TermKind::Derived { is_never_null, .. } => self.computed(term, origin, *is_never_null),
        };
        Node::new(span, value)
    }

    fn computed_or_null(&self, term: &'a Term, origin: TermOrigin<'a>) -> Value {
        let span = origin.span(term.span);
        Value::Either(
            [Node::new(span, self.computed(term, origin, false)), Node::new(span, Value::Null)].into(),
        )
    }

    fn may_be_left_null(&self, attribute: &str) -> bool {
        let mut others = self.siblings.chunks("variable", ChunkQuery::Names(attribute));
        self.own.nullable_attributes.contains(attribute)
            || others.any(|chunk| {
                chunk.text().contains("null") && chunk.definitions().nullable_attributes.contains(attribute)
            })
    }

    /// Returns whether `term` reads an attribute that some variable may leave null, as `var.user.password` or
    /// `each.value.password` may.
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

    fn computed(&self, term: &'a Term, origin: TermOrigin<'a>, is_never_null: bool) -> Value {
        let written = match origin {
            TermOrigin::OwnFile => (self.source.clone(), term.span),
            TermOrigin::OtherFile { text, .. } => (text[term.span].into(), Span::new(0, term.span.len())),
        };
        Value::Computed(Rc::new(Computed {
            written,
            is_never_null,
            ending: None,
            formula: Default::default(),
        }))
    }

    /// Returns the definition that `find` picks from the module's files, and its file. Returns `None` unless there is
    /// exactly one.
    fn definition<T>(
        &self,
        origin: TermOrigin<'a>,
        at: Span,
        chunks: impl Iterator<Item = FileChunk<'a>>,
        find: impl Fn(&'a Definitions) -> Option<T>,
    ) -> Option<(T, TermOrigin<'a>)> {
        let elsewhere = chunks.filter_map(|chunk| {
            Some((
                find(chunk.definitions())?,
                TermOrigin::OtherFile { text: &chunk.file.text, shown_at: origin.span(at) },
            ))
        });
        let mut all = find(self.own).map(|found| (found, TermOrigin::OwnFile)).into_iter().chain(elsewhere);
        let first = all.next()?;
        all.next().is_none().then_some(first)
    }

    /// Returns the term that a path such as `local.a.b` stands for, its file, and whether the path goes on into a part
    /// of the term.
    pub fn local(
        &self,
        path: &[Word],
        origin: TermOrigin<'a>,
        at: Span,
    ) -> Option<(&'a Term, TermOrigin<'a>, bool)> {
        let [root, name, fields @ ..] = path else { return None };
        if root.text != "local" {
            return None;
        }
        let chunks = self.siblings.chunks("locals", ChunkQuery::Names(&name.text));
        let (mut term, origin) =
            self.definition(origin, at, chunks, |definitions| definitions.locals.get(&name.text))?;
        for field in fields {
            match term.field(&field.text) {
                Some(inner) => term = inner,
                None => return Some((term, origin, true)),
            }
        }
        Some((term, origin, false))
    }

    fn reference(&mut self, term: &'a Term, path: &'a [Word], origin: TermOrigin<'a>) -> Node {
        let span = origin.span(term.span);
        if let Some((local, origin, false)) = self.local(path, origin, term.span) {
            return self.value(local, origin);
        }
        let variable = match path {
            [root, name] if root.text == "var" => {
                let chunks = self
                    .siblings
                    .chunks("variable", ChunkQuery::Names(&name.text))
                    .filter(|chunk| chunk.may_declare("variable", &[&name.text]));
                self.definition(origin, term.span, chunks, |definitions| {
                    definitions.variables.get(&name.text)
                })
            }
            _ => None,
        };
        let is_generated =
            |root: &Word| root.text.starts_with("random_") || (root.text == "ephemeral" && path.len() > 3);
        let is_never_null = variable.map_or(is_generated(&path[0]), |(variable, _)| !variable.is_nullable);
        let given = Node::new(span, self.computed(term, origin, is_never_null));
        // A default is only one of the values that a variable may have.
        match variable.and_then(|(variable, origin)| Some((variable.default.as_ref()?, origin))) {
            Some((default, origin)) => {
                Node::new(span, Value::Either([given, self.value(default, origin)].into()))
            }
            None => given,
        }
    }
}
