//! What every ecosystem needs to look around a project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::GitignoreBuilder;

use super::pulumi::PulumiProject;
use crate::runtime::version::Version;
use crate::workspace::disk::{Disk, stamp};
use crate::workspace::memo::Memo;

/// Far past any real lock file.
const MOST_BYTES: u64 = 256 << 20;

pub struct Project<'a> {
    pub files: Files<'a>,
    /// Where its `package.json`, `go.mod` or the like is.
    pub folder: &'a Path,
    pub pulumi: Option<&'a PulumiProject>,
}

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub disk: &'a Disk,
    pub excerpts: &'a Memo<PathBuf, Option<Arc<str>>>,
}

impl Files<'_> {
    /// `None` if it is missing or cannot be read.
    pub fn text(self, path: &Path) -> Option<Arc<str>> {
        self.excerpts.get(path, || self.read(path).map(Arc::from))
    }

    /// The part of a lock file that `cut` keeps, once for all the projects that share it.
    pub fn excerpt(self, path: &Path, cut: fn(&str) -> Option<String>) -> Option<Arc<str>> {
        self.excerpts.get(path, || {
            let text = self.read(path).filter(|text| text.contains("pulumi"))?;
            cut(whole_lines(&text)).map(Arc::from)
        })
    }

    fn read(self, path: &Path) -> Option<String> {
        if !self.disk.is_file(path) || stamp(path)?.1 > MOST_BYTES {
            return None;
        }
        let text = self.disk.read(path).ok()?;
        Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
    }

    /// `None` at the root of a repository.
    pub fn parent(self, folder: &Path) -> Option<&Path> {
        folder.parent().filter(|_| !self.disk.exists(&folder.join(".git")))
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

/// Leaves out a last line that an install is still writing, such as `version: 4.1`.
fn whole_lines(text: &str) -> &str {
    let start = text.rfind('\n').map_or(0, |end| end + 1);
    let last_word =
        text[start..].split_whitespace().next_back().unwrap_or_default().trim_matches(['"', '\'']);
    let is_whole = last_word.ends_with('}') || Version::parse(last_word).is_some();
    if is_whole { text } else { &text[..start] }
}

/// Whether the globs of the workspace at `root` take in `folder`. One that starts with `!` leaves it out.
pub fn is_member(root: &Path, globs: impl IntoIterator<Item = impl AsRef<str>>, folder: &Path) -> bool {
    let mut builder = GitignoreBuilder::new(root);
    for glob in globs {
        let glob = glob.as_ref();
        let (sign, glob) = glob.strip_prefix('!').map_or(("", glob), |glob| ("!", glob));
        // A glob that cannot be read takes in nothing.
        builder.add_line(None, &format!("{sign}/{}", glob.trim_start_matches("./"))).ok();
    }
    builder.build().is_ok_and(|globs| globs.matched(folder, true).is_ignore())
}
