//! Defines the parts of a wait. Their spans point into the text of one expression.

use super::jsonpath::{Query, Test};
use crate::text::{OffsetMap, Span, TextEdit, json_strings};

/// Ready-made waits are written with these prefixes.
pub const CONDITION: &str = "condition=";

pub const JSONPATH: &str = "jsonpath=";

#[derive(Debug)]
pub enum Expression {
    Condition { name: Span, status: Option<Span> },
    Path(PathWait),
    Cel(CelWait),
}

#[derive(Debug)]
pub struct CelWait {
    /// The test holds the expression's paths, and what they are compared with.
    pub test: Test,
    /// The expression is only a field, whose type the tool cannot know when it asks for a boolean.
    pub is_bare_field: bool,
}

#[derive(Debug)]
pub struct PathWait {
    /// The subject is all the text between the prefix and the value's `=`.
    pub subject: Span,
    /// The braces are missing only where a parser takes plain text.
    pub braces: Option<Span>,
    /// The query is missing only where a parser accepts syntax that RFC 9535 does not.
    pub query: Option<Query>,
    pub value: Option<Span>,
}

impl Expression {
    pub fn query(&self) -> Option<&Query> {
        match self {
            Self::Path(wait) => wait.query.as_ref(),
            Self::Condition { .. } | Self::Cel(_) => None,
        }
    }
}

/// A `WaitPart` is one of the expressions in an annotation's value.
#[derive(Debug)]
pub struct WaitPart {
    pub text: String,
    pub offsets: OffsetMap,
    /// If the value is a JSON array, this is the span of the expression's item, with its quotes.
    pub item: Option<Span>,
}

impl WaitPart {
    /// Returns the only part of a value that is one expression.
    pub fn whole(value: &str) -> Self {
        Self { text: value.to_owned(), offsets: OffsetMap::Verbatim(0), item: None }
    }

    pub fn is_item(&self) -> bool {
        self.item.is_some()
    }

    pub fn span_in_value(&self, span: Span) -> Span {
        match self.item {
            Some(item) if self.text.is_empty() => item,
            _ => self.offsets.to_source(span),
        }
    }

    pub fn offset_of(&self, offset_in_value: usize) -> Option<usize> {
        self.offsets.to_decoded(&self.text, offset_in_value)
    }

    /// Converts an edit of this expression into an edit of the whole value.
    pub fn edit_in_value(&self, edit: &TextEdit) -> TextEdit {
        let text = if self.item.is_some() { json_strings::escape(&edit.text) } else { edit.text.clone() };
        TextEdit::replace(self.offsets.to_source(edit.span), text)
    }

    /// Returns `value` with `expressions` in place of this expression.
    pub fn replaced_in(&self, value: &str, expressions: &[String]) -> String {
        let array = json_strings::array(expressions);
        match (self.item, expressions) {
            (Some(item), _) => TextEdit::replace(item, &array[1..array.len() - 1]).applied_to(value),
            (None, [only]) if !self.text.trim_start().starts_with('[') => only.clone(),
            (None, _) => array,
        }
    }
}

#[derive(Debug)]
pub enum Verdict {
    /// Every parser takes the expression as written.
    Sound(Expression),
    Rejected(WaitError),
    Misread(WaitError),
    /// The parsers disagree.
    Uncertain,
}

#[derive(Debug)]
pub struct WaitError {
    /// The span points into the whole value.
    pub span: Span,
    pub reason: String,
    pub corrected: Option<CorrectedValue>,
}

#[derive(Debug)]
pub struct CorrectedValue {
    /// This is the whole value after the correction.
    pub value: String,
    /// The text can have meant nothing else.
    pub is_certain: bool,
}
