use crate::model::Literal;
use crate::text::{Span, TextEdit};

/// This character marks where the cursor goes in a suggestion's text.
pub const CURSOR: char = '\u{E000}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// The user asked for completion, or started a word.
    Request,
    /// The editor asked by itself, after punctuation or to bring its list up to date.
    Typing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Field,
    Value,
    /// The suggestion is only the start of a value, and more completion follows it.
    Form,
}

/// A suggestion is a completion before it is spelled in the file's syntax. It edits the decoded string under the
/// cursor.
pub struct Suggestion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: Option<String>,
    pub change: TextEdit,
    /// The editor matches the replaced text against this filter, or else against the new text.
    pub filter: Option<String>,
    /// Accepting a new key adds this entry too.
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
    /// The next character may do more than narrow the list.
    pub is_incomplete: bool,
}

/// Holds a value and the cursor's offset in it.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub text: &'a str,
    pub cursor: usize,
    /// This many bytes were added after the cursor, so that the text parses.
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

/// Tells whether the letters of `typed` appear in `name` in the same order.
pub fn could_become(typed: &str, name: &str) -> bool {
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
