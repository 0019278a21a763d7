use std::ops::Deref;
use std::rc::Rc;

use crate::text::{Decoded, OffsetMap, Span, SpanFile};

/// This character stands in a string for a part that is filled in later. It is one byte long.
pub const UNKNOWN_TEXT: char = '\u{1a}';

/// A decoded string that knows where each of its characters was written.
#[derive(Clone, Debug)]
pub struct Str {
    pub text: Rc<str>,
    /// The whole literal, with its quotes.
    pub span: Span,
    pub offsets: OffsetMap,
}

impl Str {
    pub fn verbatim(text: &str, start: usize, span: Span) -> Self {
        Self { text: text.into(), span, offsets: OffsetMap::Verbatim(start) }
    }

    pub fn decoded(decoded: Decoded, span: Span) -> Self {
        let (text, offsets) = decoded.finish();
        // An empty string has no run that names its file.
        let offsets = if text.is_empty() { offsets.in_file(span.file, 0) } else { offsets };
        Self { text: text.into(), span, offsets }
    }

    /// Makes a string whose characters are not written out at `span`. The code there only stands for the string.
    pub fn standing_at(text: &str, span: Span) -> Self {
        let mut decoded = Decoded::starting_at(span.start);
        decoded.push(text, span);
        Self::decoded(decoded, span)
    }

    /// Returns where `part` of the text was written, without a final line break. For a part that is empty, or pieced
    /// together from several places, it returns the whole literal.
    pub fn span_of(&self, part: Span) -> Span {
        let visible = self.text[part].trim_end_matches('\n').len();
        let part = Span::new(part.start, part.start + visible);
        if part.is_empty() || !self.offsets.is_one_piece(part, self.span) {
            return self.span;
        }
        self.offsets.to_source(part)
    }

    /// Returns this string as one that is written at the same offsets in `file`.
    pub fn in_file(self, file: SpanFile) -> Self {
        Self { span: self.span.in_file(file), offsets: self.offsets.in_file(file, self.text.len()), ..self }
    }

    /// Returns the span of the literal without its quotes.
    pub fn contents(&self) -> Span {
        self.span_of(Span::of(self))
    }

    pub fn is_partly_in_another_file(&self) -> bool {
        self.span.is_in_another_file() || self.offsets.sources().any(Span::is_in_another_file)
    }

    pub fn offset_of(&self, source_offset: usize) -> Option<usize> {
        self.span.touches(source_offset).then(|| self.offsets.to_decoded(self, source_offset))?
    }
}

impl Deref for Str {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
