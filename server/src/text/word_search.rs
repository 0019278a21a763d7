//! Searching a text for any of several words at once, in upper or lower case.

use aho_corasick::{AhoCorasick, Match};

pub struct WordSearch(AhoCorasick);

impl WordSearch {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let search = AhoCorasick::builder().ascii_case_insensitive(true).build(words);
        Self(search.expect("a few short words always fit"))
    }

    /// Returns whether one of the words is in `text`, even inside a longer name such as `podAnnotations`.
    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// Returns whether one of the words is in `text` with no letter or digit joined to it. An escape such as `\n`
    /// counts as a space.
    pub fn stands_alone_in(&self, text: &str) -> bool {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let stands_alone = |found: Match| {
            let (before, word, after) = (&text[..found.start()], &text[found.range()], &text[found.end()..]);
            let follows_escape = ["\\n", "\\r", "\\t"].iter().any(|escape| before.ends_with(escape));
            let is_joined_before =
                word.starts_with(is_letter) && before.ends_with(is_letter) && !follows_escape;
            !is_joined_before && !after.starts_with(is_letter)
        };
        self.0.find_overlapping_iter(text).any(stands_alone)
    }
}
