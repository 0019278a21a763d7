use crate::model::Literal;
use crate::text::{Span, TextEdit};

/// Marks where the cursor goes, in a suggestion's text.
pub const CURSOR: char = '\u{E000}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// The user asked, or started a word.
    Request,
    /// The editor asked by itself, after punctuation or to bring its list up to date.
    Typing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Field,
    Value,
    /// The start of a value, which more completion follows.
    Form,
}

/// A completion before it is spelled. Its edit is of the decoded string under the cursor.
pub struct Suggestion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: Option<String>,
    pub change: TextEdit,
    /// What the replaced text is matched against, if not the new text.
    pub filter: Option<String>,
    /// Another entry that a new key brings along.
    pub companion: Option<(String, Literal)>,
}

impl Suggestion {
    pub fn new(kind: CompletionKind, span: Span, text: &str, detail: impl Into<String>) -> Self {
        let label = text.replace(CURSOR, "…");
        Self {
            label,
            kind,
            detail: detail.into(),
            documentation: None,
            filter: None,
            companion: None,
            change: TextEdit::replace(span, text),
        }
    }

    pub fn documented(self, markdown: String) -> Self {
        Self { documentation: Some(markdown), ..self }
    }
}

#[derive(Default)]
pub struct Suggestions {
    pub items: Vec<Suggestion>,
    /// The next character may do more than narrow them.
    pub is_incomplete: bool,
}

/// A value with the cursor in it.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub text: &'a str,
    pub cursor: usize,
    /// How many bytes after the cursor were added so that it parses.
    pub filler: usize,
}

impl Typed<'_> {
    pub fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub fn ends_at_cursor(&self) -> bool {
        self.cursor + self.filler == self.text.len()
    }

    pub fn written(&self) -> String {
        [self.before_cursor(), self.text.get(self.cursor + self.filler..).unwrap_or_default()].concat()
    }
}

/// Whether the letters of `typed` stand in `name` in the same order.
pub fn could_become(typed: &str, name: &str) -> bool {
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
