//! A wait is what a tool is told to expect of an object. The rules, completion and hover see every tool's waits in this
//! form.

use super::{Advice, Fix, WaitContext};
use crate::catalog::{KindModel, SchemaSet, Trace, TraceStep, Type};
use crate::model::jsonpath::Selector;
use crate::model::{Edit, Entry, Expression, Node, PathWait, Str, Verdict, WaitPart};
use crate::text::{Span, TextEdit, code};

pub struct Wait<'a> {
    pub context: WaitContext<'a>,
    /// The wait is written in this value.
    pub node: &'a Node,
    pub text: &'a Str,
    /// The wait holds when all of its parts hold.
    pub parts: Vec<(WaitPart, Verdict)>,
    /// This is the expected value or status, if it has its own key. The wait then has one part, which ends in `=` and
    /// that value.
    pub expected: Option<&'a Node>,
    /// The wait may be written in this entry's key instead. `node` is then the entry's value.
    pub keyed: Option<&'a Entry>,
}

impl<'a> Wait<'a> {
    /// Reads the wait in `node`. Returns `None` if the node is not a string, or is past the limits.
    pub fn read(context: WaitContext<'a>, node: &'a Node) -> Option<Self> {
        let text = node.as_str()?;
        Some(Self { parts: context.grammar.read(text)?, context, node, text, expected: None, keyed: None })
    }

    /// Reads the wait that is written in the key of `entry`.
    pub fn in_key(context: WaitContext<'a>, entry: &'a Entry) -> Option<Self> {
        let (node, text) = (&entry.value, &entry.key);
        Some(Self {
            parts: context.grammar.read(text)?,
            context,
            node,
            text,
            expected: None,
            keyed: Some(entry),
        })
    }

    /// Returns a fix that replaces the whole wait with `text`.
    pub fn rewritten(&self, title: &str, text: &str) -> Fix {
        let edit = self.keyed.map_or_else(|| Edit::set(self.node, text), |entry| Edit::rename(entry, text));
        Fix::new(title, [edit])
    }

    /// Adds the expected `value`, which is written apart from the wait, in `node`.
    pub fn expecting(mut self, node: &'a Node, value: &str) -> Self {
        if let [(part, Verdict::Sound(expression))] = &mut self.parts[..] {
            let span = Span::of(value).shifted(part.text.len() + 1);
            part.text = format!("{}={value}", part.text);
            match expression {
                Expression::Condition { status, .. } => *status = Some(span),
                Expression::Path(path) => path.value = Some(span),
                Expression::Cel(_) => {}
            }
            self.expected = Some(node);
        }
        self
    }

    /// Returns the field name at `offset` in a path, with its span and its schemas.
    pub fn field_at(&self, offset: usize) -> Option<(String, Span, SchemaSet)> {
        self.traced().find_map(|traced| {
            traced.trace.as_ref()?.steps.iter().find_map(|step| {
                let Selector::Name(name, span) = step.selector else { return None };
                let span = traced.locate(*span);
                (span.touches(offset) && !step.to.is_empty()).then(|| (name.clone(), span, step.to.clone()))
            })
        })
    }

    /// Lists the expressions that the tool reads as the author meant them, each traced through the kind's schema.
    pub fn traced(&self) -> impl Iterator<Item = Traced<'_>> {
        self.parts.iter().filter_map(|(part, verdict)| {
            let Verdict::Sound(expression) = verdict else { return None };
            Some(Traced {
                wait: self,
                part,
                text: &part.text,
                expression,
                trace: self.context.trace(expression),
            })
        })
    }
}

/// Holds one expression of a wait, and what the kind's schema says about it.
pub struct Traced<'a> {
    pub wait: &'a Wait<'a>,
    part: &'a WaitPart,
    pub text: &'a str,
    pub expression: &'a Expression,
    /// Only a path has a trace.
    pub trace: Option<Trace<'a>>,
}

