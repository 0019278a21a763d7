use std::rc::Rc;

use super::{Formula, Str};
use crate::text::Span;

/// `Computed` holds what is known about an expression whose value is unknown.
#[derive(Clone, Debug)]
pub struct Computed {
    /// This is the text that holds the expression, and the expression's span in that text.
    pub written: (Rc<str>, Span),
    pub is_never_null: bool,
    /// If the expression is a string, it ends with this constant text.
    pub ending: Option<Str>,
    pub formula: Formula,
}

impl Computed {
    pub fn written_at(source: &Rc<str>, span: Span) -> Self {
        Self {
            written: (source.clone(), span),
            is_never_null: false,
            ending: None,
            formula: Formula::default(),
        }
    }

    /// Returns the expression without what a formatter may change.
    pub fn spelling(&self) -> String {
        let (source, span) = &self.written;
        let interpolated = source[*span].strip_prefix("\"${").and_then(|rest| rest.strip_suffix("}\""));
        let kept = interpolated
            .filter(|inner| !inner.contains("${"))
            .unwrap_or(&source[*span])
            .chars()
            .filter(|c| !c.is_whitespace() && !",()".contains(*c));
        kept.map(|c| if "'`".contains(c) { '"' } else { c }).collect()
    }
}
