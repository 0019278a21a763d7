//! Searching a text for any of several words at once, in upper or lower case.

use regex::bytes::{Regex, RegexBuilder};

pub struct WordSearch {
    anywhere: Regex,
    /// This pattern also takes the sign after the word.
    before_a_sign: Regex,
}

impl WordSearch {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let any = words.into_iter().map(regex::escape).collect::<Vec<_>>().join("|");
        let build = |pattern: &str| {
            RegexBuilder::new(pattern)
                .unicode(false)
                .case_insensitive(true)
                .build()
                .expect("escaped words are a pattern")
        };
        Self { anywhere: build(&any), before_a_sign: build(&format!("(?:{any})(?:[^a-z0-9]|$)")) }
    }

    /// Returns whether one of the words is in `text`, even inside a longer name such as `podAnnotations`.
    pub fn is_in(&self, text: &str) -> bool {
        self.anywhere.is_match(text.as_bytes())
    }

    /// Returns whether one of the words is in `text` with no letter or digit joined to it. An escape such as `\n`
    /// counts as a space.
    pub fn stands_alone_in(&self, text: &str) -> bool {
        let (text, mut from) = (text.as_bytes(), 0);
        while let Some(start) = self.before_a_sign.find_at(text, from).map(|found| found.start()) {
            let is_joined = text[start].is_ascii_alphanumeric()
                && text[..start].last().is_some_and(u8::is_ascii_alphanumeric);
            if !is_joined || matches!(text[..start], [.., b'\\', b'n' | b'r' | b't']) {
                return true;
            }
            from = start + 1;
        }
        false
    }
}
