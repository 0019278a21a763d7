//! A revision holds the files of a repository as they were at one commit.
//!
//! What git does not keep, such as an installed package or a submodule, stays as it is now.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::objects::{self, CommitReader, EntryKind, Unavailable};
use crate::limits;
use crate::source::{disk, lock};

pub struct Revision {
    root: PathBuf,
    reader: Mutex<CommitReader>,
    files: BTreeSet<PathBuf>,
    links: BTreeSet<PathBuf>,
    /// These files and folders are read from the disk.
    not_kept: HashSet<PathBuf>,
}

impl Revision {
    pub(super) fn new(root: &Path, reader: CommitReader) -> Result<Self, Unavailable> {
        let (mut files, mut links) = (BTreeSet::new(), BTreeSet::new());
        let ignored = objects::ignored_paths(root).ok_or(Unavailable::NoGit)?;
        let mut not_kept: HashSet<_> =
            ignored.iter().map(|name| disk::absolute(root, Path::new(name))).collect();
        for (name, kind) in reader.tree(root).ok_or(Unavailable::NoGit)? {
            let path = disk::absolute(root, Path::new(&name));
            match kind {
                EntryKind::File => files.insert(path),
                EntryKind::Link => links.insert(path),
                EntryKind::Submodule => not_kept.insert(path),
            };
        }
        // Git lists a folder as ignored once only ignored files are left in it.
        not_kept.retain(|path| below(&files, path).next().is_none());
        Ok(Self { root: root.to_owned(), reader: Mutex::new(reader), files, links, not_kept })
    }

    /// Returns the path under which this revision answers for `path`, or `None` if the disk answers for it.
    pub(in crate::source) fn own_path(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.starts_with(&self.root).then(|| path.to_owned())?;
        // A link is taken to have led where it leads now.
        if path.ancestors().any(|above| self.links.contains(above)) {
            path = self.root.join(disk::real_path(&path).strip_prefix(disk::real_path(&self.root)).ok()?);
        }
        (!path.ancestors().any(|above| self.not_kept.contains(above))).then_some(path)
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    pub(in crate::source) fn read(&self, path: &Path) -> Option<Vec<u8>> {
        lock(&self.reader).file(path.strip_prefix(&self.root).ok()?)
    }

    /// Returns the files and links below `folder`, and what git does not keep directly in it.
    pub(in crate::source) fn paths_under(&self, folder: &Path) -> Vec<PathBuf> {
        let not_kept = self.not_kept.iter().filter(|path| path.parent() == Some(folder));
        below(&self.files, folder).chain(below(&self.links, folder)).chain(not_kept).cloned().collect()
    }

    pub(in crate::source) fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        below(&self.files, folder).cloned().collect()
    }

    pub(in crate::source) fn deleted_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| !path.is_file())
    }

    /// Returns the files that have changed or been deleted since. `git diff` would list them, but it runs the
    /// repository's filters. Fails with the number of files that a partial clone lacks.
    pub fn changed_files(&self) -> Result<Vec<&Path>, usize> {
        let (mut changed, mut lacking) = (Vec::new(), 0);
        for path in &self.files {
            let size = fs::symlink_metadata(path).ok().map(|now| now.len());
            if size > Some(limits::FILE_BYTES as u64) {
                continue;
            }
            match self.read(path) {
                Some(old) if size == Some(old.len() as u64) && fs::read(path).is_ok_and(|now| now == old) => {
                }
                Some(_) => changed.push(path.as_path()),
                None => lacking += usize::from(size.is_some()),
            }
        }
        if lacking > 0 && self.lacks_files() { Err(lacking) } else { Ok(changed) }
    }

    pub(super) fn lacks_files(&self) -> bool {
        lock(&self.reader).lacks_files(&self.root)
    }
}

fn below<'a>(paths: &'a BTreeSet<PathBuf>, folder: &Path) -> impl Iterator<Item = &'a PathBuf> {
    let from_folder = paths.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
    from_folder.take_while(move |path| path.starts_with(folder))
}
