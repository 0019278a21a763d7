use std::ops::{Index, Range};

/// A half-open range of byte offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// Values from the files that a program imports have offsets from here on, past the end of any document.
    pub const OTHER_FILES: usize = 2 * crate::limits::FILE_BYTES;

    pub fn is_in_another_file(self) -> bool {
        self.end >= Self::OTHER_FILES
    }

    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end: end.max(start) }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn of(text: &str) -> Self {
        Self::new(0, text.len())
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Includes the end, because a cursor just after a word is still on it.
    pub fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub fn covers(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// Counted from the start of `outer`.
    pub fn within(self, outer: Span) -> Self {
        Self::new(self.start.saturating_sub(outer.start), self.end.saturating_sub(outer.start))
    }

    /// This span of `text` without the white space around it.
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
        span.start..span.end
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.start..span.end]
    }
}

impl Index<Span> for String {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.as_str()[span]
    }
}

/// Those of `spans` that touch `offset`. They must be in order, and not overlap.
pub fn touching(spans: &[Span], offset: usize) -> impl Iterator<Item = Span> {
    let later = &spans[spans.partition_point(|span| span.end < offset)..];
    later.iter().copied().take_while(move |span| span.start <= offset)
}

/// In order, without the empty ones, and with those that touch made one.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort();
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}

/// The run of `spans` that overlap `span`. They must be in order, and apart.
pub fn overlapping(spans: &[Span], span: Span) -> &[Span] {
    let later = &spans[spans.partition_point(|other| other.end <= span.start)..];
    &later[..later.partition_point(|other| other.start < span.end)]
}

/// The parts of `span` that lie outside all `holes`, which must be in order, and apart.
pub fn outside(span: Span, holes: &[Span]) -> Vec<Span> {
    let (mut parts, mut start) = (Vec::new(), span.start);
    for hole in overlapping(holes, span) {
        parts.push(Span::new(start, hole.start));
        start = hole.end;
    }
    parts.push(Span::new(start, span.end));
    parts.retain(|part| !part.is_empty());
    parts
}
