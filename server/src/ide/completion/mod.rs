//! Completion: fill the half-typed text, read it again, and see what the cursor is on.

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
use super::place::Place;
use crate::analysis::{Document, View};
use crate::model::{Entry, Str};
use crate::syntax::CursorFill;
use crate::text::{Span, TextEdit, line_end, line_start};
use crate::tools::TOOLBOX;

#[derive(Default)]
pub struct CompletionList {
    /// Best first.
    pub items: Vec<Completion>,
    /// The next character may do more than narrow it.
    pub is_incomplete: bool,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// Markdown.
    pub documentation: Option<String>,
    /// On one line, around the cursor.
    pub edit: TextEdit,
    /// Where in the edit's text the cursor goes, if not at its end.
    pub cursor: Option<usize>,
    /// What an editor should match the text from the start of the edit against.
    pub filter: String,
    /// It leaves the cursor where the next list belongs.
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

    /// Neovim replaces the text from the earliest start in a list, whichever item is chosen.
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

    /// `None` if the fill does not put the cursor on something that parses and means something here.
    fn complete_filled(
        &self,
        view: &View,
        cursor: usize,
        fill: &CursorFill,
        trigger: Trigger,
    ) -> Option<CompletionList> {
        let (original, source) = (view.document, &*view.document.source);
        let start = cursor - fill.unquoted;
        let parts = [
            &source[..start],
            &fill.lead,
            &source[start..cursor],
            fill.filler,
            &source[cursor..fill.at],
            &fill.closing,
            &fill.scaffold,
            &source[fill.at..],
        ];
        let reread = (parts.concat().len() != source.len()).then(|| original.reading.reread(&parts.concat()));
        let filled = Filled { document: reread.as_ref().unwrap_or(original), view, start, cursor, fill };
        let inner = cursor + fill.lead.len();
        if filled.document.errors.iter().any(|error| error.span.touches(inner)) {
            return None;
        }
        let place = Place::find(filled.document, inner)?;
        let text = place.text()?;
        let typed = text.offset_of(inner)?;
        // Python joins a key that has no value yet to the key on the next line.
        if place.value.is_none() && filled.document.source[text.span].contains('\n') {
            return None;
        }
        // The line below a key that holds a map starts a key of that.
        if place.setting().is_some()
            && filled.document.source[place.entry.key.span.start..inner].contains('\n')
        {
            return None;
        }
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

struct Filled<'a> {
    document: &'a Document,
    view: &'a View<'a>,
    /// Where the fill's lead goes. This and the cursor are in the text before it was filled.
    start: usize,
    cursor: usize,
    fill: &'a CursorFill,
}

impl Filled<'_> {
    fn spell(&self, file: &str, entry: &Entry, text: &Str, suggestion: Suggestion) -> Option<Completion> {
        let Suggestion { label, kind, detail, documentation, change, filter, companion } = suggestion;
        let spliced = self.document.syntax().splice(text, &change)?;
        // What the editor sees before the typed word: an opening quote, or the start of a value that is requoted.
        let word_start = text.offsets.to_source(change.span).start.min(self.start);
        let mut edit = self.unfilled(spliced)?;
        // It can follow only where the value is still to be written.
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

    /// A closing quote that is already there closes the value instead, since not every editor replaces text
    /// after the cursor.
    fn followed_by_value(&self, edit: TextEdit, before: &str, after: &str) -> TextEdit {
        let rest = Span::new(edit.span.end, self.fill.at);
        let key_end = &self.view.document.source[rest];
        let (end, after) = if key_end == after { (rest.start, "") } else { (rest.end, after) };
        TextEdit::replace(
            Span::new(edit.span.start, end),
            format!("{}{key_end}{before}{CURSOR}{after}", edit.text),
        )
    }

    /// An edit of the filled text as an edit of the real one, which keeps the fill's lead and closing.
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
