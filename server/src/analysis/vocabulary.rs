//! Every tool's annotations and words. A quick look for them lets most files go unparsed.

use aho_corasick::{AhoCorasick, AhoCorasickKind, Match};
use memchr::memmem;

use super::{Annotation, AnnotationTable, AsLabel, Language, Stray};
use crate::catalog::write_only::{Attribute, CATALOG};
use crate::model::{Entry, LABELS, Object};
use crate::syntax::Keywords;
use crate::text::{Span, camel_case, line_end, line_start};

/// An ignore comment, and what may be an escaped letter of any other word.
const SHARED_WORDS: [&str; 3] = ["iac-ls", "\\u006", "\\u007"];

/// What announces a tool in a text, besides its annotations.
#[derive(Clone, Copy)]
pub struct Words {
    /// A rule may fire where one stands, in any case.
    pub checked: &'static [&'static str],
    /// Something is checked for certain where one stands.
    pub certain: &'static [&'static str],
    /// An inlay hint may be shown where one stands, though no rule fires.
    pub hinted: &'static [&'static str],
    /// An edit can be a risk where the committed text has one.
    pub risky: &'static [&'static str],
    /// Whether a rule may fire on this text for another reason. The flag says that `schemas` is set.
    pub may_fire: fn(Language, &[u8], bool) -> bool,
}

impl Words {
    pub const NONE: Self =
        Self { checked: &[], certain: &[], hinted: &[], risky: &[], may_fire: |_, _, _| false };
}

pub struct Vocabulary {
    tables: Vec<&'static AnnotationTable>,
    words: Vec<Words>,
    /// The domains come first among its patterns, and the halves of widespread keys last.
    searcher: AhoCorasick,
    domain_count: usize,
    first_key_half: usize,
}

impl Vocabulary {
    pub fn new(tables: Vec<&'static AnnotationTable>, words: Vec<Words>) -> Self {
        let (widespread, distinctive): (Vec<&AnnotationTable>, Vec<_>) =
            tables.iter().partition(|table| table.is_widespread);
        let domains = distinctive.iter().flat_map(|table| table.domains);
        let mut patterns: Vec<_> = domains
            .map(|domain| if domain.contains('.') { domain.to_string() } else { format!("{domain}/") })
            .collect();
        let domain_count = patterns.len();
        // A name that is an everyday word counts only after its slash.
        let names = distinctive.iter().flat_map(|table| table.rows).map(|row| match row.short_name() {
            word if word.bytes().all(|byte| byte.is_ascii_lowercase()) => {
                &row.key[row.key.len() - word.len() - 1..]
            }
            name => name,
        });
        let checked = words.iter().flat_map(|words| words.checked).copied();
        patterns.extend(names.chain(checked).chain(SHARED_WORDS).map(str::to_owned));
        let first_key_half = patterns.len();
        for table in widespread {
            // A JSON patch writes the slash as `~1`.
            patterns.extend(
                table.domains.iter().flat_map(|domain| [format!("{domain}/"), format!("{domain}~1")]),
            );
            patterns.extend(table.rows.iter().map(|row| format!("/{}", row.short_name())));
        }
        let searcher = searcher(patterns.iter().map(String::as_str));
        Self { searcher, tables, words, domain_count, first_key_half }
    }

