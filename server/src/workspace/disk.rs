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
    seen: Option<Mutex<HashMap<PathBuf, Stamp>>>,
}

impl Disk {
    pub fn watching() -> Self {
        Self { seen: Some(Mutex::default()) }
    }

    fn seen(&self) -> Option<MutexGuard<'_, HashMap<PathBuf, Stamp>>> {
        self.seen.as_ref().map(lock)
    }

    fn note(&self, path: &Path) {
        if let Some(mut seen) = self.seen() {
            seen.entry(path.to_owned()).or_insert_with(|| stamp(path));
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.note(path);
        path.is_file()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.note(path);
        path.exists()
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        self.note(path);
        files::read_text(path)
    }

    pub fn has_changed(&self) -> bool {
        self.seen().is_some_and(|seen| seen.iter().any(|(path, before)| stamp(path) != *before))
    }

    pub fn forget(&self) {
        if let Some(mut seen) = self.seen() {
            seen.clear();
        }
    }
}
