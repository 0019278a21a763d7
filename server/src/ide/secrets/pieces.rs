use std::collections::HashSet;

use aho_corasick::AhoCorasick;

use crate::text::words;

/// Searches text for copies of secrets. A copy may be quoted, escaped or indented differently, so each secret is split
/// at quotes, backslashes and line breaks, and every piece is searched for.
pub struct SecretPieces {
    /// This searcher is `None` if there are too many pieces. Every text then counts as holding a secret.
    long: Option<AhoCorasick>,
    /// A short piece appears inside many words by chance, so it matches only a whole word.
    short: HashSet<String>,
}

impl SecretPieces {
    pub fn of<'a>(secrets: impl Iterator<Item = &'a str>) -> Self {
        let is_mark = |c: char| matches!(c, '"' | '\'' | '`' | '\\' | '\n' | '\r');
        let pieces = secrets.flat_map(|secret| secret.split(is_mark)).map(str::trim);
        let (short, long): (HashSet<_>, HashSet<_>) = pieces
            .filter(|piece| piece.contains(char::is_alphanumeric))
            .partition(|piece| piece.chars().count() < 4 && piece.chars().all(char::is_alphanumeric));
        Self { long: AhoCorasick::new(long).ok(), short: short.into_iter().map(str::to_owned).collect() }
    }

    /// Tells whether `text` holds a piece of a secret.
    pub fn appear_in(&self, text: &str) -> bool {
        self.long.as_ref().is_none_or(|long| long.is_match(text))
            || words(text).any(|word| self.short.contains(word))
    }
}