    pub fn rows(&self) -> impl Iterator<Item = &'static Annotation> {
        self.tables.iter().flat_map(|table| table.rows)
    }

    pub fn row(&self, key: &str) -> Option<&'static Annotation> {
        self.tables.iter().find_map(|table| table.row(key))
    }

    pub fn is_widespread(&self, row: &Annotation) -> bool {
        self.tables.iter().any(|table| table.is_widespread && table.row(row.key).is_some())
    }

    /// The object's labels that a tool reads as it does annotations.
    pub fn labels_read<'a>(
        &self,
        object: &'a Object,
    ) -> impl Iterator<Item = (&'static Annotation, &'a Entry)> {
        let known = object.body.entries_at(&LABELS).filter_map(|entry| Some((self.row(&entry.key)?, entry)));
        known.filter(|(row, _)| row.as_label == AsLabel::Read)
    }

    /// `None` for a key that is read, or that belongs to someone else.
    pub fn classify(&self, key: &str) -> Option<Stray> {
        if self.row(key).is_some() {
            return None;
        }
        self.tables.iter().find_map(|table| table.classify(key))
    }

    /// Where `schemas` lists providers, any attribute of theirs may be write-only.
    pub fn may_have_findings(&self, language: Language, text: &[u8], lists_schemas: bool) -> bool {
        let counts = |found: Match| match found.pattern().as_usize() {
            pattern if pattern < self.domain_count => stands_alone(text, found),
            pattern if pattern < self.first_key_half => true,
            _ => {
                let key = key_around(text, found);
                self.row(&key).is_some() || self.classify(&key).is_some()
            }
        };
        self.searcher.find_overlapping_iter(text).any(counts)
            || mentions_write_only(text)
            || self.words.iter().any(|words| (words.may_fire)(language, text, lists_schemas))
    }

    pub fn may_have_hints(&self, text: &str) -> bool {
        self.words.iter().flat_map(|words| words.hinted).any(|word| text.contains(word))
    }

    /// Whether something that is checked stands in `text` for certain.
    pub fn mentions_for_certain(&self, text: &str) -> bool {
        self.mentions_distinctive(text) || self.rows().any(|row| text.contains(row.key))
    }

    /// The same without widespread keys, which also stand in the templates of many other tools.
    pub fn mentions_distinctive(&self, text: &str) -> bool {
        let rows = self.tables.iter().filter(|table| !table.is_widespread).flat_map(|table| table.rows);
        let certain = self.words.iter().flat_map(|words| words.certain).copied();
        rows.map(|row| row.key).chain(certain).any(|word| text.contains(word))
            || names_write_only_attribute(text)
    }

    /// Whether a key stands on the line where `span` starts.
    pub fn is_on_line(&self, text: &str, span: Span) -> bool {
        let line = &text[line_start(text, span.start)..line_end(text, span.start)];
        self.rows().any(|row| line.contains(row.key))
    }

    /// Whether an edit of this text could race a delete, or leave a write-only value stale.
    pub fn mentions_risk(&self, text: &str) -> bool {
        self.words.iter().flat_map(|words| words.risky).any(|word| text.contains(word))
            || mentions_write_only(text.as_bytes())
    }
}

impl Keywords for Vocabulary {
    fn is_in(&self, text: &str) -> bool {
        self.mentions_for_certain(text)
    }

    fn may_follow(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        let domains = self.rows().filter_map(|row| row.key.split('/').next());
        let checked = self.words.iter().flat_map(|words| words.checked).copied();
        domains.chain(checked).chain(["annotations"]).any(|word| text.contains(word))
    }

    fn starts_with(&self, word: &str) -> bool {
        self.rows().any(|row| row.starts_with(word))
    }
}

/// The whole key, of which `half` is the domain or the name, with the slash.
fn key_around(text: &[u8], half: Match) -> String {
    const LONGEST_PART: usize = 64;
    let is_in_key = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-_".contains(byte);
    let before = text[..half.start()].iter().rev().take(LONGEST_PART).take_while(is_in_key).count();
    let after = text[half.end()..].iter().take(LONGEST_PART).take_while(is_in_key).count();
    String::from_utf8_lossy(&text[half.start() - before..half.end() + after]).replace("~1", "/")
}

/// A domain does not count inside an import, a URL or a longer name.
fn stands_alone(text: &[u8], domain: Match) -> bool {
    let continues = !text[domain.range()].ends_with(b"/")
        && text.get(domain.end()).is_some_and(u8::is_ascii_alphanumeric);
    let before = &text[..domain.start()];
    !(continues || before.ends_with(b"@") || before.ends_with(b".") || before.ends_with(b".com/"))
}

fn names_write_only_attribute(text: &str) -> bool {
    // The first letter is a capital in some languages.
    let is_named = |attribute: &Attribute| {
        text.contains(&attribute.names.name[1..]) || text.contains(&camel_case(&attribute.names.name)[1..])
    };
    // Some of Vault's have ordinary names.
    let mut distinctive = CATALOG.attributes.iter().filter(|attribute| attribute.names.name.ends_with("_wo"));
    mentions_write_only(text.as_bytes()) && distinctive.any(is_named)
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

pub fn searcher<'a>(words: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words)
        .expect("a few short words always fit")
}
