use std::sync::LazyLock;

use regex::Regex;

use crate::model::UNKNOWN_TEXT;
use crate::text::Span;

/// A `Snippet` is a copy of one piece of shell in a file. Whatever is not shell is blanked, so offsets stay the same.
pub struct Snippet {
    pub start: usize,
    pub text: String,
}

impl Snippet {
    pub fn copy(source: &str, span: Span) -> Self {
        Self { start: span.start, text: source[span].to_owned() }
    }

    /// Replaces `span` of the snippet's text with spaces, and keeps the line breaks in it.
    pub fn blank(&mut self, span: Span) {
        let blanks = self.text[span].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        self.text.replace_range(span.start..span.end, &blanks.collect::<String>());
    }

    /// Marks a template's `{{ name }}` or `%{ if }`, and a manual's `<name>`, as unknown text.
    pub fn hide_placeholders(&mut self) {
        static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\$?\{\{[^\n]*?\}\}|\{%[^\n]*?%\}|%\{[^\n}]*\}|<[A-Za-z_][A-Za-z0-9_ ./|,:-]*>")
                .expect("the pattern is tested")
        });
        let unknown = |found: &regex::Captures| UNKNOWN_TEXT.to_string().repeat(found[0].len());
        if self.text.contains(['<', '{']) {
            self.text = PLACEHOLDER.replace_all(&self.text, unknown).into_owned();
        }
    }
}
