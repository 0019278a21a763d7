//! Finds lines, and converts between offsets and positions.

use std::sync::OnceLock;

use memchr::{memchr_iter, memchr2, memchr2_iter, memrchr2};

use super::Span;

/// A `ColumnUnit` says what a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnUnit {
    Utf8,
    Utf16,
    Character,
}

impl ColumnUnit {
    fn width(self, c: char) -> usize {
        self.count(c.encode_utf8(&mut [0; 4]).as_bytes())
    }

    /// Counts the units in `bytes`. A character counts at its first byte, so `bytes` may be cut anywhere.
    fn count(self, bytes: &[u8]) -> usize {
        let characters = || bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        match self {
            Self::Utf8 => bytes.len(),
            Self::Utf16 => characters() + bytes.iter().filter(|&&byte| byte >= 0xF0).count(),
            Self::Character => characters(),
        }
    }
}

/// A `Position` counts its line and its column from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Lines end at `\n`, `\r\n` and `\r`, and nowhere else, as in the Language Server Protocol.
pub struct LineIndex {
    starts: Vec<usize>,
    /// For each unit, this counts the units before each block of text. A minified file has all its findings on one
    /// line, which would be slow to count from its start.
    before_blocks: [OnceLock<Vec<usize>>; 3],
}

const BLOCK_BYTES: usize = 512;

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        Self {
            starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect(),
            before_blocks: Default::default(),
        }
    }

    pub fn position(&self, text: &str, offset: usize, unit: ColumnUnit) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let start = self.starts[line];
        let column = if offset - start <= BLOCK_BYTES {
            unit.count(&text.as_bytes()[start..offset])
        } else {
            self.units_before(text, offset, unit) - self.units_before(text, start, unit)
        };
        Position { line, column }
    }

    fn units_before(&self, text: &str, offset: usize, unit: ColumnUnit) -> usize {
        let before_blocks = self.before_blocks[unit as usize].get_or_init(|| {
            let mut counts = vec![0];
            for block in text.as_bytes().chunks(BLOCK_BYTES) {
                counts.push(counts[counts.len() - 1] + unit.count(block));
            }
            counts
        });
        let block = offset / BLOCK_BYTES;
        before_blocks[block] + unit.count(&text.as_bytes()[block * BLOCK_BYTES..offset])
    }

    /// Returns the offset of `position`. A position past the end of its line or of the text is clamped to that end.
    pub fn offset(&self, text: &str, position: Position, unit: ColumnUnit) -> usize {
        let Some(&start) = self.starts.get(position.line) else { return text.len() };
        let end = line_end(text, start);
        let mut column = 0;
        let reached = text[start..end].char_indices().find(|&(_, c)| {
            column += unit.width(c);
            column > position.column
        });
        reached.map_or(end, |(at, _)| start + at)
    }
}

/// Returns the span of each line, with its line break.
pub fn line_spans(text: &str) -> impl Iterator<Item = Span> {
    text.split_inclusive('\n')
        .scan(0, |start, line| Some(Span::of(line).shifted(std::mem::replace(start, *start + line.len()))))
}

pub fn line_start(text: &str, offset: usize) -> usize {
    memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// Returns the offset of the line break that ends this line, or of the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// Returns the leading white space of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> &str {
    &text[indentation(text, offset)]
}

/// Returns the span of the leading white space of the line that holds `offset`.
pub fn indentation(text: &str, offset: usize) -> Span {
    let start = line_start(text, offset);
    Span::new(start, text.len() - text[start..].trim_start_matches([' ', '\t']).len())
}

/// Returns `text` with `\n` in place of each `\r` that ends a line by itself, or `None` if it has no such line end.
/// Offsets and positions stay the same. All text passes through here as it comes in, so no parser meets a lone `\r`.
pub fn with_line_feeds(text: &str) -> Option<String> {
    let mut changed = None;
    for at in memchr_iter(b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n")) {
        changed.get_or_insert_with(|| text.to_owned()).replace_range(at..=at, "\n");
    }
    changed
}

/// Returns whether only white space stands before `offset` on its line.
pub fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// Returns the line break in use around `offset`.
pub fn line_ending(text: &str, offset: usize) -> &'static str {
    let end = line_end(text, offset);
    let at = if end < text.len() { end } else { line_start(text, offset).saturating_sub(1) };
    match (text.as_bytes().get(at), at.checked_sub(1).map(|before| text.as_bytes()[before])) {
        (Some(b'\r'), _) if text[at..].starts_with("\r\n") => "\r\n",
        (Some(b'\r'), _) => "\r",
        (Some(b'\n'), Some(b'\r')) => "\r\n",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::ColumnUnit::*;
    use super::*;

    #[test]
    fn only_the_protocols_line_breaks_count() {
        let text = "a\u{2028}b\u{85}\x0c\r\nc\rd\ne";
        assert_eq!(LineIndex::new(text).position(text, text.len(), Utf8), Position { line: 3, column: 1 });
    }

    #[test]
    fn columns_count_the_chosen_unit() {
        let text = "é😀x";
        let lines = LineIndex::new(text);
        for (unit, column) in [(Utf8, 6), (Utf16, 3), (Character, 2)] {
            assert_eq!(lines.position(text, 6, unit).column, column);
            assert_eq!(lines.offset(text, Position { line: 0, column }, unit), 6);
        }
    }

    #[test]
    fn columns_on_a_long_line() {
        let text = format!("é\n{}", "é😀x".repeat(1000));
        let lines = LineIndex::new(&text);
        for (unit, width) in [(Utf8, 7), (Utf16, 4), (Character, 3)] {
            for count in 0..=1000 {
                assert_eq!(
                    lines.position(&text, 3 + 7 * count, unit),
                    Position { line: 1, column: width * count }
                );
            }
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let text = "ab\r\n😀";
        let lines = LineIndex::new(text);
        assert_eq!(lines.offset(text, Position { line: 0, column: 99 }, Utf16), 2);
        assert_eq!(lines.offset(text, Position { line: 1, column: 1 }, Utf16), 4);
        assert_eq!(lines.offset(text, Position { line: 9, column: 0 }, Utf16), text.len());
    }

    #[test]
    fn the_last_line_borrows_the_line_break_before_it() {
        assert_eq!(line_ending("a\r\nb", 4), "\r\n");
        assert_eq!(line_ending("a", 1), "\n");
    }
}
