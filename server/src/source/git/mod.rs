//! Reads the committed version of a repository.

mod objects;
mod revision;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use objects::{CommitReader, NO_GIT, Unavailable, remote_urls};
pub use revision::Revision;

use super::{Deferred, Dependency, Memo, Sources, Worker};
use crate::text::code;

/// Opening a repository gives its files, `None` if there is nothing to compare with, or an error to report.
type OpenedRepository = Result<Option<Sources>, String>;

/// A `Base` is the revision that files are compared with.
#[derive(Default)]
pub enum Base {
    #[default]
    Nothing,
    /// A run of `check` names a revision, and opens it once in each repository.
    Revision(String, Memo<PathBuf, OpenedRepository>),
    /// An editor compares with `HEAD`. The worker opens it, and what is read from it is kept until `HEAD` moves.
    Head(Memo<PathBuf, Arc<Deferred<(), Sources>>>),
}

/// Returns the root of the repository that holds `folder`.
pub fn repository<'a>(folder: &'a Path, sources: &Sources) -> Option<&'a Path> {
    struct HasRepository(bool);
    let is_root = |folder: &&Path| {
        sources.derived(folder, |sources| HasRepository(sources.exists(&folder.join(".git")))).0
    };
    folder.ancestors().find(is_root)
}

/// Returns the name that each remote's address gives to the repository at `root`.
pub fn remote_names(root: &Path, sources: &Sources) -> Vec<String> {
    struct RemoteNames(Vec<String>);
    let ask_git =
        |_: &Sources| RemoteNames(remote_urls(root).iter().map(|url| repository_name(url)).collect());
    sources.derived(root, ask_git).0.clone()
}

/// Returns the last part of a repository's address, in lower case and without `.git`.
pub fn repository_name(url: &str) -> String {
    let last = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    last.trim_end_matches(".git").to_lowercase()
}

impl Base {
    /// Returns the files of the repository around `path`, as git has them. Fails on a revision that is unknown.
    pub fn files_around(&self, path: &Path, sources: &Sources, worker: &Arc<Worker>) -> OpenedRepository {
        let root = || repository(path.parent()?, sources);
        match self {
            Self::Nothing => Ok(None),
            Self::Revision(revision, opened) => {
                root().map_or(Ok(None), |root| sources.remember(opened, root, |_| open(root, revision)))
            }
            Self::Head(opened) => {
                let Some(root) = root() else { return Ok(None) };
                let head = sources.remember(opened, root, |sources| {
                    watch_head(root, sources);
                    Arc::default()
                });
                let (dependency, root) = (Dependency::Committed(root.to_owned()), root.to_owned());
                sources.depend_on(dependency.clone());
                let open_head = move || {
                    let revision = Revision::new(&root, CommitReader::open(&root, "HEAD").ok()?).ok()?;
                    Some(Sources::of_revisions(vec![revision.into()]))
                };
                Ok(head.get(worker, dependency, &(), open_head))
            }
        }
    }
}

fn open_named(root: &Path, revision: &str) -> Result<Revision, Unavailable> {
    Revision::new(root, CommitReader::open_named(root, revision)?)
}

fn open(root: &Path, revision: &str) -> OpenedRepository {
    let skip = |reason: &str| {
        tracing::warn!("not comparing with {}: {reason}", code(revision));
        Ok(None)
    };
    match open_named(root, revision) {
        Ok(opened) => {
            if opened.lacks_files() {
                tracing::warn!("not comparing the files that this partial clone lacks at {}", code(revision));
            }
            Ok(Some(Sources::of_revisions(vec![opened.into()])))
        }
        Err(Unavailable::NoGit) => skip(&format!("git cannot read the repository. {NO_GIT}")),
        Err(Unavailable::NoCommit) => Ok(None),
        Err(Unavailable::Shallow) => skip("this shallow clone lacks it"),
        Err(Unavailable::UnknownRevision) => Err(no_such_revision(root, revision)),
    }
}

/// Opens a revision that a run cannot do without. Returns `None` for a branch that has no commit yet.
pub fn required_revision(root: &Path, revision: &str) -> Result<Option<Revision>> {
    let (named, place) = (code(revision), root.display());
    match open_named(root, revision) {
        Ok(opened) => Ok(Some(opened)),
        Err(Unavailable::NoCommit) => Ok(None),
        Err(Unavailable::NoGit) => bail!("git cannot read the repository in {place}. {NO_GIT}"),
        Err(Unavailable::UnknownRevision) => bail!(no_such_revision(root, revision)),
        Err(Unavailable::Shallow) => bail!(
            "the shallow clone in {place} lacks {named}. Fetch it, or clone the whole history: \
             `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab"
        ),
    }
}

fn no_such_revision(root: &Path, revision: &str) -> String {
    format!("--base {}: no such revision in {}", code(revision), root.display())
}

/// Makes `sources` depend on the files that a commit or a checkout changes.
fn watch_head(root: &Path, sources: &Sources) {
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
    for path in others.into_iter().chain(branch) {
        sources.stamp(&path);
    }
}
