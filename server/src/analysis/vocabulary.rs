//! The annotation keys of all tools, and searches for them in text that is not parsed.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::memmem;
use regex::bytes::Regex;

use super::{Annotation, AnnotationTable, AsLabel, Stray};
use crate::catalog::write_only::CATALOG;
use crate::model::{Entry, LABELS, Object};
use crate::syntax::Keywords;
use crate::text::{Span, camel_case, line_end, line_start, pascal_case};

/// Every ignore comment has this text.
pub const IGNORE_PREFIX: &str = "iac-ls:";

/// The words, besides its annotation keys, by which a tool's settings are known in code that does not parse.
#[derive(Clone, Copy)]
pub struct Words {
    /// A syntax error is reported in a document that has one of these words.
    pub certain: &'static [&'static str],
    /// In a program, completion is tried after one of these words. They are in lower case.
    pub completed: &'static [&'static str],
}

impl Words {
    pub const NONE: Self = Self { certain: &[], completed: &[] };
}

pub struct Vocabulary {
    tables: Vec<&'static AnnotationTable>,
    words: Vec<Words>,
    key_halves: Regex,
    distinctive_words: AhoCorasick,
    widespread_keys: AhoCorasick,
}

impl Vocabulary {
    pub fn new(tables: Vec<&'static AnnotationTable>, words: Vec<Words>) -> Self {
        let keys_of = |is_widespread: bool| {
            let alike = tables.iter().filter(move |table| table.is_widespread == is_widespread);
            alike.flat_map(|table| table.rows).map(|row| row.key)
        };
        let certain = words.iter().flat_map(|words| words.certain).copied();
        Self {
            key_halves: key_halves(&tables),
            distinctive_words: searcher(keys_of(false).chain(certain)),
            widespread_keys: searcher(keys_of(true)),
            tables,
            words,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &'static Annotation> {
        self.tables.iter().flat_map(|table| table.rows)
    }

    pub fn row(&self, key: &str) -> Option<&'static Annotation> {
        self.tables.iter().find_map(|table| table.row(key))
    }

    /// Returns whether the key also appears in many files that have nothing to do with its tool.
    pub fn is_widespread(&self, row: &Annotation) -> bool {
        self.tables.iter().any(|table| table.is_widespread && table.row(row.key).is_some())
    }

    /// Returns the labels of `object` that a tool reads as it reads annotations.
    pub fn labels_read<'a>(
        &self,
        object: &'a Object,
    ) -> impl Iterator<Item = (&'static Annotation, &'a Entry)> {
        let known = object.body.entries_at(&LABELS).filter_map(|entry| Some((self.row(&entry.key)?, entry)));
        known.filter(|(row, _)| row.as_label == AsLabel::Read)
    }

    /// Returns what is wrong with `key`, or `None` if a tool reads it or it belongs to an unknown tool.
    pub fn classify(&self, key: &str) -> Option<Stray> {
        if self.row(key).is_some() {
            return None;
        }
        self.tables.iter().find_map(|table| table.classify(key))
    }

    /// Returns whether `text` may spell a known key, or a near miss of one. Both have a known domain or a known name.
    pub fn may_have_keys(&self, text: &str) -> bool {
        self.key_halves.is_match(text.as_bytes())
    }

    /// Returns whether `text` has a known key, a write-only attribute or one of a tool's certain words.
    pub fn mentions_for_certain(&self, text: &str) -> bool {
        self.mentions_distinctive(text) || self.widespread_keys.is_match(text)
    }

    /// Like [`Self::mentions_for_certain`], but leaves out the keys that the templates of many other tools have.
    pub fn mentions_distinctive(&self, text: &str) -> bool {
        self.distinctive_words.is_match(text) || names_write_only_attribute(text)
    }

    /// Returns whether a known key is on the line where `span` starts.
    pub fn is_on_line(&self, text: &str, span: Span) -> bool {
        let line = &text[line_start(text, span.start)..line_end(text, span.start)];
        self.rows().any(|row| line.contains(row.key))
    }
}

impl Keywords for Vocabulary {
    fn is_in(&self, text: &str) -> bool {
        self.mentions_for_certain(text)
    }

    fn may_follow(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        let domains = self.rows().filter_map(|row| row.key.split('/').next());
        let completed = self.words.iter().flat_map(|words| words.completed).copied();
        domains.chain(completed).chain(["annotations"]).any(|word| text.contains(word))
    }

    fn starts_with(&self, word: &str) -> bool {
        self.rows().any(|row| row.starts_with(word))
    }
}

/// Returns whether `text` names a write-only attribute of the catalog, or its version, in any language's spelling.
fn names_write_only_attribute(text: &str) -> bool {
    // Some of Vault's attributes have ordinary names, without the suffix. They are left out.
    static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let names = CATALOG
            .attributes
            .iter()
            .flat_map(|attribute| [Some(&attribute.names.name), attribute.names.version.as_ref()]);
        let stems = names.flatten().filter_map(|name| Some(name.rsplit_once("_wo")?.0));
        stems.flat_map(|stem| [stem.to_owned(), camel_case(stem), pascal_case(stem)]).collect()
    });
    write_only_suffixes(text).any(|at| STEMS.iter().any(|stem| text[..at].ends_with(stem)))
}

/// Returns whether `text` has a name such as `passwordWo`, `password_wo` or `passwordWoVersion`.
pub fn mentions_write_only(text: &str) -> bool {
    write_only_suffixes(text).next().is_some()
}

/// Returns the offset of each `Wo` or `_wo` that ends the name of a write-only attribute.
fn write_only_suffixes(text: &str) -> impl Iterator<Item = usize> {
    let text = text.as_bytes();
    ["Wo", "_wo"].into_iter().flat_map(move |suffix| {
        memmem::find_iter(text, suffix).filter(move |&at| {
            let rest = &text[at + suffix.len()..];
            let ends_word =
                rest.first().is_none_or(|next| !next.is_ascii_alphanumeric()) || rest.starts_with(b"Version");
            ends_word && at > 0 && text[at - 1].is_ascii_lowercase()
        })
    })
}

/// Matches a domain that starts a key, or a name that ends one. A program may join the two from strings of their own.
fn key_halves(tables: &[&AnnotationTable]) -> Regex {
    let any = |words: Vec<&str>| words.into_iter().map(regex::escape).collect::<Vec<_>>().join("|");
    let domains = any(tables.iter().flat_map(|table| table.domains).copied().collect());
    let names = any(tables.iter().flat_map(|table| table.rows).map(Annotation::short_name).collect());
    let pattern = format!(r#"(?i-u)(^|[^\w/]|\\[nrt])({domains})[^\w.]|[/"'`]({names})([^\w/-]|$)"#);
    Regex::new(&pattern).expect("escaped words are a pattern")
}

fn searcher<'a>(words: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    AhoCorasick::new(words).expect("a few short words always fit")
}
