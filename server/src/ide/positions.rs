//! Lines and columns of a span in any file.

use std::sync::Arc;

use super::File;
use crate::source::{FileSpan, Sources};
use crate::text::{ColumnUnit, LineIndex, Position};

/// Many findings may point into one file, so the file is read and indexed once.
struct IndexedText {
    text: Arc<str>,
    lines: LineIndex,
}

impl File {
    /// Returns where a span starts and ends, in this file or another. Returns `None` if that file cannot be read.
    pub fn positions(&self, place: &FileSpan, unit: ColumnUnit) -> Option<[Position; 2]> {
        let (path, offsets) = (place.file.path(), [place.span.start, place.span.end]);
        if place.file == self.context().file {
            return Some(offsets.map(|offset| self.position(offset, unit)));
        }
        let index = |sources: &Sources| {
            let text = sources.read(path).ok()?;
            Some(IndexedText { lines: LineIndex::new(&text), text })
        };
        let indexed = self.context().sources.parsed(path, index);
        let IndexedText { text, lines } = Option::as_ref(&indexed)?;
        Some(offsets.map(|offset| lines.position(text, offset, unit)))
    }
}
