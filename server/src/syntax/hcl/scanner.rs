//! Moves through HCL's native syntax, and notes what an edit or the masking of secrets needs to know of it.

use super::Word;
use crate::limits;
use crate::text::{Span, line_end};

/// `Stop` says why an expression or a block cannot be read on from the scanner's offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Invalid,
    TooDeep,
}

#[derive(Default)]
pub struct Notes {
    pub comments: Vec<Span>,
    /// These are the strings, the numbers and the text that did not parse. A block's label counts as a name.
    pub literals: Vec<Span>,
    /// Each pair is the key and the value of an argument, or of an object's item.
    pub assignments: Vec<(Span, Span)>,
}

pub struct Scanner<'a> {
    pub source: &'a str,
    pub at: usize,
    /// Within brackets and interpolations, the end of a line ends nothing.
    pub ignores_lines: bool,
    /// An expression that was lifted out of a JSON string gives this span to all its parts.
    pub fixed_span: Option<Span>,
    pub notes: Notes,
    depth: usize,
    /// A `/*` after this offset is never closed, and so is a mistake.
    last_comment_end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str, at: usize) -> Self {
        let last_comment_end =
            memchr::memmem::rfind(&source.as_bytes()[at..], b"*/").map_or(0, |offset| at + offset);
        let notes = Notes::default();
        Self { source, at, ignores_lines: false, fixed_span: None, notes, depth: 0, last_comment_end }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.fixed_span.unwrap_or(Span::new(start, self.at))
    }

    /// Passes blanks and comments, and the ends of lines if `passes_lines`.
    pub fn skip(&mut self, passes_lines: bool) {
        loop {
            let end = match self.rest() {
                [b' ' | b'\t' | b'\r', ..] => {
                    self.at += 1;
                    continue;
                }
                [b'\n', ..] if passes_lines => {
                    self.at += 1;
                    continue;
                }
                [b'#', ..] | [b'/', b'/', ..] => line_end(self.source, self.at),
                [b'/', b'*', ..] if self.at + 2 <= self.last_comment_end => {
                    self.at + 4 + self.source[self.at + 2..].find("*/").unwrap_or_default()
                }
                _ => return,
            };
            // A look ahead passes a comment, and may then go back.
            if self.notes.comments.last().is_none_or(|last| last.start < self.at) {
                self.notes.comments.push(Span::new(self.at, end).trimmed(self.source));
            }
            self.at = end;
        }
    }

    /// Passes `sign` if it comes next. Otherwise the offset stays at the end of what was read last.
    pub fn take(&mut self, sign: &str) -> bool {
        self.take_if(|rest| rest.starts_with(sign.as_bytes()).then_some(sign.len()))
    }

    /// Passes as many bytes as `length_of` finds in what comes next.
    pub fn take_if(&mut self, length_of: impl FnOnce(&[u8]) -> Option<usize>) -> bool {
        let before = self.at;
        self.skip(self.ignores_lines);
        let length = length_of(self.rest());
        self.at = length.map_or(before, |length| self.at + length);
        length.is_some()
    }

    pub fn expect(&mut self, sign: &str) -> Result<(), Stop> {
        if self.take(sign) { Ok(()) } else { Err(Stop::Invalid) }
    }

    /// Reads the name that starts at the offset. A provider's function has colons in its name.
    pub fn name(&mut self) -> Option<&'a str> {
        let rest = &self.source[self.at..];
        if !rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        let mut length = 0;
        loop {
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
            length += rest[length..].find(|c| !is_in_name(c)).unwrap_or(rest.len() - length);
            if !rest[length..].starts_with("::") {
                self.at += length;
                return Some(&rest[..length]);
            }
            length += 2;
        }
    }

    /// Reads the name that comes next.
    pub fn word(&mut self) -> Result<Word, Stop> {
        self.skip(self.ignores_lines);
        let start = self.at;
        Ok(Word { text: self.name().ok_or(Stop::Invalid)?.to_owned(), span: self.span_from(start) })
    }

    /// Passes `keyword` if that whole name comes next.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte) || !byte.is_ascii();
        self.take_if(|rest| {
            let after = rest.strip_prefix(keyword.as_bytes())?;
            (!after.first().is_some_and(is_in_name)).then_some(keyword.len())
        })
    }

    /// Returns the text from `start` as a key or a label, without its quotes.
    pub fn written_word(&self, start: usize) -> Word {
        let written = &self.source[start..self.at];
        let unescaped =
            (written.starts_with('"') && written.contains('\\')).then(|| serde_json::from_str(written).ok());
        Word {
            text: unescaped.flatten().unwrap_or_else(|| written.trim_matches('"').to_owned()),
            span: self.span_from(start),
        }
    }

    /// Runs `read` one level down, unless that is too deep.
    pub fn nested<T>(
        &mut self,
        ignores_lines: bool,
        read: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.depth == limits::SYNTAX_NESTING {
            return Err(Stop::TooDeep);
        }
        let outer = std::mem::replace(&mut self.ignores_lines, ignores_lines);
        self.depth += 1;
        let result = read(self);
        (self.depth, self.ignores_lines) = (self.depth - 1, outer);
        result
    }

    /// Goes back to `offset`, and forgets what was noted from there on.
    pub fn go_back(&mut self, offset: usize) {
        let Notes { comments, literals, assignments } = &mut self.notes;
        while comments.pop_if(|comment| comment.start >= offset).is_some() {}
        while literals.pop_if(|literal| literal.start >= offset).is_some() {}
        while assignments.pop_if(|(key, _)| key.start >= offset).is_some() {}
        self.at = offset;
    }
}
