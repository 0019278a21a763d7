//! Searches a text for words that suggest that it handles secrets.

use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::mentions_write_only;

/// Matches any word that a manifest or a script has if it handles a secret.
static SIGN_OF_SECRETS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)secret|pass(?:w|phrase|\b)|pwd|token|credential|(?:private|api|access)[_-]?key|from-literal|string_?data|/data\b|\bdata[.\[}]",
    )
});

/// Released fingerprints leave out the lines of a broken document only if this pattern matches, so it must not change.
static NAMED_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?i:password|passwd|secret|token|private_?key)["'\]]*[ \t]*[:=(]"#;
    pattern(&format!(
        r"ecret|stringData|{name}|--from-literal|--[\w-]*(?:password|token)[= ]|jsonpath=\S*\.data\b"
    ))
});

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns here are tested")
}

pub fn has_sign_of_secrets(source: &str) -> bool {
    SIGN_OF_SECRETS.is_match(source) || mentions_write_only(source)
}

pub fn names_a_secret(source: &str) -> bool {
    NAMED_SECRET.is_match(source) || mentions_write_only(source)
}
