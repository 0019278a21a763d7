//! Reads project and lock files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::source::{Sources, Stamp};

/// A larger file is not read. The limit is far past any real lock file.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub struct VersionFiles<'a> {
    pub sources: &'a Sources,
}

/// A `Lock` holds the Pulumi entries of one kind of lock file.
pub trait Lock: Send + Sync + Sized + 'static {
    fn parse(text: &str) -> Option<Self>;
}

impl VersionFiles<'_> {
    /// Returns the file's text, or `None` if the file is missing or cannot be read.
    pub fn text(self, path: &Path) -> Option<Arc<str>> {
        struct ProjectFile(Option<Arc<str>>);
        self.sources.derived(path, |sources| ProjectFile(read(sources, path))).0.clone()
    }

    /// Parses a lock file, once for all the projects that share it.
    pub fn lock<L: Lock>(self, path: &Path) -> Option<Arc<L>> {
        static PULUMI: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("(?i)pulumi").expect("the pattern is tested"));
        let parse = |sources: &Sources| {
            let text = read(sources, path).filter(|text| PULUMI.is_match(text))?;
            let lock = L::parse(&text);
            if lock.is_none() {
                tracing::warn!("{}: its versions are not used, since it cannot be parsed", path.display());
            }
            lock.map(Arc::new)
        };
        Option::clone(&self.sources.derived(path, parse))
    }

    /// Returns the folder above `folder`, or `None` at the root of a repository.
    pub fn parent(self, folder: &Path) -> Option<&Path> {
        if self.sources.exists(&folder.join(".git")) { None } else { folder.parent() }
    }

    /// Returns `folder` and the folders above it in its repository.
    pub fn ancestors(self, folder: &Path) -> impl Iterator<Item = &Path> {
        std::iter::successors(Some(folder), move |folder| self.parent(folder))
    }

    pub fn nearest(self, folder: &Path, name: &str) -> Option<(PathBuf, Arc<str>)> {
        let mut paths = self.ancestors(folder).map(|folder| folder.join(name));
        paths.find_map(|path| self.text(&path).map(|text| (path, text)))
    }
}

fn read(sources: &Sources, path: &Path) -> Option<Arc<str>> {
    if matches!(sources.stamp(path), Stamp::OnDisk { bytes, .. } if bytes > MOST_BYTES) {
        return None;
    }
    let text = sources.read(path).ok()?;
    Some(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text })
}
