//! This module tracks where the user is typing, and when the typing ends in a pause.

use std::time::{Duration, Instant};

use lsp_types::Uri;

use crate::text::TextEdit;

/// A pause is longer than the gap between keys, or a glance at a list of suggestions.
const PAUSE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Typing {
    cursor: Option<Cursor>,
    /// Suggestions were given in this document since the last change.
    pub suggested_in: Option<Uri>,
}

struct Cursor {
    uri: Uri,
    offset: usize,
    pause_ends: Instant,
}

impl Typing {
    /// A keystroke or an accepted suggestion is typing. A paste, an undo or a fix is not.
    pub fn note(&mut self, uri: &Uri, edit: &TextEdit) {
        let is_keystroke = match edit.text.as_str() {
            "" => edit.span.len() <= char::MAX_LEN_UTF8,
            "()" | "[]" | "{}" | "\"\"" | "''" | "``" => true,
            text => text.chars().nth(1).is_none() || is_new_line(text),
        };
        let is_suggestion = self.suggested_in.take().is_some_and(|suggested| suggested == *uri);
        self.cursor = (is_keystroke || (is_suggestion && !edit.text.contains('\n'))).then(|| Cursor {
            uri: uri.clone(),
            offset: edit.span.start + edit.text.len(),
            pause_ends: Instant::now() + PAUSE,
        });
    }

    pub fn time_to_pause(&self) -> Option<Duration> {
        Some(self.cursor.as_ref()?.pause_ends.saturating_duration_since(Instant::now()))
    }

    pub fn cursor_in(&self, uri: &Uri) -> Option<usize> {
        self.cursor.as_ref().filter(|cursor| cursor.uri == *uri).map(|cursor| cursor.offset)
    }

    pub fn stop(&mut self) {
        self.cursor = None;
    }

    pub fn uri(&self) -> Option<&Uri> {
        Some(&self.cursor.as_ref()?.uri)
    }
}

/// Returns whether `text` is one line break, with any indentation that the editor adds.
fn is_new_line(text: &str) -> bool {
    text.trim().is_empty() && text.matches('\n').count() == 1
}
