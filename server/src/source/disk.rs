//! Finds and reads the user's files.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;

use crate::limits;
use crate::text::decode;

/// These folders hold other people's code, whether or not git ignores them.
const SKIPPED_FOLDERS: [&str; 7] =
    [".git", "node_modules", ".yarn", ".terraform", ".venv", "site-packages", ".terragrunt-cache"];

/// Walks `root` as git would see it, with hidden folders and without following links.
pub fn walker(root: &Path) -> WalkBuilder {
    let mut builder = WalkBuilder::new(root);
    builder.hidden(false).require_git(false).ignore(false);
    builder.filter_entry(|entry| {
        entry.depth() == 0 || !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name)
    });
    builder
}

/// Tells whether a walk of `root` leaves `path` out, for a folder that it lies in.
pub fn is_skipped(root: &Path, path: &Path) -> bool {
    path.strip_prefix(root)
        .is_ok_and(|inside| inside.iter().any(|part| SKIPPED_FOLDERS.iter().any(|name| part == *name)))
}

/// Joins `path` to `base`. It resolves `.` and `..`, but leaves links alone.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut resolved = if path.is_absolute() { PathBuf::new() } else { base.to_owned() };
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            other => resolved.push(other),
        }
    }
    resolved
}

/// Reads a file, but no further than it takes to tell that the file is past the size limit.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let most = limits::FILE_BYTES + 2;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most as u64) as usize);
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns as much of a file's first line as can name an interpreter.
pub fn first_line(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(128).read_to_end(&mut start)?;
    Ok(decode(&start).text.lines().next().unwrap_or_default().to_owned())
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&fs::read(path)?).whole()
}

/// Returns where a path leads through symbolic links, or the path itself if that is not on disk.
pub fn real_path(path: &Path) -> PathBuf {
    let real = path.is_absolute().then(|| fs::canonicalize(path).ok()).flatten();
    real.unwrap_or_else(|| path.to_owned())
}

#[cfg(unix)]
pub fn has_hard_links(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) > 1)
}

/// The standard library cannot count a file's links on this platform.
#[cfg(not(unix))]
pub fn has_hard_links(_: &Path) -> bool {
    false
}
