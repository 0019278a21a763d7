//! A table lists one tool's annotations, and works out what the author meant by a key that nothing reads.

use super::Annotation;
use crate::text::{is_obvious_typo, nearest};

pub struct AnnotationTable {
    /// The rows are in the order of a completion list.
    pub rows: &'static [Annotation],
    /// Under these domains, a name that resembles a row's name is a misspelling.
    pub domains: &'static [&'static str],
    /// Under these domains, or a typo of one, only a row's exact name is a misspelling.
    pub similar_domains: &'static [&'static str],
    /// Every key that is read under this prefix is known: it has a row, or its name is listed here.
    pub closed_prefix: Option<(&'static str, &'static [&'static str])>,
    /// People write these resource options as annotations by mistake.
    pub options: &'static [&'static str],
    /// People write these names, and no release reads them. Each has a sentence on what to do instead.
    pub invented: &'static [(&'static str, &'static str)],
    /// If this is set, the tool's domain or names appear in many files that set none of its keys. Then only a whole
    /// key, or a near miss of one, shows that the tool is used, and a key is suggested only once the author has begun
    /// it.
    pub is_widespread: bool,
}

/// Says what is wrong with a key that nothing reads.
#[derive(Debug, PartialEq, Eq)]
pub enum Stray {
    /// The author meant the given key.
    Misspelt(&'static str),
    /// The author meant the given resource option.
    ResourceOption(&'static str),
    /// No release has such an annotation. The sentence says what to do instead.
    Invented(&'static str),
    /// The key is under a closed prefix, and resembles no key that is read.
    Unread,
}

impl AnnotationTable {
    /// Each tool's table overrides the fields that it needs.
    pub const EMPTY: Self = Self {
        rows: &[],
        domains: &[],
        similar_domains: &[],
        closed_prefix: None,
        options: &[],
        invented: &[],
        is_widespread: false,
    };

    pub fn row(&self, key: &str) -> Option<&'static Annotation> {
        self.rows.iter().find(|row| row.key == key)
    }

    /// Works out what is wrong with a key that has no row. Returns `None` if the key may belong to another tool.
    pub fn classify(&self, key: &str) -> Option<Stray> {
        let (domain, name) = key.trim().rsplit_once('/')?;
        // The API server writes `f:` before a key that it records.
        if domain.contains(':') {
            return None;
        }
        let domain = domain.to_ascii_lowercase();
        if !self.domains.contains(&domain.as_str()) {
            // With a typo in both the domain and the name, what was meant is not certain.
            let row = self.rows.iter().find(|row| row.short_name() == name)?;
            nearest(&domain, self.similar_domains.iter().copied())?;
            return Some(Stray::Misspelt(row.key));
        }
        let words = sorted_words(name);
        if let Some(option) = self.options.iter().find(|option| sorted_words(option) == words) {
            return Some(Stray::ResourceOption(option));
        }
        if let Some((_, advice)) = self.invented.iter().find(|(name, _)| sorted_words(name) == words) {
            return Some(Stray::Invented(advice));
        }
        if let Some(row) = self.row_like(name, &words) {
            return Some(Stray::Misspelt(row.key));
        }
        let (prefix, others) = self.closed_prefix?;
        (key.starts_with(prefix) && !others.contains(&name)).then_some(Stray::Unread)
    }

    fn row_like(&self, name: &str, words: &str) -> Option<&'static Annotation> {
        let has_these_words = |row: &&Annotation| {
            row.synonyms.iter().chain(&[row.short_name()]).any(|known| sorted_words(known) == words)
        };
        self.rows.iter().find(has_these_words).or_else(|| {
            let meant = nearest(name, self.rows.iter().map(Annotation::short_name))?;
            // Under a domain where people make up keys, `internal-name` may be somebody's own.
            let may_be_another_key = self.closed_prefix.is_none() && !self.is_widespread;
            if may_be_another_key && !is_obvious_typo(name, meant) {
                return None;
            }
            self.rows.iter().find(|row| row.short_name() == meant)
        })
    }
}

/// Sorts the words of a name, so that `skip-await`, `awaitSkip` and `SKIP_AWAIT` all give `awaitskip`.
fn sorted_words(name: &str) -> String {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if c.is_uppercase() && after_lowercase {
            spaced.push(' ');
        }
        after_lowercase = c.is_lowercase();
        spaced.push(c.to_ascii_lowercase());
    }
    let mut words: Vec<_> = spaced.split([' ', '-', '_', '.']).collect();
    words.sort_unstable();
    words.concat()
}
