//! Holding back the findings on a key or value while it is being typed.

use std::time::{Duration, Instant};

use lsp_types::Uri;

use super::Server;
use crate::ide::Diagnostic;
use crate::text::TextEdit;

/// Longer than a gap between keys, or a glance at a list of suggestions.
const PAUSE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Typing {
    cursor: Option<Cursor>,
    /// The document in which suggestions were given since the last change.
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
            text => text.chars().nth(1).is_none(),
        };
        let is_suggestion = self.suggested_in.take().is_some_and(|suggested| suggested == *uri);
        self.cursor = ((is_keystroke || is_suggestion) && !edit.text.contains('\n')).then(|| Cursor {
            uri: uri.clone(),
            offset: edit.span.start + edit.text.len(),
            pause_ends: Instant::now() + PAUSE,
        });
    }

    pub fn time_to_pause(&self) -> Option<Duration> {
        Some(self.cursor.as_ref()?.pause_ends.saturating_duration_since(Instant::now()))
    }

    pub fn uri(&self) -> Option<&Uri> {
        Some(&self.cursor.as_ref()?.uri)
    }
}

impl Server {
    /// Whether `diagnostic` is on what is being typed in `uri`.
    pub(super) fn is_held(&self, uri: &Uri, diagnostic: &Diagnostic) -> bool {
        let Some(cursor) = self.typing.cursor.as_ref().filter(|cursor| cursor.uri == *uri) else {
            return false;
        };
        self.file(uri).is_some_and(|open| open.file.is_being_typed(diagnostic.span, cursor.offset))
    }

    /// Reports what was held back.
    pub(super) fn stop_typing(&mut self) {
        let Some(uri) = self.typing.uri().cloned() else { return };
        let holds_any = self.all_diagnostics(&uri).iter().any(|diagnostic| self.is_held(&uri, diagnostic));
        self.typing.cursor = None;
        if holds_any {
            self.publish(&uri);
            self.ask_to_pull_again();
        }
        self.spread_edit(&uri);
    }
}
