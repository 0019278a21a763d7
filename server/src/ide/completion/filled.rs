//! Spells the suggestions for a text that was filled in as edits of the real text.

use super::suggestion::{AfterKey, CURSOR, Completion, CompletionKind, Suggestion};
use crate::analysis::{Document, View};
use crate::ide::place::CursorEntry;
use crate::model::{Entry, Str};
use crate::syntax::CursorFill;
use crate::text::{Span, TextEdit};

/// Returns `source` with the parts of `fill` around the typed word, which lies between `start` and `cursor`.
pub(super) fn filled_source(source: &str, start: usize, cursor: usize, fill: &CursorFill) -> String {
    [
        &source[..start],
        &fill.lead,
        &source[start..cursor],
        fill.filler,
        &source[cursor..fill.at],
        &fill.closing,
        &fill.scaffold,
        &source[fill.at..],
    ]
    .concat()
}

/// Holds the document that was read with a fill, and turns its edits into edits of the real file.
pub(super) struct Filled<'a> {
    pub document: &'a Document,
    pub view: &'a View<'a>,
    /// The fill's lead goes at this offset. Both `start` and `cursor` are offsets in the text before it was filled.
    pub start: usize,
    pub cursor: usize,
    pub fill: &'a CursorFill,
}

impl Filled<'_> {
    /// Finds the key or the value at `offset` in the filled text, unless the text there is broken or misread.
    pub(super) fn entry_at(&self, offset: usize) -> Option<CursorEntry<'_>> {
        if self.document.errors.iter().any(|error| error.span.touches(offset)) {
            return None;
        }
        let place = CursorEntry::find(self.document, offset)?;
        let text = place.text().filter(|text| text.offset_of(offset).is_some())?;
        let has_line_break = |span: Span| self.document.source[span].contains('\n');
        // Python joins a key that has no value yet to the key on the next line.
        let is_joined_key = place.value.is_none() && has_line_break(text.span);
        // The line below a setting's key starts a key of the nested map, and not the setting's value.
        let key = place.entry.key.span;
        let is_nested_key = || {
            place.setting().is_some()
                && !place.holds_choices()
                && !key.is_in_another_file()
                && has_line_break(Span::new(key.start, offset))
                && !self.document.source[text.span].starts_with(['|', '>'])
        };
        (!is_joined_key && !is_nested_key()).then_some(place)
    }

    /// Spells a suggestion for the string `text` as a completion in the file.
    pub(super) fn spell(
        &self,
        file: &str,
        entry: &Entry,
        text: &Str,
        suggestion: Suggestion,
    ) -> Option<Completion> {
        let Suggestion { label, kind, detail, documentation, change, filter, companion, after_key } =
            suggestion;
        let spliced = self.document.syntax().splice(text, &change)?;
        // The editor may see text before the typed word: an opening quote, or the start of a value that gets new
        // quotes.
        let word_start = text.offsets.to_source(change.span).start.min(self.start);
        let mut edit = self.unfilled(spliced)?;
        // The companion entry can follow only if the value is still to be written.
        if let Some((key, value)) = companion
            && !self.fill.closing.is_empty()
        {
            edit.text.extend(
                self.document.syntax().next_entry(entry, &key, &value).map(|next| format!("{CURSOR}{next}")),
            );
        }
        let mut is_new_key =
            kind == CompletionKind::Key && !self.fill.closing.trim_matches(['"', '\'']).is_empty();
        if let (CompletionKind::Key, Some((before, after))) = (kind, &self.fill.around_value) {
            edit = self.followed_by_value(edit, before, after);
            is_new_key = true;
        }
        if is_new_key {
            self.prepare_value(&mut edit.text, entry, after_key);
        }
        let leads_on = kind == CompletionKind::Form || (is_new_key && after_key != AfterKey::FreeValue);
        let mut edit = self.view.edit_in_file(edit)?;
        let lead =
            file.get(edit.span.start..self.view.span_in_file(Span::at(word_start)).start).unwrap_or_default();
        let cursor = edit.text.find(CURSOR);
        edit.text.retain(|c| c != CURSOR);
        let filter = format!("{lead}{}", filter.unwrap_or_else(|| change.text.replace(CURSOR, "")));
        Some(Completion { label, kind, detail, documentation, edit, cursor, filter, leads_on })
    }

    /// Adds the quotes of a number or the braces of a block to the `text` of a new key.
    fn prepare_value(&self, text: &mut String, entry: &Entry, after_key: AfterKey) {
        let key = text.trim_end_matches(CURSOR);
        let block = self.document.syntax().empty_block(entry).zip(key.strip_suffix(" = "));
        *text = match (after_key, block) {
            (AfterKey::Block, Some(((open, close), name))) => format!("{name}{open}{CURSOR}{close}"),
            (AfterKey::QuotedKeys, Some(((open, close), name))) => {
                format!("{name} ={open}\"{CURSOR}\"{close}")
            }
            (AfterKey::QuotedNumber, _) if key.ends_with(": ") => format!("{key}\"{CURSOR}\""),
            _ => return,
        };
    }

    /// Extends the edit of a key with the punctuation for its value. A closing quote that is already there is reused to
    /// close the value, since not every editor replaces text after the cursor.
    fn followed_by_value(&self, edit: TextEdit, before: &str, after: &str) -> TextEdit {
        let rest = Span::new(edit.span.end, self.fill.at);
        let key_end = &self.view.document.source[rest];
        let (end, after) = if key_end == after { (rest.start, "") } else { (rest.end, after) };
        TextEdit::replace(
            Span::new(edit.span.start, end),
            format!("{}{key_end}{before}{CURSOR}{after}", edit.text),
        )
    }

    /// Turns an edit of the filled text into an edit of the real text. The result also writes the fill's lead and
    /// closing.
    fn unfilled(&self, edit: TextEdit) -> Option<TextEdit> {
        let (filled, fill) = (&*self.document.source, self.fill);
        let added = fill.lead.len() + fill.filler.len();
        let closed = fill.at + added + fill.closing.len();
        let start = edit.span.start.min(self.start);
        let (end, closing) = if fill.closing.is_empty() {
            (edit.span.end.checked_sub(added)?, "")
        } else {
            (fill.at, filled.get(edit.span.end..closed)?)
        };
        let text = [
            filled.get(start..edit.span.start).filter(|lead| fill.lead.starts_with(lead))?,
            &edit.text,
            closing,
        ]
        .concat();
        (end >= self.cursor).then(|| TextEdit::replace(Span::new(start, end), text))
    }
}
