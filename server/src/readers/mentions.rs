//! A quick look for the words without which no rule can fire, so that most files are never parsed.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::runtime::annotation::Key;

/// The ends of the domains that `near_miss` knows. A typo in a domain is caught by the key's name instead.
const DOMAINS: [&str; 5] = ["pulumi.com", "pulumi.io", "pulumi.k", "pulumi/", "upjet"];
/// `\u00` may be an escaped letter of any of the others.
const OTHER_WORDS: [&str; 4] = ["iac-ls", "timeouts", "\\u006", "\\u007"];

fn searcher<'a>(words: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    AhoCorasick::builder().ascii_case_insensitive(true).build(words).expect("a few short words always fit")
}

pub fn mentions_anything(text: &[u8]) -> bool {
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        searcher(DOMAINS.into_iter().chain(OTHER_WORDS).chain(Key::ALL.map(Key::short_name)))
    });
    WORDS.is_match(text)
}

/// Whether a key that is checked stands in `text` for certain.
pub fn mentions_annotation(text: &str) -> bool {
    Key::ALL.iter().any(|key| text.contains(key.name()))
}
