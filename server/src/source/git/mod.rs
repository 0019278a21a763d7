//! Reads the committed version of a file.

mod objects;
mod past;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use objects::{CommitReader, NO_GIT, Unavailable, remote_urls};
pub use past::Past;

use super::{Deferred, Dependency, Memo, Sources, Worker, lock};
use crate::text::{code, decode};

/// Opening a repository gives a reader, `None` if there is nothing to compare with, or an error to report.
type OpenedRepository = Result<Option<Arc<Mutex<CommitReader>>>, String>;

/// A `Base` is the revision that files are compared with.
#[derive(Default)]
pub enum Base {
    #[default]
    Nothing,
    /// A run of `check` names a revision, and keeps a reader for each repository.
    Revision(String, Memo<PathBuf, OpenedRepository>),
    /// An editor compares with `HEAD`. The worker reads each file, and its text is kept until `HEAD` moves.
    Head(Memo<PathBuf, Arc<Deferred<PathBuf, Arc<str>>>>),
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

/// Returns whether `path` has other lines than at `HEAD`. A file that git lacks has none to compare with. This waits for
/// git, and keeps no text.
pub fn differs_from_head(path: &Path, sources: &Sources) -> bool {
    struct HeadReader(Option<Mutex<CommitReader>>);
    struct DiffersFromHead(bool);
    let compare = |sources: &Sources| {
        let root = repository(path.parent()?, sources)?;
        let head = sources.derived(root, |sources| {
            watch_head(root, sources);
            HeadReader(CommitReader::open(root, "HEAD").ok().map(Mutex::new))
        });
        let committed = read(&mut lock(head.0.as_ref()?), path.strip_prefix(root).ok()?)?;
        sources.look_at(path, |now| *now != *committed && now.lines().ne(committed.lines())).ok()
    };
    sources.derived(path, |sources| DiffersFromHead(compare(sources) == Some(true))).0
}

impl Base {
    /// Returns the text of `path`, if git has it. Fails on a revision that is unknown.
    pub fn text(
        &self,
        path: &Path,
        sources: &Sources,
        worker: &Arc<Worker>,
    ) -> Result<Option<Arc<str>>, String> {
        let in_repository = || {
            let root = repository(path.parent()?, sources)?;
            Some((root, path.strip_prefix(root).ok()?))
        };
        match self {
            Self::Nothing => Ok(None),
            Self::Revision(revision, readers) => {
                let Some((root, inside)) = in_repository() else { return Ok(None) };
                let reader = sources.remember(readers, root, |_| open(root, revision))?;
                Ok(reader.and_then(|reader| read(&mut lock(&reader), inside)))
            }
            Self::Head(repositories) => {
                let Some((root, inside)) = in_repository() else { return Ok(None) };
                let files = sources.remember(repositories, root, |sources| {
                    watch_head(root, sources);
                    Arc::default()
                });
                let dependency = Dependency::Committed(path.to_owned());
                sources.depend_on(dependency.clone());
                let (root, file) = (root.to_owned(), inside.to_owned());
                let read_at_head = move || read(&mut CommitReader::open(&root, "HEAD").ok()?, &file);
                Ok(files.get(worker, dependency, &inside.to_owned(), read_at_head))
            }
        }
    }
}

fn open(root: &Path, revision: &str) -> OpenedRepository {
    let skip = |reason: &str| {
        tracing::warn!("not comparing with {}: {reason}", code(revision));
        Ok(None)
    };
    match CommitReader::open_named(root, revision) {
        Ok(objects) => {
            if objects.lacks_files(root) {
                tracing::warn!("not comparing the files that this partial clone lacks at {}", code(revision));
            }
            Ok(Some(Arc::new(Mutex::new(objects))))
        }
        Err(Unavailable::NoGit) => skip(&format!("git cannot read the repository. {NO_GIT}")),
        Err(Unavailable::NoCommit) => Ok(None),
        Err(Unavailable::Shallow) => skip("this shallow clone lacks it"),
        Err(Unavailable::UnknownRevision) => {
            Err(format!("--base {}: no such revision in {}", code(revision), root.display()))
        }
    }
}

fn read(objects: &mut CommitReader, path: &Path) -> Option<Arc<str>> {
    Some(decode(&objects.file(path)?).whole().ok()?.into())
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
