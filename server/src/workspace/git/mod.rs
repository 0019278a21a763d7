//! The committed version of a file.

mod objects;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use objects::{Objects, Unavailable};

use super::disk::{Disk, Stamp, stamp};
use super::memo::Memo;
use super::worker::{Deferred, Worker, lock};
use crate::readers::mentions_risk;
use crate::text::{code, decode};

/// A repository's reader, `None` where there is nothing to compare with, or the error to report.
type Opened = Result<Option<Arc<Mutex<Objects>>>, String>;

/// What files are compared with.
#[derive(Default)]
pub enum Base {
    #[default]
    Nothing,
    /// For one run: a revision, and a reader for each repository.
    Revision(String, Memo<PathBuf, Opened>),
    /// For an editor: whatever `HEAD` is, read by the worker and kept until it moves.
    Head(Mutex<HashMap<PathBuf, Arc<AtHead>>>),
}

#[derive(Default)]
pub struct AtHead {
    stamps: Vec<Stamp>,
    files: Deferred<PathBuf, Arc<str>>,
}

pub fn repository<'a>(folder: &'a Path, disk: &Disk) -> Option<&'a Path> {
    folder.ancestors().find(|ancestor| ancestor.is_absolute() && disk.exists(&ancestor.join(".git")))
}

impl Base {
    /// The text of `path`, if git has it and an edit of it can be a risk. Fails on a revision that is unknown.
    pub fn text(&self, path: &Path, disk: &Disk, worker: &Arc<Worker>) -> Result<Option<Arc<str>>, String> {
        let found = if matches!(self, Self::Nothing) {
            None
        } else {
            path.parent().and_then(|folder| repository(folder, disk))
        };
        let Some((root, inside)) = found.and_then(|root| Some((root, path.strip_prefix(root).ok()?))) else {
            return Ok(None);
        };
        Ok(match self {
            Self::Nothing => None,
            Self::Revision(revision, readers) => readers
                .get(root, || open(root, revision))?
                .and_then(|reader| read(&mut lock(&reader), inside)),
            Self::Head(repositories) => {
                let stamps = head_stamps(root, disk);
                let mut repositories = lock(repositories);
                let head = repositories.entry(root.to_owned()).or_default();
                if head.stamps != stamps {
                    *head = Arc::new(AtHead { stamps, ..AtHead::default() });
                }
                let (root, file) = (root.to_owned(), inside.to_owned());
                head.files.get(worker, &inside.to_owned(), move || {
                    read(&mut Objects::open(&root, "HEAD").ok()?, &file)
                })
            }
        })
    }
}

fn open(root: &Path, revision: &str) -> Opened {
    let skip = |reason: &str| {
        tracing::warn!("not comparing with {}: {reason}", code(revision));
        Ok(None)
    };
    match Objects::open(root, revision) {
        Ok(objects) => Ok(Some(Arc::new(Mutex::new(objects)))),
        Err(Unavailable::NoGit) => skip("git cannot read the repository"),
        Err(Unavailable::Shallow) => skip("this shallow clone lacks it"),
        Err(Unavailable::UnknownRevision) => {
            Err(format!("--base {}: no such revision in {}", code(revision), root.display()))
        }
    }
}

fn read(objects: &mut Objects, path: &Path) -> Option<Arc<str>> {
    let text = decode(&objects.file(path)?).whole().ok()?;
    mentions_risk(text.as_bytes()).then(|| text.into())
}

/// The files that a commit or a checkout changes, which `disk` watches from then on.
fn head_stamps(root: &Path, disk: &Disk) -> Vec<Stamp> {
    let line = |path: PathBuf| std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned());
    // In a linked worktree or a submodule, `.git` is a file that points elsewhere.
    let own = line(root.join(".git"))
        .and_then(|text| Some(root.join(text.strip_prefix("gitdir: ")?)))
        .unwrap_or(root.join(".git"));
    let common = line(own.join("commondir")).map_or(own.clone(), |path| own.join(path));
    let branch = line(own.join("HEAD")).and_then(|head| Some(common.join(head.strip_prefix("ref: ")?)));
    let others = [
        own.join("HEAD"),
        own.join("logs/HEAD"),
        common.join("packed-refs"),
        common.join("reftable/tables.list"),
    ];
    others.into_iter().chain(branch).map(|path| disk.is_file(&path).then(|| stamp(&path)).flatten()).collect()
}
