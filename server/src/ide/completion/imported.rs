//! Completes a constant with what suits the resource that uses it in another file.

use super::filled::Filled;
use super::suggestion::{CompletionList, Suggestions, Trigger, Typed};
use super::values;
use crate::ide::File;
use crate::ide::place::CursorEntry;
use crate::source::FileSpan;
use crate::syntax::CursorFill;
use crate::text::{Span, SpanFile};

impl File {
    /// Returns where other files have written the values of this program's settings.
    pub fn imported_values(&self) -> Vec<FileSpan> {
        self.imported_settings().into_iter().map(|(_, written)| written).collect()
    }

    fn imported_settings(&self) -> Vec<(CursorEntry<'_>, FileSpan)> {
        let entries = self.parts.first().map(|part| CursorEntry::imported(self.document(part)));
        let settings = entries.into_iter().flatten().filter(|place| place.is_known(self.context()));
        settings
            .filter_map(|place| self.locate(place.text()?.span).map(|(written, _)| (place, written)))
            .collect()
    }

    /// Returns `None` unless `user` gives the string at `offset` to one of its settings.
    pub fn completions_for_user(
        &self,
        user: &File,
        offset: usize,
        trigger: Trigger,
    ) -> Option<CompletionList> {
        let is_here =
            |written: &FileSpan| written.file == self.context().file && written.span.touches(offset);
        let (place, _) = user.imported_settings().into_iter().find(|(_, written)| is_here(written))?;
        let whole = place
            .text()
            .filter(|text| text.is_empty() || text.offsets.is_one_piece(Span::of(text), text.span))?;
        let text = &whole.clone().in_file(SpanFile::Own);
        let typed = Typed { text, cursor: text.offset_of(offset)?, filler: 0 };
        if trigger == Trigger::Space {
            return None;
        }
        let Suggestions { items, is_incomplete, also_valid } =
            values::suggest(&place, user.context(), typed, trigger);
        let (view, fill) =
            (&self.view(self.parts.first()?, 0), &CursorFill { at: offset, ..CursorFill::default() });
        let filled = Filled { document: view.document, view, start: offset, cursor: offset, fill };
        let items = items
            .into_iter()
            .filter_map(|found| filled.spell(self.text(), place.entry, text, found))
            .collect();
        Some(self.on_cursor_line(CompletionList { items, is_incomplete, also_valid }, offset))
    }
}
