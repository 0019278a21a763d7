use crate::text::{Span, TextEdit};

/// Describes a mistake in one expression.
#[derive(Debug)]
pub struct ExpressionError {
    pub span: Span,
    pub reason: String,
    pub correction: Option<Correction>,
}

#[derive(Debug)]
pub enum Correction {
    /// The edit writes the only thing that the text can have meant.
    Certain(TextEdit),
    /// The edit writes what the text probably meant.
    Likely(TextEdit),
    /// Several expressions were written as one.
    Separate(Vec<String>),
}

impl ExpressionError {
    pub fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: reason.into(), correction: None }
    }

    pub fn certainly(self, span: Span, text: impl Into<String>) -> Self {
        Self { correction: Some(Correction::Certain(TextEdit::replace(span, text))), ..self }
    }

    pub fn likely(self, span: Span, text: impl Into<String>) -> Self {
        Self { correction: Some(Correction::Likely(TextEdit::replace(span, text))), ..self }
    }
}
