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
    /// The editor asked by itself after a space, which starts something only in a command.
    Space,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Field,
    Value,
    /// The suggestion is only the start of a value, and more completion follows it.
    Form,
}

#[derive(Default)]
pub struct CompletionList {
    /// The best item comes first.
    pub items: Vec<Completion>,
    /// The next character may do more than narrow the list. An empty list is incomplete only at a known key or value.
    pub is_incomplete: bool,
    /// These values are finished too, so no item should match one of them.
    pub also_valid: Vec<String>,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// The documentation is Markdown.
    pub documentation: Option<String>,
    /// The edit is on one line, and touches the cursor.
    pub edit: TextEdit,
    /// The cursor goes to this offset in the edit's text, or else to the end of that text.
    pub cursor: Option<usize>,
    /// An editor should match the text from the start of the edit against this filter.
    pub filter: String,
    /// The editor should open another list once this item is accepted.
    pub leads_on: bool,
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
    pub after_key: AfterKey,
}

/// `AfterKey` says how the author goes on once a new key is accepted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterKey {
    /// Nothing can be suggested for the value.
    FreeValue,
    ListOfValues,
    /// The value is a number in a string, so its quotes are written even where the syntax needs none.
    QuotedNumber,
    Block,
    /// The value is a map, which goes on with a key in quotes.
    QuotedKeys,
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
            after_key: AfterKey::FreeValue,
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
    /// These values are finished too, though they are not suggested.
    pub also_valid: Vec<String>,
}

impl Suggestions {
    pub fn of(items: Vec<Suggestion>) -> Self {
        Self { items, ..Self::default() }
    }

    /// Suggests nothing at a place that is known. The list is incomplete, so an editor asks again at the next key, and
    /// can tell that its own list of words would not fit here.
    pub fn none_for_now() -> Self {
        Self { is_incomplete: true, ..Self::default() }
    }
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
