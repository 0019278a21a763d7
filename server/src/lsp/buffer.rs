//! A buffer holds the text of an open document. A rope makes a change with many ranges cheap.

use std::sync::Arc;

use lsp_types::{self as lsp, TextDocumentContentChangeEvent as ChangeEvent};
use ropey::Rope;

use crate::text::{ColumnUnit, Span, TextEdit, with_line_feeds};

pub struct Buffer(Rope);

impl Buffer {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    pub fn text(&self) -> Arc<str> {
        let text = String::from(&self.0);
        with_line_feeds(&text).unwrap_or(text).into()
    }

    /// Applies a change, and returns it as an edit in byte offsets of the earlier text.
    pub fn apply(&mut self, change: ChangeEvent, unit: ColumnUnit) -> TextEdit {
        let edit = match change {
            ChangeEvent::TextDocumentContentChangePartial(change) => {
                let [start, end] = [change.range.start, change.range.end].map(|at| self.offset(at, unit));
                TextEdit::replace(Span::new(start.min(end), start.max(end)), change.text)
            }
            ChangeEvent::TextDocumentContentChangeWholeDocument(change) => {
                TextEdit::between(&String::from(&self.0), &change.text)
            }
        };
        let [start, end] = [edit.span.start, edit.span.end].map(|offset| self.0.byte_to_char(offset));
        self.0.remove(start..end);
        self.0.insert(start, &edit.text);
        edit
    }

    /// A position past the end of its line or of the text is clamped to that end.
    fn offset(&self, at: lsp::Position, unit: ColumnUnit) -> usize {
        let Some(line) = self.0.get_line(at.line as usize) else { return self.0.len_bytes() };
        let line_break =
            line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        let line = line.slice(..line.len_chars() - line_break);
        let column = at.character as usize;
        let characters = match unit {
            ColumnUnit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            ColumnUnit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            ColumnUnit::Character => column.min(line.len_chars()),
        };
        self.0.line_to_byte(at.line as usize) + line.char_to_byte(characters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{ColumnUnit, LineIndex, Position};

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn it_counts_positions_as_the_answers_do(text in "[aé😀\u{2028}\r\n]{0,12}", line in 0..6u32, column in 0..12u32) {
            for unit in [ColumnUnit::Utf8, ColumnUnit::Utf16, ColumnUnit::Character] {
                let expected = LineIndex::new(&text).offset(&text, Position { line: line as usize, column: column as usize }, unit);
                assert_eq!(Buffer::new(&text).offset(lsp::Position::new(line, column), unit), expected);
            }
        }
    }
}
