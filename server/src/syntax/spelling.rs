//! Defines what every syntax can do with its own text.

use std::rc::Rc;

use crate::model::{Edit, Entry, Literal, Str, ValueAtPath};
use crate::text::{Span, TextEdit, indentation, line_start};

#[derive(Clone)]
pub struct Commented {
    pub source: Rc<str>,
    /// The comments are in the order of the text.
    pub comments: Rc<[Span]>,
}

/// `Keywords` are the keys that the rules check. They decide how much work a text is worth.
pub trait Keywords {
    /// Returns whether a keyword certainly stands in `text`.
    fn is_in(&self, text: &str) -> bool;

    /// Returns whether a keyword may be typed right after `text`.
    fn may_follow(&self, text: &str) -> bool;

    /// Returns whether a keyword starts with `word`.
    fn starts_with(&self, word: &str) -> bool;
}

/// A `CursorFill` is text to add around a cursor so that half-typed code parses. The result is `lead`, the `unquoted`
/// bytes before the cursor, `filler`, the source up to `at`, `closing`, and then `scaffold`. A completion keeps `lead`
/// and `closing`, and replaces `filler`.
#[derive(Clone, Debug, Default)]
pub struct CursorFill {
    pub lead: String,
    pub unquoted: usize,
    pub filler: &'static str,
    pub at: usize,
    pub closing: String,
    pub scaffold: String,
    /// A key that has no value yet is continued at `at` with these two texts, before and after its value.
    pub around_value: Option<(String, String)>,
}

/// A `Syntax` spells edits in one document's language. A method returns `None` where it cannot do so correctly.
pub trait Syntax {
    fn text(&self) -> &Commented;

    fn spell(&self, edit: &Edit) -> Option<Vec<TextEdit>>;

    /// Returns `edits` together with any others that keep formatted text formatted.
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

    /// Returns the text that adds another entry right after `after`, for a completion that brings one along.
    fn next_entry(&self, _after: &Entry, _key: &str, _value: &Literal) -> Option<String> {
        None
    }

    /// Returns the text before and after the inside of a new block that takes the place of `entry`.
    fn empty_block(&self, _entry: &Entry) -> Option<(String, String)> {
        None
    }

    /// Returns the parts of the text that may spell a value, in any order. The rest is names, keys, signs and comments.
    fn literals(&self) -> Vec<Span> {
        vec![Span::of(&self.text().source)]
    }

    /// Returns what starts a comment, if the language has comments.
    fn comment_marker(&self) -> Option<&'static str>;

    /// Returns what precedes the content of the line at `offset`: its indentation, and Markdown's `>` and list markers.
    fn margin(&self, offset: usize) -> Span {
        indentation(&self.text().source, offset)
    }

    /// Returns the start of the multi-line string that holds `offset`, since no comment can stand in a string. Returns
    /// `offset` itself if it is outside such strings.
    fn comment_anchor(&self, offset: usize) -> usize;

    /// Returns the start of the nearest line, at or above `offset`, over which a line of comment can be added without
    /// changing anything.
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

    /// Returns the fills worth trying at `cursor`, most likely first.
    fn fills(&self, cursor: usize, keywords: &dyn Keywords) -> Vec<CursorFill>;
}
