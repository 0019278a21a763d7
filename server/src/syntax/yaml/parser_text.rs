//! The text that the parser is given. For a large document it is changed so that the parser needs little memory.

use std::borrow::Cow;

use crate::limits;
use crate::text::Span;

/// The parser holds all tokens of what may turn out to be a key. Nothing after this marker can be a key.
const DOCUMENT_START: &str = "--- ";

pub struct ParserText<'a> {
    pub text: Cow<'a, str>,
    /// Each pair is an offset of `text`, and the offset in the source from which the text goes on there.
    jumps: Vec<(usize, usize)>,
    /// Where in the source `text` ends, if the rest has too many values.
    pub cut_at: Option<usize>,
}

impl<'a> ParserText<'a> {
    pub fn new(masked: &'a str) -> Self {
        if masked.len() <= limits::WHOLE_DOCUMENT_BYTES {
            return Self { text: masked.into(), jumps: Vec::new(), cut_at: None };
        }
        let cut_at = memchr::memchr3_iter(b',', b'[', b'{', masked.as_bytes()).nth(limits::VALUES);
        let kept = &masked[..cut_at.unwrap_or(masked.len())];
        let content = kept.trim_ascii_start();
        if !content.starts_with(['{', '[']) {
            return Self { text: kept.into(), jumps: Vec::new(), cut_at };
        }
        let text = [DOCUMENT_START, content].concat().into();
        Self { text, jumps: vec![(DOCUMENT_START.len(), kept.len() - content.len())], cut_at }
    }

    pub fn without(masked: &str, cuts: &[Span]) -> Self {
        let (mut text, mut jumps, mut at) = (String::new(), Vec::new(), 0);
        for cut in cuts {
            text += &masked[at..cut.start];
            jumps.push((text.len(), cut.end));
            at = cut.end;
        }
        Self { text: (text + &masked[at..]).into(), jumps, cut_at: None }
    }

    pub fn offset_in_source(&self, offset: usize) -> usize {
        let next = self.jumps.partition_point(|&(from, _)| from <= offset);
        match next.checked_sub(1).map(|last| self.jumps[last]) {
            Some((from, to)) => to + offset - from,
            None => self.jumps.first().map_or(offset, |&(_, to)| offset.min(to)),
        }
    }
}
