use std::rc::Rc;

use super::{Span, SpanFile};

/// A `MappedRun` pairs a run of decoded text with the source that spells it. If both have the same length, they map
/// byte for byte.
#[derive(Clone, Copy, Debug)]
pub struct MappedRun {
    decoded: Span,
    source: Span,
}

impl MappedRun {
    fn is_verbatim(&self) -> bool {
        self.decoded.len() == self.source.len()
    }
}

/// Maps offsets in a decoded string to the escaped, folded or concatenated source that spells it.
#[derive(Clone, Debug)]
pub enum OffsetMap {
    /// The text stands as it is in the source that is being checked, from this offset.
    Verbatim(usize),
    Runs(Rc<[MappedRun]>),
}

impl OffsetMap {
    pub fn to_source(&self, span: Span) -> Span {
        let runs = match self {
            Self::Verbatim(start) => return span.shifted(*start),
            Self::Runs(runs) => runs,
        };
        let ending = |offset: usize| {
            let run = runs[runs.partition_point(|p| p.decoded.end < offset).min(runs.len() - 1)];
            if run.is_verbatim() {
                run.source.at_start().shifted(offset.min(run.decoded.end) - run.decoded.start)
            } else if offset == run.decoded.start {
                run.source.at_start()
            } else {
                run.source.at_end()
            }
        };
        match runs.get(runs.partition_point(|p| p.decoded.end <= span.start)) {
            Some(run) if !span.is_empty() => {
                let within = if run.is_verbatim() { span.start - run.decoded.start } else { 0 };
                // A span that goes on in another file ends with its first run.
                let end =
                    Some(ending(span.end)).filter(|end| end.file == run.source.file).unwrap_or(run.source);
                Span::new(run.source.start + within, end.end).in_file(run.source.file)
            }
            _ => ending(span.start),
        }
    }

    /// Returns whether the source of the decoded `part` lies within the source span `whole`, or is one unbroken
    /// stretch.
    pub fn is_one_piece(&self, part: Span, whole: Span) -> bool {
        let Self::Runs(runs) = self else { return true };
        let first = runs.partition_point(|run| run.decoded.end <= part.start);
        let runs = &runs[first..runs.partition_point(|run| run.decoded.start < part.end).max(first)];
        runs.iter().all(|run| whole.covers(run.source))
            || runs.windows(2).all(|pair| pair[0].source.at_end() == pair[1].source.at_start())
    }

    /// Returns the map of a string of `length` bytes that is written at the same offsets in `file`.
    pub fn in_file(self, file: SpanFile, length: usize) -> Self {
        let moved = |run: &MappedRun| MappedRun { source: run.source.in_file(file), ..*run };
        match self {
            Self::Verbatim(_) if file == SpanFile::Own => self,
            Self::Runs(ref runs) if runs.iter().all(|run| run.source.file == file) => self,
            Self::Verbatim(start) => {
                let decoded = Span::new(0, length);
                Self::Runs([moved(&MappedRun { decoded, source: decoded.shifted(start) })].into())
            }
            Self::Runs(runs) => Self::Runs(runs.iter().map(moved).collect()),
        }
    }

    /// Returns the runs of source that spell the string. A string that is written verbatim has none.
    pub fn sources(&self) -> impl Iterator<Item = Span> {
        let runs = if let Self::Runs(runs) = self { &runs[..] } else { &[] };
        runs.iter().map(|run| run.source)
    }

    /// Returns the offset in `decoded` of a cursor in the source, if the cursor is inside the string.
    pub fn to_decoded(&self, decoded: &str, offset: usize) -> Option<usize> {
        let found = match self {
            Self::Verbatim(start) => offset.checked_sub(*start)?,
            Self::Runs(runs) => {
                let run = runs.iter().rfind(|run| run.source.touches(offset))?;
                if run.is_verbatim() {
                    run.decoded.start + offset - run.source.start
                } else if offset == run.source.start {
                    run.decoded.start
                } else {
                    run.decoded.end
                }
            }
        };
        decoded.is_char_boundary(found).then_some(found)
    }
}

/// Builds a decoded string together with its [`OffsetMap`].
pub struct Decoded {
    text: String,
    runs: Vec<MappedRun>,
    start: usize,
}

impl Decoded {
    /// `start` is where the contents begin in the source, which an empty string needs.
    pub fn starting_at(start: usize) -> Self {
        Self { text: String::new(), runs: Vec::new(), start }
    }

    pub fn push(&mut self, text: &str, source: Span) {
        if text.is_empty() {
            return;
        }
        let run = MappedRun { decoded: Span::of(text).shifted(self.text.len()), source };
        self.text.push_str(text);
        match self.runs.last_mut() {
            Some(last)
                if last.is_verbatim() && run.is_verbatim() && last.source.at_end() == source.at_start() =>
            {
                last.decoded.end = run.decoded.end;
                last.source.end = source.end;
            }
            _ => self.runs.push(run),
        }
    }

    pub fn push_char(&mut self, c: char, source: Span) {
        self.push(c.encode_utf8(&mut [0; 4]), source);
    }

    pub fn finish(self) -> (String, OffsetMap) {
        let map = match self.runs.as_slice() {
            [] => OffsetMap::Verbatim(self.start),
            [only] if only.is_verbatim() && !only.source.is_in_another_file() => {
                OffsetMap::Verbatim(only.source.start)
            }
            _ => OffsetMap::Runs(self.runs.into()),
        };
        (self.text, map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escape_maps_as_a_whole() {
        // The source is "a\tb", quotes included.
        let mut decoded = Decoded::starting_at(1);
        decoded.push("a", Span::new(1, 2));
        decoded.push("\t", Span::new(2, 4));
        decoded.push("b", Span::new(4, 5));
        let (text, map) = decoded.finish();
        assert_eq!(map.to_source(Span::new(1, 2)), Span::new(2, 4));
        assert_eq!(map.to_source(Span::new(2, 3)), Span::new(4, 5));
        assert_eq!(map.to_source(Span::at(3)), Span::at(5));
        assert_eq!(map.to_decoded(&text, 4), Some(2));
        assert_eq!(map.to_decoded(&text, 6), None);
    }
}
