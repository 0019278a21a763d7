use std::collections::HashSet;

use aho_corasick::AhoCorasick;

use crate::text::words;

/// A copy of a secret may be quoted, escaped or indented anew, so each piece between those marks counts.
pub struct SecretPieces {
    /// `None` if there are too many to search for.
    long: Option<AhoCorasick>,
    /// A short word stands inside many others by chance, so it counts only alone.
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

    pub fn stand_in(&self, text: &str) -> bool {
        self.long.as_ref().is_none_or(|long| long.is_match(text))
            || words(text).any(|word| self.short.contains(word))
    }
}
