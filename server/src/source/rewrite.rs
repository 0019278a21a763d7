//! Rewrites the user's files, so that no interruption leaves half of a change.
//!
//! A rename replaces only one file. So each of several files first becomes a symbolic link to its old text, through
//! the link `.iac-ls-fix/current`. One rename turns that link to the new texts, and then each file moves back.

use std::fs;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use super::{disk, interruption};

const STAGING: &str = ".iac-ls-fix";

pub struct Rewrite<'a> {
    pub path: &'a Path,
    pub before: &'a [u8],
    pub after: &'a [u8],
}

/// Replaces one file, keeping its mode, its extended attributes, its owner where that is allowed, and its links.
pub fn replace_file(Rewrite { path, before, after }: &Rewrite) -> Result<()> {
    let target = fs::canonicalize(path)?;
    // Another link to the same file may have been fixed already.
    if fs::read(&target)? == *after {
        return Ok(());
    }
    let draft = draft(&target, before, after, target.parent().context("it has no folder")?)?;
    if disk::has_hard_links(&target) {
        return overwrite(&target, after, draft);
    }
    draft.persist(&target)?;
    Ok(())
}

/// Replaces one file, or several files of one folder that have no links. A failure names the file at fault.
pub fn all_or_none(rewrites: &[Rewrite]) -> Result<(), (PathBuf, anyhow::Error)> {
    match rewrites {
        [] => Ok(()),
        [only] => {
            interruption::defer_during(|| replace_file(only)).map_err(|error| (only.path.to_owned(), error))
        }
        [first, ..] => interruption::defer_during(|| {
            let folder = first.path.parent().unwrap_or(first.path);
            let blamed_on_first = |error: io::Error| (first.path.to_owned(), error.into());
            fs::create_dir(folder.join(STAGING)).map_err(blamed_on_first)?;
            let switched = switch(folder, rewrites, &mut || ());
            switched.and(finish(folder).map_err(blamed_on_first))
        }),
    }
}

/// Returns the folder in which a fix was killed, if that is `folder` or if `folder` is part of what the fix left
/// behind.
pub fn interrupted_folder(folder: &Path) -> Option<&Path> {
    match folder.ancestors().find(|outer| outer.ends_with(STAGING)) {
        Some(staging) => staging.parent(),
        None => folder.join(STAGING).is_dir().then_some(folder),
    }
}

/// Turns the links in `folder` back into plain files, with the texts that they have now.
pub fn finish(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(target) = fs::read_link(&path).ok().filter(|target| target.starts_with(STAGING)) {
            fs::rename(folder.join(target), path)?;
        }
    }
    fs::remove_dir_all(folder.join(STAGING))
}

/// Gives every file its new text. `after_step` is called wherever a kill could leave the folder in another state.
fn switch(
    folder: &Path,
    rewrites: &[Rewrite],
    after_step: &mut dyn FnMut(),
) -> Result<(), (PathBuf, anyhow::Error)> {
    let staging = folder.join(STAGING);
    let mut each = |step: &dyn Fn(&Rewrite, &Path) -> Result<()>| {
        rewrites.iter().try_for_each(|rewrite| {
            let name = Path::new(rewrite.path.file_name().unwrap_or_default());
            step(rewrite, name).map_err(|error| (rewrite.path.to_owned(), error))?;
            after_step();
            Ok(())
        })
    };
    each(&|Rewrite { path, before, after }, name| {
        fs::create_dir_all(staging.join("new"))?;
        draft(path, before, after, &staging)?.persist(staging.join("new").join(name))?;
        Ok(())
    })?;
    let link = |target: &Path, path: &Path| {
        symlink(target, staging.join("link"))?;
        fs::rename(staging.join("link"), path)
    };
    let keep_old = |rewrite: &Rewrite, name: &Path| {
        fs::create_dir_all(staging.join("old"))?;
        Ok(fs::hard_link(rewrite.path, staging.join("old").join(name))?)
    };
    if link(Path::new("old"), &staging.join("current")).is_err() || each(&keep_old).is_err() {
        // A file system without links can only have its files renamed one after another.
        return each(&|rewrite, name| Ok(fs::rename(staging.join("new").join(name), rewrite.path)?));
    }
    each(&|rewrite, name| Ok(link(&Path::new(STAGING).join("current").join(name), rewrite.path)?))?;
    link(Path::new("new"), &staging.join("current"))
        .map_err(|error| (rewrites[0].path.to_owned(), error.into()))?;
    after_step();
    Ok(())
}

#[cfg(not(unix))]
fn symlink(_: &Path, _: PathBuf) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Writes the new text of `target` to a temporary file in `folder`, with the same mode, owner and attributes.
fn draft(target: &Path, before: &[u8], after: &[u8], folder: &Path) -> Result<NamedTempFile> {
    let metadata = fs::metadata(target)?;
    if metadata.permissions().readonly() {
        bail!("it is read-only");
    }
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(after)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. For any other user the new file stays theirs.
        fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
        copy_extended_attributes(target, draft.path())?;
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    if fs::read(target)? != before {
        bail!("it changed while it was being checked");
    }
    Ok(draft)
}

/// Writes a file in place. If that fails halfway, `draft` stays, as the only whole copy.
fn overwrite(target: &Path, contents: &[u8], draft: NamedTempFile) -> Result<()> {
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
    // A file system without extended attributes has none to lose.
    for name in xattr::list(from).into_iter().flatten() {
        let keep = || match xattr::get(from, &name)? {
            Some(value) if xattr::get(to, &name)?.as_ref() != Some(&value) => xattr::set(to, &name, &value),
            _ => Ok(()),
        };
        keep().with_context(|| format!("its extended attribute {} cannot be kept", name.display()))?;
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::collections::BTreeSet;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    use super::*;

    #[test]
    fn the_files_are_all_old_or_all_new_wherever_the_run_is_killed() {
        let mut seen = BTreeSet::new();
        for last_step in 1.. {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
            for path in &paths {
                fs::write(path, "old").unwrap();
            }
            let rewrites = paths.each_ref().map(|path| Rewrite { path, before: b"old", after: b"new" });
            let mut steps = 0;
            let mut kill = || {
                steps += 1;
                if steps == last_step {
                    resume_unwind(Box::new(()));
                }
            };
            if catch_unwind(AssertUnwindSafe(|| switch(folder.path(), &rewrites, &mut kill).unwrap())).is_ok()
            {
                break;
            }
            let texts = || paths.each_ref().map(|path| fs::read_to_string(path).unwrap()).join(" ");
            let left = texts();
            assert_eq!(interrupted_folder(folder.path()), Some(folder.path()));
            finish(folder.path()).unwrap();
            assert_eq!(texts(), left);
            assert!(paths.iter().all(|path| !path.is_symlink()));
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), paths.len());
            seen.insert(left);
        }
        assert_eq!(Vec::from_iter(seen), ["new new new", "old old old"]);
    }
}
