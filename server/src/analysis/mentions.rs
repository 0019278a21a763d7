//! A quick look for the words without which no rule can fire, so that most files are never parsed.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match};
use memchr::memmem;

use super::Language;
use crate::catalog::write_only::CATALOG;
use crate::runtime::annotation::Key;
use crate::syntax::Keywords;

/// The domains in which `near_miss` looks for a misspelt name. In any other, the name must be exact.
const DOMAINS: [&str; 6] =
    ["pulumi.com", "pulumi.io", "pulumi.kubernetes.io", "pulumi.k8s.io", "pulumi/", "upjet"];
/// `\u00` may be an escaped letter of any of the others.
const OTHER_WORDS: [&str; 5] = ["iac-ls", "timeouts", "skip_await", "\\u006", "\\u007"];

fn searcher<'a>(words: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words)
        .expect("a few short words always fit")
}

/// Where `schemas` lists providers, any attribute of theirs may be write-only.
pub fn may_have_findings(language: Language, text: &[u8], lists_schemas: bool) -> bool {
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        searcher(DOMAINS.into_iter().chain(OTHER_WORDS).chain(Key::ALL.map(Key::short_name)))
    });
    static TYPES: LazyLock<AhoCorasick> =
        LazyLock::new(|| searcher(CATALOG.attributes.iter().map(|attribute| &*attribute.resource)));
    // A domain does not count inside an import, a URL or a longer name.
    let counts = |found: Match| {
        let continues = !text[found.range()].ends_with(b"/")
            && text.get(found.end()).is_some_and(u8::is_ascii_alphanumeric);
        let follows = text[..found.start()].last().is_some_and(|byte| b"@.".contains(byte))
            || text[..found.start()].ends_with(b".com/");
        found.pattern().as_usize() >= DOMAINS.len() || !(continues || follows)
    };
    let may_use_listed = || {
        language.is_terraform()
            || (language.has_providers() && memmem::find(text, b"ulumi").is_some())
            || language == Language::PulumiYaml
    };
    WORDS.find_overlapping_iter(text).any(counts)
        || mentions_write_only(text)
        || (language.is_terraform() && TYPES.is_match(text))
        || (lists_schemas && may_use_listed())
}

/// `passwordWo`, `password_wo`, or a companion of either.
pub fn mentions_write_only(text: &[u8]) -> bool {
    ["Wo", "_wo"].iter().any(|suffix| {
        memmem::find_iter(text, suffix).any(|at| {
            let rest = &text[at + suffix.len()..];
            let ends_word =
                rest.first().is_none_or(|next| !next.is_ascii_alphanumeric()) || rest.starts_with(b"Version");
            ends_word && at > 0 && text[at - 1].is_ascii_lowercase()
        })
    })
}

/// Whether something that is checked stands in `text` for certain.
pub fn mentions_for_certain(text: &str) -> bool {
    let is_terraform_timeout = text.contains("timeouts {");
    let is_write_only = || {
        mentions_write_only(text.as_bytes())
            && CATALOG.attributes.iter().any(|attribute| {
                let names = [&attribute.names.name, &crate::text::camel_case(&attribute.names.name)];
                names.iter().any(|name| text.contains(&name[1..]))
            })
    };
    Key::ALL.iter().any(|key| text.contains(key.name())) || is_terraform_timeout || is_write_only()
}

/// Whether an edit of this text could race a delete, or leave a write-only value stale.
pub fn mentions_risk(text: &str) -> bool {
    ["kipAwait", "skip_await"].iter().any(|word| text.contains(word)) || mentions_write_only(text.as_bytes())
}

pub struct Vocabulary;

impl Keywords for Vocabulary {
    fn is_in(&self, text: &str) -> bool {
        mentions_for_certain(text)
    }

    fn may_follow(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        ["annotations", "pulumi.com", "timeouts"].iter().any(|word| text.contains(word))
    }

    fn starts_with(&self, word: &str) -> bool {
        Key::ALL.iter().any(|key| key.starts_with(word))
    }
}
