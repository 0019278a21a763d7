//! Completion fills in the half-typed text so that it parses, reads the document again, and sees what the cursor is on.

mod attributes;
mod cel;
mod filled;
mod imported;
mod keys;
mod path;
mod suggestion;
mod values;
mod waits;

use filled::{Filled, filled_source};
use keys::TypedKey;
pub use suggestion::{Completion, CompletionKind, CompletionList, Trigger};
use suggestion::{Suggestions, Typed};

use super::File;
use super::place::CursorEntry;
use crate::analysis::{Document, SectionKind, View};
use crate::model::Item;
use crate::syntax::CursorFill;
use crate::text::{Span, line_end, line_start};
use crate::tools::TOOLBOX;

impl File {
    pub fn completions(&self, offset: usize, trigger: Trigger) -> CompletionList {
        let found = self.views_at(offset).find_map(|(view, cursor)| {
            let document = view.document;
            let is_in_comment =
                document.comments.iter().any(|comment| comment.start < cursor && cursor <= comment.end);
            let has_command = || document.items.iter().any(|item| matches!(item, Item::Command(_)));
            if is_in_comment || (trigger == Trigger::Space && !has_command()) {
                return None;
            }
            document
                .syntax()
                .fills(cursor, &TOOLBOX.vocabulary)
                .into_iter()
                .find_map(|fill| self.complete_filled(&view, cursor, &fill, trigger))
                .or_else(|| self.in_flag(document, cursor))
        });
        self.on_cursor_line(found.unwrap_or_default(), offset)
    }

    /// Keeps an editor's words away from an unquoted `true` or `false` of a known key.
    fn in_flag(&self, document: &Document, cursor: usize) -> Option<CompletionList> {
        let place = CursorEntry::find(document, cursor).filter(|place| place.is_known(self.context()))?;
        let written = &document.source[place.value?.span];
        let is_flag = ["true", "false"].iter().any(|flag| flag.starts_with(written));
        is_flag.then(|| CompletionList { is_incomplete: true, ..CompletionList::default() })
    }

    /// Keeps the items that an editor can apply at `offset`.
    fn on_cursor_line(&self, mut list: CompletionList, offset: usize) -> CompletionList {
        let line = Span::new(line_start(self.text(), offset), line_end(self.text(), offset));
        let fits = |completion: &Completion| {
            line.covers(completion.edit.span) && completion.edit.span.touches(offset)
        };
        list.items.retain(fits);
        self.start_together(&mut list.items);
        list
    }

    /// Makes every edit start at the same offset, because Neovim replaces the text from the earliest start in a list,
    /// whichever item is chosen.
    fn start_together(&self, items: &mut [Completion]) {
        let Some(start) = items.iter().map(|item| item.edit.span.start).min() else { return };
        for item in items {
            let kept = &self.text()[start..item.edit.span.start];
            item.edit.span.start = start;
            item.edit.text.insert_str(0, kept);
            item.filter.insert_str(0, kept);
            item.cursor = item.cursor.map(|cursor| cursor + kept.len());
        }
    }

    /// Completes the text with one fill. Returns `None` unless the filled text parses, and has the cursor on a known
    /// key or value.
    fn complete_filled(
        &self,
        view: &View,
        cursor: usize,
        fill: &CursorFill,
        trigger: Trigger,
    ) -> Option<CompletionList> {
        let original = view.document;
        let start = cursor - fill.unquoted;
        let source = filled_source(&original.source, start, cursor, fill);
        let reread =
            if source.len() == original.source.len() { None } else { Some(original.reread(&source)?) };
        let filled = Filled { document: reread.as_ref().unwrap_or(original), view, start, cursor, fill };
        let inner = cursor + fill.lead.len();
        let place = filled.entry_at(inner)?;
        let text = place.text()?;
        let typed = text.offset_of(inner)?;
        let is_quoted_value = place.value.is_some() && fill.lead.is_empty() && fill.filler.is_empty();
        let keyed_wait =
            place.wait(self.context()).filter(|wait| wait.keyed.is_some() && place.value.is_none());
        // A map without known keys has paths as keys. A path needs quotes, which another fill adds.
        if matches!(place.section.kind, SectionKind::Settings([]))
            && place.value.is_none()
            && !fill.filler.is_empty()
        {
            return None;
        }
        let is_in_command = matches!(place.section.kind, SectionKind::Words(_));
        let opens_by_itself = match trigger {
            Trigger::Request => true,
            Trigger::Typing => typed > 0 || is_quoted_value || keyed_wait.is_some(),
            Trigger::Space => is_in_command,
        };
        if !opens_by_itself {
            return Some(CompletionList::default());
        }
        let is_unquoted = fill.unquoted > 0;
        let Suggestions { items, is_incomplete, also_valid } = match place.value {
            None if let Some(wait) = keyed_wait => {
                Suggestions::of(path::suggest_plain(&wait.context, text, typed))
            }
            None => keys::suggest(self, &place, TypedKey { start: &text[..typed], is_unquoted }),
            Some(_) if is_unquoted => Suggestions::default(),
            Some(_) if let Some(targets) = self.targets(view, &place) => {
                values::among(targets, Typed { text, cursor: typed, filler: fill.filler.len() })
            }
            Some(_) => values::suggest(
                &place,
                self.context(),
                Typed { text, cursor: typed, filler: fill.filler.len() },
                trigger,
            ),
        };
        let spelled =
            items.into_iter().filter_map(|found| filled.spell(self.text(), place.entry, text, found));
        Some(CompletionList { items: spelled.collect(), is_incomplete, also_valid })
    }
}

#[cfg(test)]
mod tests;
