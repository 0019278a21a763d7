//! The text that the parser is given. For a large document it is changed so that the parser needs little memory.

use std::borrow::Cow;

use crate::limits;

/// The parser holds all tokens of what may turn out to be a key. Nothing after this marker can be a key.
const DOCUMENT_START: &str = "--- ";

pub struct ParserText<'a> {
    pub text: Cow<'a, str>,
    /// The length of the marker that `text` starts with, and of the white space that the marker replaces.
    added: usize,
    removed: usize,
    /// Where in the source `text` ends, if the rest has too many values.
    pub cut_at: Option<usize>,
}

impl<'a> ParserText<'a> {
    pub fn new(masked: &'a str) -> Self {
        if masked.len() <= limits::WHOLE_DOCUMENT_BYTES {
            return Self { text: masked.into(), added: 0, removed: 0, cut_at: None };
        }
        let cut_at = memchr::memchr3_iter(b',', b'[', b'{', masked.as_bytes()).nth(limits::VALUES);
        let kept = &masked[..cut_at.unwrap_or(masked.len())];
        let content = kept.trim_ascii_start();
        if !content.starts_with(['{', '[']) {
            return Self { text: kept.into(), added: 0, removed: 0, cut_at };
        }
        let text = [DOCUMENT_START, content].concat().into();
        Self { text, added: DOCUMENT_START.len(), removed: kept.len() - content.len(), cut_at }
    }

    pub fn offset_in_source(&self, offset: usize) -> usize {
        self.removed + offset.saturating_sub(self.added)
    }
}
