//! Completion fills in the half-typed text so that it parses, reads the document again, and sees what the cursor is on.

mod attributes;
mod keys;
mod path;
mod suggestion;
mod values;
mod waits;

use keys::TypedKey;
use suggestion::{CURSOR, Suggestion, Suggestions, Typed};
pub use suggestion::{CompletionKind, Trigger};

use super::File;
use super::place::CursorEntry;
use crate::analysis::{Document, View};
use crate::model::{Entry, Str};
use crate::syntax::CursorFill;
use crate::text::{Span, TextEdit, line_end, line_start};
use crate::tools::TOOLBOX;

#[derive(Default)]
pub struct CompletionList {
    /// The best item comes first.
    pub items: Vec<Completion>,
    /// The next character may do more than narrow the list.
    pub is_incomplete: bool,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// The documentation is Markdown.
    pub documentation: Option<String>,
    /// The edit is on one line, and touches the cursor.
    pub edit: TextEdit,
    /// The cursor goes to this offset in the edit's text, or else to the end of that text.
    pub cursor: Option<usize>,
    /// An editor should match the text from the start of the edit against this filter.
    pub filter: String,
    /// The editor should open another list once this item is accepted.
    pub leads_on: bool,
}

impl File {
    pub fn completions(&self, offset: usize, trigger: Trigger) -> CompletionList {
        let found = self.views_at(offset).find_map(|(view, cursor)| {
            let document = view.document;
            if document.comments.iter().any(|comment| comment.start < cursor && cursor <= comment.end) {
                return None;
            }
            document
                .syntax()
                .fills(cursor, &TOOLBOX.vocabulary)
                .into_iter()
                .find_map(|fill| self.complete_filled(&view, cursor, &fill, trigger))
        });
        let line = Span::new(line_start(self.text(), offset), line_end(self.text(), offset));
        let fits = |completion: &Completion| {
            line.covers(completion.edit.span) && completion.edit.span.touches(offset)
        };
        let mut list = found.unwrap_or_default();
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
        let reread = (source.len() != original.source.len()).then(|| original.reading.reread(&source));
        let filled = Filled { document: reread.as_ref().unwrap_or(original), view, start, cursor, fill };
        let inner = cursor + fill.lead.len();
        let place = filled.entry_at(inner)?;
        let text = place.text()?;
        let typed = text.offset_of(inner)?;
        let is_quoted_value = place.value.is_some() && fill.lead.is_empty() && fill.filler.is_empty();
        if trigger == Trigger::Typing && typed == 0 && !is_quoted_value {
            return Some(CompletionList::default());
        }
        let is_unquoted = fill.unquoted > 0;
        let Suggestions { items: suggestions, is_incomplete } = match place.value {
            None if let Some(wait) = place.wait(self.context()).filter(|wait| wait.keyed.is_some()) => {
                Suggestions { items: path::suggest_plain(&wait.context, text, typed), is_incomplete: false }
            }
            None => Suggestions {
                items: keys::suggest(self, &place, TypedKey { start: &text[..typed], is_unquoted }),
                is_incomplete: false,
            },
            Some(_) if is_unquoted => Suggestions::default(),
            Some(_) => values::suggest(
                &place,
                self.context(),
                Typed { text, cursor: typed, filler: fill.filler.len() },
                trigger,
            ),
        };
        let spelled =
            suggestions.into_iter().filter_map(|found| filled.spell(self.text(), place.entry, text, found));
        Some(CompletionList { items: spelled.collect(), is_incomplete })
    }
}

/// Returns `source` with the parts of `fill` around the typed word, which lies between `start` and `cursor`.
fn filled_source(source: &str, start: usize, cursor: usize, fill: &CursorFill) -> String {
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
struct Filled<'a> {
    document: &'a Document,
    view: &'a View<'a>,
    /// The fill's lead goes at this offset. Both `start` and `cursor` are offsets in the text before it was filled.
    start: usize,
    cursor: usize,
    fill: &'a CursorFill,
}

impl Filled<'_> {
    /// Finds the key or the value at `offset` in the filled text, unless the text there is broken or misread.
    fn entry_at(&self, offset: usize) -> Option<CursorEntry<'_>> {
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
                && !key.is_in_another_file()
                && has_line_break(Span::new(key.start, offset))
        };
        (!is_joined_key && !is_nested_key()).then_some(place)
    }

    /// Spells a suggestion for the string `text` as a completion in the file.
    fn spell(&self, file: &str, entry: &Entry, text: &Str, suggestion: Suggestion) -> Option<Completion> {
        let Suggestion { label, kind, detail, documentation, change, filter, companion } = suggestion;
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
        let mut leads_on = kind == CompletionKind::Form || edit.text.ends_with(": ");
        if let (CompletionKind::Key, Some((before, after))) = (kind, &self.fill.around_value) {
            edit = self.followed_by_value(edit, before, after);
            leads_on = true;
        }
        let mut edit = self.view.edit_in_file(edit)?;
        let lead =
            file.get(edit.span.start..self.view.span_in_file(Span::at(word_start)).start).unwrap_or_default();
        let cursor = edit.text.find(CURSOR);
        edit.text.retain(|c| c != CURSOR);
        let filter = format!("{lead}{}", filter.unwrap_or_else(|| change.text.replace(CURSOR, "")));
        Some(Completion { label, kind, detail, documentation, edit, cursor, filter, leads_on })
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

#[cfg(test)]
mod tests;