impl Traced<'_> {
    pub fn kind(&self) -> Option<&KindModel> {
        self.wait.context.kind()
    }

    pub fn when_unmet(&self) -> &'static str {
        self.wait.context.grammar.when_unmet()
    }

    /// Maps a span in the expression to its span in the document.
    pub fn locate(&self, span: Span) -> Span {
        match self.expected_at(span) {
            Some(node) => node.as_str().map_or(node.span, Str::contents),
            None => self.wait.text.span_of(self.part.span_in_value(span)),
        }
    }

    fn expected_at(&self, span: Span) -> Option<&Node> {
        self.wait.expected.filter(|_| span.start > self.wait.text.len())
    }

    /// Returns the expression without an expected value that has its own key.
    fn written(&self) -> &str {
        if self.wait.expected.is_some() { self.wait.text } else { self.text }
    }

    /// Returns a fix that replaces the expression with a ready-made wait, in this tool's spelling.
    pub fn replace_with(&self, ready_made: &str) -> Option<Fix> {
        self.fix(Span::of(self.written()), &self.wait.context.respelled(ready_made)?)
    }

    /// Returns a fix that writes `text` at `span`. There is none if the release in use would reject or misread the
    /// result, or if the result may hold at once.
    pub fn fix(&self, span: Span, text: &str) -> Option<Fix> {
        if let Some(node) = self.expected_at(span) {
            let is_written_there = node.text() == Some(&self.text[span]) || node.as_bool().is_some();
            return is_written_there.then(|| Fix::change_to(node, text));
        }
        let edit = TextEdit::replace(span, text);
        let changed = edit.applied_to(self.written());
        let [(_, Verdict::Sound(expression))] = &self.wait.context.grammar.read(&changed)?[..] else {
            return None;
        };
        if self.may_hold_at_once(expression) || self.wait.context.grammar.is_too_old_for(&changed) {
            return None;
        }
        let value = self.part.edit_in_value(&edit).applied_to(self.wait.text);
        // A CEL expression is too long for a title.
        let shown =
            if matches!(expression, Expression::Cel(_)) { text.trim_start_matches('.') } else { &changed };
        Some(self.wait.rewritten(&format!("Change to {}", code(shown)), &value))
    }

    /// Advises how to run the tool's own readiness check in place of this expression.
    pub fn own_check(&self) -> Option<Advice> {
        self.wait.context.grammar.own_check((self.wait.parts.len() == 1).then_some(self.wait.node))
    }

    /// Advises what to write in place of a wait that only asks whether the object is ready.
    pub fn readiness_advice(&self) -> Option<Advice> {
        let context = &self.wait.context;
        let first = || self.replace_with(&context.readiness_check()?.expression).map(Advice::from);
        self.own_check().or_else(first)
    }

    fn may_hold_at_once(&self, expression: &Expression) -> bool {
        let context = &self.wait.context;
        let Expression::Path(PathWait { query: Some(query), value: None, .. }) = expression else {
            return false;
        };
        let Some(trace) = context.trace(expression) else { return false };
        if self.wait.expected.is_some() {
            // A field of an object that is itself unset is not found, so the wait goes on.
            let is_read_early = |step: &TraceStep| {
                step.from.path == ".status"
                    || self.kind().is_some_and(|kind| kind.facts.present_from_start.contains(&step.from.path))
            };
            return context.grammar.may_hold_while_unset() && trace.steps.last().is_some_and(is_read_early);
        }
        // An object such as `.status.loadBalancer` is there, empty, from the start.
        let ends_in_name =
            query.segments.last().is_some_and(|last| matches!(last.selectors[..], [Selector::Name(..)]));
        context.is_present_from_start(query) || (ends_in_name && trace.end.is_only(Type::Object))
    }

    /// Returns the span of the value after the path, and the path's trace, if the kind can have the whole path.
    pub fn compared_value(&self) -> Option<(Span, &Trace<'_>)> {
        let Expression::Path(wait) = self.expression else { return None };
        if !self.wait.context.grammar.compares_exactly() {
            return None;
        }
        wait.value.zip(self.trace.as_ref().filter(|trace| !trace.end.is_empty()))
    }
}
