//! Reading project and lock files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::Version;
use crate::source::{Sources, Stamp};

/// Far past any real lock file.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub sources: &'a Sources,
}

/// The Pulumi entries of one kind of lock file.
pub trait Lock: Send + Sync + Sized + 'static {
    fn parse(text: &str) -> Option<Self>;
}

impl Files<'_> {
    /// `None` if it is missing or cannot be read.
    pub fn text(self, path: &Path) -> Option<Arc<str>> {
        struct ProjectFile(Option<Arc<str>>);
        self.sources.derived(path, |sources| ProjectFile(read(sources, path))).0.clone()
    }

    /// It is parsed once for all the projects that share it.
    pub fn lock<L: Lock>(self, path: &Path) -> Option<Arc<L>> {
        let parse = |sources: &Sources| {
            let text = read(sources, path).filter(|text| text.contains("ulumi"))?;
            L::parse(whole_lines(&text)).map(Arc::new)
        };
        Option::clone(&self.sources.derived(path, parse))
    }

    /// `None` at the root of a repository.
    pub fn parent(self, folder: &Path) -> Option<&Path> {
        if self.sources.exists(&folder.join(".git")) { None } else { folder.parent() }
    }

    /// `folder` and those above it in its repository.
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

/// Leaves out a last line that an install is still writing, such as `version: 4.1`.
fn whole_lines(text: &str) -> &str {
    let start = text.rfind('\n').map_or(0, |end| end + 1);
    let last_word =
        text[start..].split_whitespace().next_back().unwrap_or_default().trim_matches(['"', '\'']);
    let is_whole = last_word.ends_with('}') || Version::parse(last_word).is_some();
    if is_whole { text } else { &text[..start] }
}
