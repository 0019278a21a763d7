//! One tool's annotations, and what the author meant by a key that nothing reads.

use super::Annotation;
use crate::text::{is_slip, nearest};

pub struct AnnotationTable {
    /// In the order of a completion list.
    pub rows: &'static [Annotation],
    /// Under these, any name that is like a row's is a near miss.
    pub domains: &'static [&'static str],
    /// Under these, or a typo of one, only a row's exact name is.
    pub similar_domains: &'static [&'static str],
    /// A prefix under which every key that is read is known, and the names there that have no row.
    pub closed_prefix: Option<(&'static str, &'static [&'static str])>,
    /// Options of a resource that people write as annotations.
    pub options: &'static [&'static str],
}

#[derive(Debug, PartialEq, Eq)]
pub enum Stray {
    /// With the key that was meant.
    Misspelt(&'static str),
    ResourceOption(&'static str),
    /// Under a closed prefix, and like nothing that is read.
    Unread,
}

impl AnnotationTable {
    pub fn row(&self, key: &str) -> Option<&'static Annotation> {
        self.rows.iter().find(|row| row.key == key)
    }

    /// For a key that has no row. `None` if it belongs to someone else.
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
            // Where not every key is known, `internal-name` may be somebody's own.
            (self.closed_prefix.is_some() || is_slip(name, meant)).then_some(())?;
            self.rows.iter().find(|row| row.short_name() == meant)
        })
    }
}

/// `skip-await`, `awaitSkip` and `SKIP_AWAIT` all give `awaitskip`.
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
