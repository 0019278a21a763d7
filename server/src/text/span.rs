use std::ops::{Index, Range};

/// Says which text a [`Span`] points into. A program numbers the files that it imports, and only it can name them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SpanFile {
    /// The text that is being checked.
    #[default]
    Own,
    Imported(u32),
}

/// A half-open range of byte offsets in one text. Spans of different files never touch, cover or overlap each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: SpanFile,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { file: SpanFile::Own, start, end: end.max(start) }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn of(text: &str) -> Self {
        Self::new(0, text.len())
    }

    pub fn in_file(self, file: SpanFile) -> Self {
        Self { file, ..self }
    }

    pub fn is_in_another_file(self) -> bool {
        self.file != SpanFile::Own
    }

    /// Returns the empty span at this span's start, in the same file.
    pub fn at_start(self) -> Self {
        Self { end: self.start, ..self }
    }

    /// Returns the empty span at this span's end, in the same file.
    pub fn at_end(self) -> Self {
        Self { start: self.end, ..self }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Tests an offset of the text that is being checked. The end counts, because a cursor just after a word is on it.
    pub fn touches(self, offset: usize) -> bool {
        self.covers(Self::at(offset))
    }

    pub fn covers(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.file == other.file && self.start < other.end && other.start < self.end
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { start: self.start + by, end: self.end + by, ..self }
    }

    /// Returns this span counted from the start of `outer`.
    pub fn within(self, outer: Span) -> Self {
        Self {
            start: self.start.saturating_sub(outer.start),
            end: self.end.saturating_sub(outer.start),
            ..self
        }
    }

    /// Returns this span of `text` without the white space around it.
    pub fn trimmed(self, text: &str) -> Self {
        let start = self.end - text[self].trim_start().len();
        Self::new(start, self.start + text[self].trim_end().len())
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl From<Span> for Range<usize> {
    fn from(span: Span) -> Self {
        assert!(!span.is_in_another_file(), "{span:?} would slice the wrong text");
        span.start..span.end
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[Range::from(span)]
    }
}

impl Index<Span> for String {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.as_str()[span]
    }
}

/// Returns the spans that touch `offset`. `spans` must be in order, and not overlap.
pub fn touching(spans: &[Span], offset: usize) -> impl Iterator<Item = Span> {
    let later = &spans[spans.partition_point(|span| span.at_end() < Span::at(offset))..];
    later.iter().copied().take_while(move |span| span.touches(offset))
}

/// Sorts the spans, drops the empty ones, and joins the spans that touch.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort();
    spans.dedup_by(|next, kept| {
        let joins = next.at_start() <= kept.at_end();
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}

/// Returns the spans that overlap `span`. `spans` must be in order, and apart.
pub fn overlapping(spans: &[Span], span: Span) -> &[Span] {
    let later = &spans[spans.partition_point(|other| other.at_end() <= span.at_start())..];
    &later[..later.partition_point(|other| other.at_start() < span.at_end())]
}

/// Returns the parts of `span` that lie outside all `holes`, which must be in order, and apart.
pub fn outside(span: Span, holes: &[Span]) -> Vec<Span> {
    let (mut parts, mut start) = (Vec::new(), span.start);
    for hole in overlapping(holes, span) {
        parts.push(Span::new(start, hole.start).in_file(span.file));
        start = hole.end;
    }
    parts.push(Span::new(start, span.end).in_file(span.file));
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imported(start: usize, end: usize) -> Span {
        Span::new(start, end).in_file(SpanFile::Imported(0))
    }

    #[test]
    fn the_same_offsets_in_another_file_are_another_place() {
        let (own, other) = (Span::new(0, 9), imported(2, 5));
        assert!(!own.covers(other) && !own.overlaps(other) && !other.touches(3));
        assert_eq!(merged(vec![other, own, imported(5, 12)]), [own, imported(2, 12)]);
        assert_eq!(outside(own, &[other]), [own]);
        assert_eq!(touching(&[own, other], 3).collect::<Vec<_>>(), [own]);
        assert_eq!(other.shifted(3).within(Span::at(1)).at_end(), imported(7, 7));
    }

    #[test]
    #[should_panic = "would slice the wrong text"]
    fn a_span_of_another_file_slices_no_text() {
        let _ = &"long enough"[imported(2, 5)];
    }
}
