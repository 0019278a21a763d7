//! Reads blobs with `git cat-file`, which runs no filter, hook or diff driver.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::limits;

pub const NO_GIT: &str =
    "Check that git is installed, and that `safe.directory` allows a repository of another user";

pub enum Unavailable {
    NoGit,
    /// `HEAD` names a branch that has no commit yet.
    NoCommit,
    Shallow,
    UnknownRevision,
}

/// A `CommitReader` reads the files of one commit.
pub struct CommitReader {
    git: Child,
    output: BufReader<ChildStdout>,
    commit: String,
}

pub enum EntryKind {
    File,
    Link,
    Submodule,
}

fn git(root: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .arg("-C")
        .arg(root)
        .args(["-c", "core.fsmonitor=false"])
        .stdin(Stdio::null())
        .stderr(Stdio::null());
    // A partial clone would fetch a missing blob, with whatever transport the repository names.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE");
    command
}

fn rev_parse(root: &Path, arguments: &[&str]) -> Option<String> {
    let output =
        git(root).arg("rev-parse").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Returns the records that a git command prints with `-z`. A record that is not UTF-8 is left out.
fn records(root: &Path, arguments: &[&str]) -> Option<Vec<String>> {
    let output = git(root).args(arguments).output().ok().filter(|output| output.status.success())?;
    let records = output.stdout.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    Some(records.filter_map(|record| Some(str::from_utf8(record).ok()?.to_owned())).collect())
}

pub fn remote_urls(root: &Path) -> Vec<String> {
    let settings = records(root, &["config", "-z", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
    settings.iter().filter_map(|setting| Some(setting.split_once('\n')?.1.to_owned())).collect()
}

/// Returns the files that git ignores. A folder stands for all that it holds.
pub fn ignored_paths(root: &Path) -> Option<Vec<String>> {
    records(root, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])
}

/// Returns the commit that the outer repository records at `revision` for its submodule `root`. Returns `None` if
/// iac-ls runs inside the submodule, since the user then names the submodule's own revisions.
fn recorded_commit(root: &Path, revision: &str) -> Option<String> {
    if std::env::current_dir().ok()?.starts_with(root) {
        return None;
    }
    let outer = root.ancestors().skip(1).find(|folder| folder.join(".git").exists())?;
    let revision = recorded_commit(outer, revision).unwrap_or(revision.to_owned());
    let inside = root.strip_prefix(outer).ok()?.to_str()?;
    let entry = records(outer, &["ls-tree", "-z", "--end-of-options", &revision, inside])?.pop()?;
    Some(entry.strip_prefix("160000 commit ")?.split_once('\t')?.0.to_owned())
}

impl CommitReader {
    /// Opens a revision that the user named. For a submodule, that may be a revision of the repository around it.
    pub fn open_named(root: &Path, revision: &str) -> Result<Self, Unavailable> {
        let recorded = recorded_commit(root, revision);
        Self::open(root, recorded.as_deref().unwrap_or(revision))
    }

    pub fn open(root: &Path, revision: &str) -> Result<Self, Unavailable> {
        let Some(commit) =
            rev_parse(root, &["--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
        else {
            return Err(match rev_parse(root, &["--is-shallow-repository"]).as_deref() {
                None => Unavailable::NoGit,
                Some(_) if revision == "HEAD" => Unavailable::NoCommit,
                Some("true") => Unavailable::Shallow,
                Some(_) => Unavailable::UnknownRevision,
            });
        };
        let mut git = git(root)
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|_| Unavailable::NoGit)?;
        let output = BufReader::new(git.stdout.take().ok_or(Unavailable::NoGit)?);
        Ok(Self { git, output, commit })
    }

    /// Returns whether this is a partial clone that has not fetched all the commit's files.
    pub fn lacks_files(&self, root: &Path) -> bool {
        let printed = |arguments: &[&str]| {
            git(root).args(arguments).output().map(|output| output.stdout).unwrap_or_default()
        };
        !printed(&["config", "--get-regexp", r"^remote\..*\.promisor$"]).is_empty()
            && printed(&["rev-list", "--objects", "--no-walk", "--missing=print", &self.commit])
                .split(|&byte| byte == b'\n')
                .any(|line| line.starts_with(b"?"))
    }

    pub fn tree(&self, root: &Path) -> Option<Vec<(String, EntryKind)>> {
        let entry = |record: &String| {
            let (about, path) = record.split_once('\t')?;
            let kind = match about.split_once(' ')?.0 {
                "120000" => EntryKind::Link,
                "160000" => EntryKind::Submodule,
                _ => EntryKind::File,
            };
            Some((path.to_owned(), kind))
        };
        Some(records(root, &["ls-tree", "-r", "-z", &self.commit])?.iter().filter_map(entry).collect())
    }

    pub fn file(&mut self, path: &Path) -> Option<Vec<u8>> {
        let name = path
            .to_str()
            .filter(|name| !name.contains(['\n', '\r']))?
            .replace(std::path::MAIN_SEPARATOR, "/");
        self.blob(&format!("{}:{name}", self.commit))
    }

    fn blob(&mut self, name: &str) -> Option<Vec<u8>> {
        self.git.stdin.as_mut()?.write_all(format!("{name}\n").as_bytes()).ok()?;
        let mut header = String::new();
        self.output.read_line(&mut header).ok()?;
        let size: usize = header.trim_end().rsplit(' ').next()?.parse().ok()?;
        // A line break follows the contents.
        let mut object = self.output.by_ref().take(size as u64 + 1);
        let mut contents = Vec::new();
        if size <= limits::FILE_BYTES {
            object.read_to_end(&mut contents).ok()?;
        }
        std::io::copy(&mut object, &mut std::io::sink()).ok()?;
        contents.pop()?;
        header.contains(" blob ").then_some(contents)
    }
}

impl Drop for CommitReader {
    /// Waiting closes git's input, which ends the process.
    fn drop(&mut self) {
        self.git.wait().ok();
    }
}
