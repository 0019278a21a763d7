//! What every syntax can do with its own text.

use std::rc::Rc;

use crate::model::{Edit, Entry, Literal, Str, ValueAtPath};
use crate::text::{Span, TextEdit, indentation, line_start};

#[derive(Clone)]
pub struct Commented {
    pub source: Rc<str>,
    /// In order.
    pub comments: Rc<[Span]>,
}

/// The keys that are checked, which decide how much work a text is worth.
pub trait Keywords {
    /// Whether one stands in `text` for certain.
    fn is_in(&self, text: &str) -> bool;

    /// Whether one may be typed right after `text`.
    fn may_follow(&self, text: &str) -> bool;

    /// Whether one starts with `word`.
    fn starts_with(&self, word: &str) -> bool;
}

/// Text to add around a cursor so that half-typed code parses:
/// `lead`, the `unquoted` bytes before the cursor, `filler`, the source up to `at`, `closing`, `scaffold`.
/// A completion keeps `lead` and `closing`, and replaces `filler`.
#[derive(Clone, Debug, Default)]
pub struct CursorFill {
    pub lead: String,
    pub unquoted: usize,
    pub filler: &'static str,
    pub at: usize,
    pub closing: String,
    pub scaffold: String,
    /// What a key that has no value yet goes on with at `at`: the text before the value, and the text after it.
    pub around_value: Option<(String, String)>,
}

/// How a document's language spells things. Each method gives `None` where it cannot do so correctly.
pub trait Syntax {
    fn text(&self) -> &Commented;

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>>;

    /// `edits`, with whatever else keeps formatted text formatted.
    fn keep_layout(&self, edits: Vec<TextEdit>) -> Vec<TextEdit> {
        edits
    }

    /// Returns every value, as `replacements` inside names and values should leave it. A syntax that returns `None`
    /// cannot be migrated.
    fn values_by_path(&self, _replacements: &[TextEdit]) -> Option<Vec<ValueAtPath>> {
        None
    }

    /// Makes `change`, whose span is in the decoded `text`, in the literal that spells it.
    fn splice(&self, text: &Str, change: &TextEdit) -> Option<TextEdit>;

    /// The text that adds another entry right after `after`, for a completion that brings one along.
    fn next_entry(&self, _after: &Entry, _key: &str, _value: &Literal) -> Option<String> {
        None
    }

    /// The parts of the text that may spell a value, in any order. The rest is names, keys, signs and comments.
    fn literals(&self) -> Vec<Span> {
        vec![Span::of(&self.text().source)]
    }

    /// What starts a comment, if the language has comments.
    fn comment_marker(&self) -> Option<&'static str>;

    /// Returns what precedes the content of the line at `offset`: its indentation, and Markdown's `>` and list markers.
    fn margin(&self, offset: usize) -> Span {
        indentation(&self.text().source, offset)
    }

    /// `offset`, or the start of the multi-line string that holds it, since no comment can stand in one.
    fn comment_anchor(&self, offset: usize) -> usize;

    /// The start of the nearest line, at or above `offset`, over which a line of comment changes nothing.
    fn commentable_line(&self, mut offset: usize) -> Option<usize> {
        loop {
            let line = line_start(&self.text().source, self.comment_anchor(offset));
            // The line may start inside another string.
            if self.comment_anchor(line) >= line {
                return Some(line);
            }
            offset = line;
        }
    }

    /// The fills worth trying at `cursor`, most likely first.
    fn fills(&self, cursor: usize, keywords: &dyn Keywords) -> Vec<CursorFill>;
}
