//! The text that the parser is given: the masked text, without what is left unread or is past the limit.

use std::borrow::Cow;

use super::template::Hole;
use crate::limits;

pub struct ParserText<'a> {
    pub text: Cow<'a, str>,
    /// Where each piece starts here, and in the source. Empty where the two texts are one.
    pieces: Vec<(usize, usize)>,
    /// Where in the source it ends, if that is early.
    pub cut_at: Option<usize>,
}

impl<'a> ParserText<'a> {
    pub fn new(masked: &'a str, unread: &[Hole]) -> Self {
        let is_large = masked.len() > limits::WHOLE_DOCUMENT_BYTES;
        if unread.is_empty() && !is_large {
            return Self { text: masked.into(), pieces: Vec::new(), cut_at: None };
        }
        let (mut text, mut pieces, mut at) = (String::new(), Vec::new(), 0);
        // The parser holds all tokens of what may turn out to be a key. After `---`, nothing can be one.
        if is_large && masked.trim_ascii_start().starts_with(['{', '[']) {
            text.push_str("--- ");
            at = masked.len() - masked.trim_ascii_start().len();
        }
        for (end, next) in
            unread.iter().map(|hole| (hole.span.start, hole.span.end)).chain([(masked.len(), 0)])
        {
            pieces.push((text.len(), at));
            text.push_str(&masked[at..end.max(at)]);
            at = next;
        }
        let cut = memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes()).nth(limits::VALUES);
        text.truncate(cut.unwrap_or(text.len()));
        let mut whole = Self { text: text.into(), pieces, cut_at: None };
        whole.cut_at = cut.map(|cut| whole.start_in_source(cut));
        whole
    }

    pub fn start_in_source(&self, offset: usize) -> usize {
        self.in_source(offset, self.pieces.partition_point(|&(start, _)| start <= offset))
    }

    /// What ends where two pieces meet belongs to the first.
    pub fn end_in_source(&self, offset: usize) -> usize {
        self.in_source(offset, self.pieces.partition_point(|&(start, _)| start < offset))
    }

    fn in_source(&self, offset: usize, pieces_begun: usize) -> usize {
        let piece = self.pieces.get(pieces_begun.saturating_sub(1));
        piece.map_or(offset, |&(start, start_in_source)| start_in_source + offset.saturating_sub(start))
    }
}
