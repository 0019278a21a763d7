use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::SystemTime;

use anyhow::Result;

use super::files;
use super::worker::lock;

/// A file's time and size, or `None` if it is missing.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Reads files, and can note how each looked. Not every editor reports changes on disk, so the server polls these.
#[derive(Default)]
pub struct Disk {
    seen: Option<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    stamps: HashMap<PathBuf, Stamp>,
    /// Paths whose contents do not matter, such as `.git`, which changes with every git command.
    existence: HashMap<PathBuf, bool>,
}

impl Disk {
    pub fn watching() -> Self {
        Self { seen: Some(Mutex::default()) }
    }

    fn seen(&self) -> Option<MutexGuard<'_, Seen>> {
        self.seen.as_ref().map(lock)
    }

    fn note(&self, path: &Path) {
        if let Some(mut seen) = self.seen() {
            seen.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path));
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.note(path);
        path.is_file()
    }

    pub fn exists(&self, path: &Path) -> bool {
        let exists = path.exists();
        if let Some(mut seen) = self.seen() {
            seen.existence.entry(path.to_owned()).or_insert(exists);
        }
        exists
    }

    /// The names in a folder, in order. A folder's time changes with its names.
    pub fn list(&self, folder: &Path) -> Vec<String> {
        self.note(folder);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        self.note(path);
        files::read_text(path)
    }

    /// A path that is not as it was seen.
    pub fn changed_path(&self) -> Option<PathBuf> {
        let seen = self.seen()?;
        let stamped = seen.stamps.iter().find(|(path, before)| stamp(path) != **before).map(|(path, _)| path);
        let existing =
            || seen.existence.iter().find(|(path, before)| path.exists() != **before).map(|(path, _)| path);
        stamped.or_else(existing).cloned()
    }

    pub fn forget(&self) {
        if let Some(mut seen) = self.seen() {
            *seen = Seen::default();
        }
    }
}
