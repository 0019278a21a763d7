//! Finds the text that the user is still typing, so that its findings can be held back.

use super::Diagnostic;
use super::File;
use super::place::CursorEntry;
use crate::text::Span;

/// Holds the cursor, and the span of the key or the value that is being typed there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BeingTyped {
    cursor: Option<usize>,
    span: Option<Span>,
}

impl BeingTyped {
    pub fn touches(self, span: Span) -> bool {
        self.cursor.is_some_and(|cursor| span.touches(cursor))
            || self.span.is_some_and(|typed| typed.overlaps(span))
    }
}

impl File {
    pub fn being_typed(&self, cursor: usize) -> BeingTyped {
        let Some(before) = self.text().get(..cursor) else { return BeingTyped::default() };
        // A space at the end of an unquoted value is not part of it yet.
        let cursor = before.trim_end_matches(' ').len();
        BeingTyped { cursor: Some(cursor), span: self.typed_at(cursor) }
    }

    fn typed_at(&self, cursor: usize) -> Option<Span> {
        self.views_at(cursor).find_map(|(view, offset)| {
            let place = CursorEntry::find(view.document, offset)?;
            match place.value {
                Some(value) if value.as_map().is_some() => None,
                Some(value) => Some(view.span_in_file(value.span)),
                None => Some(view.span_in_file(place.entry.key.span)),
            }
        })
    }

    /// Tells whether the cursor is in the part that a finding calls incomplete, or on the line that continues that
    /// part.
    pub fn is_being_completed(&self, diagnostic: &Diagnostic, cursor: usize) -> bool {
        let Some(part) = diagnostic.finding.held_within else { return false };
        let start =
            diagnostic.span.start.saturating_sub(diagnostic.finding.span.start.saturating_sub(part.start));
        let after = self.text().get((start + part.len()).min(cursor)..cursor);
        start <= cursor && after.is_some_and(|after| !after.trim().contains('\n'))
    }
}
