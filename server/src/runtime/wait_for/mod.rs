//! The value of `pulumi.com/waitFor`, as each of the provider's three parsers reads it.

mod expression;
mod kubectl;
mod list;
mod matching;
mod misread;
mod split;
mod verdict;

pub use expression::{CONDITION, Expression, JSONPATH, PathWait, parse};
pub use list::{Element, elements};
pub use matching::{as_go_prints, matches};
pub use verdict::{Problem, Verdict, WaitFor};

use super::releases;
use super::version::{Version, VersionRange};
use crate::text::{Span, TextEdit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// To 4.23.
    Kubectl,
    /// 4.24 to 4.33.
    Rfc9535,
    /// From 4.34: RFC 9535, split outside the braces only.
    Balanced,
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Kubectl, Self::Rfc9535, Self::Balanced];

    pub fn since(self) -> Version {
        match self {
            Self::Kubectl => releases::WAIT_FOR,
            Self::Rfc9535 => releases::RFC_9535,
            Self::Balanced => releases::BALANCED_BRACES,
        }
    }

    pub fn of(version: Version) -> Self {
        Self::ALL.into_iter().rfind(|dialect| dialect.since() <= version).unwrap_or(Self::Kubectl)
    }

    /// The step to a field, as this parser understands it.
    pub fn member(self, name: &str) -> String {
        match self {
            Self::Kubectl if name.contains('.') => format!(".{}", name.replace('.', "\\.")),
            _ => super::jsonpath::member(name),
        }
    }

    /// The parsers of the releases in `range`, oldest first.
    pub fn all_in(range: VersionRange) -> Vec<Self> {
        range.samples(&[releases::RFC_9535, releases::BALANCED_BRACES]).map(Self::of).collect()
    }
}

/// A mistake in one expression.
#[derive(Debug)]
pub struct Flaw {
    pub span: Span,
    pub reason: String,
    pub remedy: Option<Remedy>,
}

#[derive(Debug)]
pub enum Remedy {
    /// The one thing that the text can have meant.
    Certain(TextEdit),
    Likely(TextEdit),
    /// Several expressions were written as one.
    Separate(Vec<String>),
}

impl Flaw {
    fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: reason.into(), remedy: None }
    }

    fn certainly(self, span: Span, text: impl Into<String>) -> Self {
        Self { remedy: Some(Remedy::Certain(TextEdit::replace(span, text))), ..self }
    }

    fn likely(self, span: Span, text: impl Into<String>) -> Self {
        Self { remedy: Some(Remedy::Likely(TextEdit::replace(span, text))), ..self }
    }
}

/// The longest value, and the deepest nesting of brackets in it, that is checked.
pub const LONGEST: usize = 16 * 1024;
pub const DEEPEST: usize = 32;

/// Callers check this first: the parsers recurse on nesting.
pub fn is_within_limits(value: &str) -> bool {
    let mut depth = 0usize;
    let mut opened = 0;
    let is_shallow = value.bytes().all(|byte| {
        match byte {
            b'[' | b'(' => (depth, opened) = (depth + 1, opened + 1),
            b']' | b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= DEEPEST
    });
    // Closing brackets inside strings, and escapes in a JSON array, can hide depth; the count bounds it anyway.
    value.len() <= LONGEST && is_shallow && opened + value.matches("\\u").count() <= 16 * DEEPEST
}
