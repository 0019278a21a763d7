//! Finding, reading and rewriting the user's files.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use ignore::WalkBuilder;

use crate::limits;
use crate::text::decode;

/// Folders that hold other people's code, whether or not git ignores them.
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

/// `path` from `base`, with `.` and `..` resolved but links left alone.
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

/// Reads no further than it takes to tell that a file is past the size limit, in any encoding.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let most = limits::FILE_BYTES + 2;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most as u64) as usize);
    file.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As much of a file's first line as can name an interpreter.
pub fn first_line(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(128).read_to_end(&mut start)?;
    Ok(decode(&start).text.lines().next().unwrap_or_default().to_owned())
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&fs::read(path)?).whole()
}

/// Replaces a file in one step, keeping its mode, its extended attributes, its owner where that is allowed, and any
/// symbolic link to it. One with hard links is written in place.
pub fn replace(path: &Path, expected: &[u8], contents: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    if metadata.permissions().readonly() {
        bail!("it is read-only");
    }
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().context("it has no folder")?)?;
    draft.write_all(contents)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; for anyone else it stays theirs.
        fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
        copy_extended_attributes(&target, draft.path())?;
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    if fs::read(&target)? != expected {
        bail!("it changed while it was being checked");
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        return overwrite(&target, contents, draft);
    }
    draft.persist(&target)?;
    Ok(())
}

/// If that fails halfway, `draft` stays, as the only whole copy.
#[cfg(unix)]
fn overwrite(target: &Path, contents: &[u8], draft: tempfile::NamedTempFile) -> Result<()> {
    let mut file = fs::OpenOptions::new().write(true).open(target)?;
    if let Err(error) = file
        .write_all(contents)
        .and_then(|()| file.set_len(contents.len() as u64))
        .and_then(|()| file.sync_all())
    {
        bail!("{error}; its fixed text is in {}", draft.keep()?.1.display());
    }
    Ok(())
}

#[cfg(unix)]
fn copy_extended_attributes(from: &Path, to: &Path) -> Result<()> {
    // A file system without them has none to lose.
    for name in xattr::list(from).into_iter().flatten() {
        let keep = || match xattr::get(from, &name)? {
            Some(value) if xattr::get(to, &name)?.as_ref() != Some(&value) => xattr::set(to, &name, &value),
            _ => Ok(()),
        };
        keep().with_context(|| format!("its extended attribute {} cannot be kept", name.display()))?;
    }
    Ok(())
}
