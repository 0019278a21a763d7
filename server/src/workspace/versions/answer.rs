use std::path::{Path, PathBuf};

use crate::analysis::Pin;
use crate::model::{Version, VersionRange};

/// An `Answer` is what a file says about one package's version. Collecting several answers gives a range that covers
/// them all.
#[derive(Clone, Debug, Default)]
pub enum Answer {
    /// The file does not mention the package, so the next file is asked.
    #[default]
    Silent,
    /// The package is used, at a version that cannot be told.
    Unclear,
    OneOf(Vec<Claim>),
}

#[derive(Clone, Debug)]
pub struct Claim {
    range: VersionRange,
    written: String,
    file: PathBuf,
}

impl Answer {
    pub fn exact(text: &str, file: &Path) -> Self {
        // 0.0.0 stands in for the version of a local build.
        let version = Version::parse(text).filter(|version| *version != Version::default());
        Self::new(version.map(VersionRange::exactly), text.trim().trim_start_matches('v'), file)
    }

    /// Reads a range in the notation of npm and Python.
    pub fn constraint(text: &str, file: &Path) -> Self {
        let shown = if text.contains(',') { text } else { text.trim_start_matches([' ', '=']) };
        Self::new(VersionRange::parse(text), shown, file)
    }

    /// Reads a range in the notation of NuGet, Maven and Gradle.
    pub fn interval(text: &str, file: &Path) -> Self {
        Self::new(VersionRange::parse_interval(text), text, file)
    }

    fn new(range: Option<VersionRange>, written: &str, file: &Path) -> Self {
        // `*` says no more than `latest` does.
        range.filter(|range| *range != VersionRange::ANY).map_or(Self::Unclear, |range| {
            Self::OneOf(vec![Claim { range, written: written.trim().to_owned(), file: file.to_owned() }])
        })
    }

    pub fn is_silent(&self) -> bool {
        matches!(self, Self::Silent)
    }

    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_silent() { next() } else { self }
    }

    /// Drops a locked or installed version that `declared` rules out, since the next install replaces it.
    pub fn unless_stale(self, declared: &Self) -> Self {
        match self.range().zip(declared.range()) {
            Some((found, allowed)) if found.intersect(allowed).is_none() => Self::Silent,
            _ => self,
        }
    }

    fn range(&self) -> Option<VersionRange> {
        let Self::OneOf(claims) = self else { return None };
        claims.iter().map(|claim| claim.range).reduce(VersionRange::hull)
    }

    /// Returns the answer as a pin, whose files are named relative to `base`.
    pub fn into_pin(self, base: &Path) -> Option<Pin> {
        let range = self.range()?;
        let Self::OneOf(mut claims) = self else { return None };
        claims.sort_by_key(|claim| claim.range.from);
        let written = join_distinct(claims.iter().map(|claim| claim.written.clone()), " or ");
        let source = join_distinct(claims.iter().map(|claim| relative(base, &claim.file)), " and ");
        Some(Pin { range, written, source })
    }
}

impl FromIterator<Self> for Answer {
    fn from_iter<I: IntoIterator<Item = Self>>(answers: I) -> Self {
        let mut claims = Vec::new();
        for answer in answers {
            match answer {
                Self::Silent => {}
                Self::Unclear => return Self::Unclear,
                Self::OneOf(more) => claims.extend(more),
            }
        }
        if claims.is_empty() { Self::Silent } else { Self::OneOf(claims) }
    }
}

fn join_distinct(texts: impl Iterator<Item = String>, separator: &str) -> String {
    let mut seen = std::collections::HashSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect::<Vec<_>>().join(separator)
}

/// Returns `path` relative to `base`, with `/` on every system, as lock files write it. The result is empty if the two
/// are the same.
pub fn relative(base: &Path, path: &Path) -> String {
    let shared = base.iter().zip(path).take_while(|(a, b)| a == b).count();
    let up = base.iter().skip(shared).map(|_| "..".into());
    up.chain(path.iter().skip(shared).map(|name| name.to_string_lossy())).collect::<Vec<_>>().join("/")
}
