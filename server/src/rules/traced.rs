//! A `waitFor` expression together with what its kind can hold.

use super::subject::WaitForValue;
use super::{Fix, Subject};
use crate::catalog::{KindModel, Trace, Type};
use crate::model::Edit;
use crate::runtime::jsonpath::Selector;
use crate::runtime::wait_for::{Element, Expression, PathWait, WaitFor};
use crate::text::{Span, TextEdit, code};

pub struct Traced<'a> {
    subject: &'a Subject<'a>,
    value: &'a WaitForValue<'a>,
    element: &'a Element,
    pub text: &'a str,
    pub expression: &'a Expression,
    /// `None` for a kind that is not known.
    pub kind: Option<&'a KindModel>,
    /// For a path on a known kind.
    pub trace: Option<Trace<'a>>,
}

impl<'a> Subject<'a> {
    /// Every expression that the provider reads as written.
    pub fn traced(&'a self) -> impl Iterator<Item = Traced<'a>> {
        self.wait_fors().iter().flat_map(move |value| {
            value.parsed.sound().map(move |(element, expression)| {
                let kind = self.kind();
                let trace = kind.zip(expression.query()).map(|(kind, query)| Trace::new(query, &kind.root()));
                Traced { subject: self, value, element, text: &element.text, expression, kind, trace }
            })
        })
    }
}

impl Traced<'_> {
    /// Where a part of the expression was written.
    pub fn locate(&self, span: Span) -> Span {
        self.value.text.span_of(self.element.span_in_value(span))
    }

    /// `None` if the provider would not read the result as written, or if it may hold at once.
    pub fn fix(&self, span: Span, text: &str) -> Option<Fix> {
        let edit = TextEdit::replace(span, text);
        let changed = edit.applied_to(self.text);
        let value = self.element.edit_in_value(&edit).applied_to(self.value.text);
        let parsed = WaitFor::read(&changed, &self.subject.dialects());
        let [(_, expression)] = parsed.sound().collect::<Vec<_>>()[..] else { return None };
        if self.may_hold_at_once(expression) {
            return None;
        }
        Some(Fix::new(format!("Change to {}", code(&changed)), [Edit::set(self.value.node, &*value)]))
    }

    /// An object such as `.status.loadBalancer` is there, empty, from the start.
    fn may_hold_at_once(&self, expression: &Expression) -> bool {
        let (Expression::Path(PathWait { query: Some(query), value: None, .. }), Some(kind)) =
            (expression, self.kind)
        else {
            return false;
        };
        let ends_in_name =
            query.segments.last().is_some_and(|last| matches!(last.selectors[..], [Selector::Name(..)]));
        ends_in_name && Trace::new(query, &kind.root()).end.is_only(Type::Object)
    }

    /// The value after the path, and the path's trace, if the whole path is possible.
    pub fn compared_value(&self) -> Option<(Span, &Trace<'_>)> {
        let Expression::Path(wait) = self.expression else { return None };
        wait.value.zip(self.trace.as_ref().filter(|trace| !trace.end.is_empty()))
    }
}
