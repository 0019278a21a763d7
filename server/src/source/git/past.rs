//! Holds the files as they were at a revision, as their differences from the disk.
//!
//! Files that git ignores, such as installed packages, stay as they are now. `git diff` would list the differences,
//! but it runs the repository's filters.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::objects::{self, CommitReader, NO_GIT, Unavailable};
use crate::limits;
use crate::source::Sources;
use crate::text::{code, decode};

#[derive(Default)]
pub struct Past {
    /// These are all the files that the revision has.
    files: HashSet<PathBuf>,
    /// These are the old contents of the files that have since changed or been deleted.
    changed: BTreeMap<PathBuf, Vec<u8>>,
    added: HashSet<PathBuf>,
}

impl Past {
    /// Adds the files of the repository at `root`.
    pub fn read(&mut self, root: &Path, revision: &str) -> Result<()> {
        let (named, place) = (code(revision), root.display());
        match CommitReader::open_named(root, revision) {
            Ok(objects) => self.read_commit(root, revision, objects)?,
            Err(Unavailable::NoCommit) => {}
            Err(Unavailable::NoGit) => bail!(unreadable(root)),
            Err(Unavailable::UnknownRevision) => bail!("--base {named}: no such revision in {place}"),
            Err(Unavailable::Shallow) => bail!(
                "the shallow clone in {place} lacks {named}. Fetch it, or clone the whole history: \
                 `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab"
            ),
        }
        let present = objects::working_files(root).with_context(|| unreadable(root))?;
        self.added
            .extend(present.iter().map(|name| root.join(name)).filter(|path| !self.files.contains(path)));
        Ok(())
    }

    fn read_commit(&mut self, root: &Path, revision: &str, mut objects: CommitReader) -> Result<()> {
        let (named, place) = (code(revision), root.display());
        let mut lacking = 0;
        for entry in objects.tree(root).with_context(|| unreadable(root))? {
            let path = root.join(&entry.path);
            let now = fs::symlink_metadata(&path).ok();
            if entry.is_link || now.as_ref().is_some_and(|now| now.len() > limits::FILE_BYTES as u64) {
                self.files.extend((!entry.is_link || path.is_symlink()).then_some(path));
                continue;
            }
            let Some(bytes) = objects.blob(&entry.id) else {
                lacking += usize::from(now.is_some());
                continue;
            };
            let may_be_same = now.is_some_and(|now| now.is_file() && now.len() == bytes.len() as u64);
            let is_same = may_be_same && fs::read(&path).is_ok_and(|now| now == bytes);
            if !is_same && !is_binary(&bytes) {
                self.changed.insert(path.clone(), bytes);
            }
            self.files.insert(path);
        }
        if lacking > 0 && objects.lacks_files(root) {
            bail!(
                "the partial clone in {place} lacks {lacking} of the files at {named}. `git diff` with that revision \
                 fetches them"
            );
        }
        Ok(())
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    /// Returns the files that have changed or been deleted since the revision.
    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.changed.keys().map(PathBuf::as_path)
    }

    /// Returns what a file held at the revision, or `None` if the file has not changed.
    pub fn old_contents(&self, path: &Path) -> Option<&[u8]> {
        self.changed.get(path).map(Vec::as_slice)
    }

    pub fn sources(&self) -> Sources {
        let deleted = self.changed.keys().filter(|path| !path.is_file()).cloned().collect();
        let sources = Sources::of_the_past(self.added.clone(), deleted);
        for (path, bytes) in &self.changed {
            sources.edit_buffer(path, decode(bytes).text.into());
        }
        sources
    }
}

fn unreadable(root: &Path) -> String {
    format!("git cannot read the repository in {}. {NO_GIT}", root.display())
}

/// Returns whether `bytes` has a zero near its start. UTF-16, which starts with a byte order mark, may have zeros.
fn is_binary(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_none() && bytes[..bytes.len().min(8192)].contains(&0)
}
