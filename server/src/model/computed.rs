use std::rc::Rc;

use super::Str;
use crate::text::{Span, TextEdit};

/// What is known about an expression whose value is not.
#[derive(Clone, Debug)]
pub struct Computed {
    /// The text that holds the expression, and its place there.
    pub written: (Rc<str>, Span),
    pub is_never_null: bool,
    /// Where its value comes from, if that is kept in a Terraform state.
    pub stored_in: Vec<Stored>,
    /// The constant text that it ends with, if it is a string.
    pub ending: Option<Str>,
}

#[derive(Clone, Debug)]
pub struct Stored {
    /// `random_password.db`, or `data.aws_ssm_parameter.db`.
    pub address: String,
    /// The expression to point at.
    pub span: Span,
    pub has_ephemeral_form: bool,
    /// The edits that switch to that form, where it can be done in this file without harm to another use.
    pub to_ephemeral: Option<Vec<TextEdit>>,
}

impl Computed {
    pub fn written_at(source: &Rc<str>, span: Span) -> Self {
        Self { written: (source.clone(), span), is_never_null: false, stored_in: Vec::new(), ending: None }
    }

    /// The expression without what a formatter may change.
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
