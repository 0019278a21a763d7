//! An editor checks whole folders again and again. Each run reads only the files whose findings may have changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};

use super::check::FirstReading;
use super::inputs::language_of;
use super::search_area::holds_unrelated_projects;
use super::{Cancelled, Engine, Input, Loaded, Project, RunControl, RunResult};
use crate::analysis::Language;
use crate::source::{FileId, Memo, Sources};
use crate::workspace::Workspace;

/// `KnownResults` keeps each file's record and result from one run to the next, and nothing else of the file.
pub struct KnownResults<T> {
    readings: Memo<FileId, Result<FirstReading<T>, String>>,
    /// This counts the files that were read since their syntax was last dropped.
    files_read: AtomicUsize,
}

impl<T> Default for KnownResults<T> {
    fn default() -> Self {
        Self { readings: Memo::default(), files_read: AtomicUsize::new(0) }
    }
}

impl Engine {
    /// Returns `inputs`, and then the other files that `check` would read in `folders`.
    pub fn with_files_in(&self, mut inputs: Vec<Input>, folders: &[PathBuf]) -> Vec<Input> {
        let mut seen: HashSet<_> = inputs.iter().map(|input| input.file.clone()).collect();
        for folder in folders.iter().filter(|folder| !holds_unrelated_projects(folder)) {
            for input in &files_in(folder, &self.sources).0 {
                if !self.workspace.is_excluded(&self.sources, &input.file) && seen.insert(input.file.clone())
                {
                    inputs.push(input.clone());
                }
            }
        }
        inputs
    }

    /// Does what [`Self::check`] does, and takes each result that still holds from `known`. Only the files that differ
    /// from `HEAD` are compared with it, so that a commit does not make every file be read again.
    pub fn check_changes<T: Clone + Send + Sync>(
        &self,
        inputs: &[Input],
        known: &KnownResults<T>,
        run: &RunControl,
        report: impl Fn(&Input, Loaded, &Project) -> Result<T> + Sync,
    ) -> Result<RunResult<T>, Cancelled> {
        let alone = Project::default();
        let read_alone = |input: &Input| {
            let first = self.sources.remember(&known.readings, &input.file, |sources| {
                known.files_read.fetch_add(1, Ordering::Relaxed);
                let first =
                    self.reading_through(sources).read_alone(input, |loaded| report(input, loaded, &alone));
                first.map_err(|error| format!("{error:#}"))
            });
            let first = first.map_err(|error| anyhow!(error))?;
            let is_edited = first.record.is_parsed && is_edited(input, &self.workspace, &self.sources);
            Ok((FirstReading { result: first.result.filter(|_| !is_edited), ..first }, is_edited))
        };
        let (mut compared, mut read) = (Vec::new(), Vec::new());
        for (input, first) in inputs.iter().zip(run.each(inputs, read_alone)?) {
            compared.push(Input { is_named: matches!(first, Ok((_, true))), ..input.clone() });
            read.push(first.map(|(first, _)| first));
        }
        self.finish(&compared, read, run, report)
    }

    /// Drops the syntax of the files that were parsed for the sake of others, except beside `open_files`. Typing may
    /// need a few of them again, so this waits until many files have been read.
    pub fn drop_closed_files<T>(&self, open_files: &[Input], known: &KnownResults<T>) {
        const MANY_FILES: usize = 200;
        if known.files_read.load(Ordering::Relaxed) > MANY_FILES {
            known.files_read.store(0, Ordering::Relaxed);
            self.sources.drop_parsed(&open_files.iter().map(|input| input.file.folder()).collect());
        }
    }
}

struct FolderInputs(Vec<Input>);

fn files_in(folder: &Path, sources: &Sources) -> Arc<FolderInputs> {
    let input = |path: &PathBuf| Some(Input::of_file(FileId::new(path), language_of(path)?));
    sources.derived(folder, |sources| {
        FolderInputs(sources.files_under(folder, |_| true).iter().filter_map(input).collect())
    })
}

/// The values of a Terraform file change with any file of its module.
fn is_edited(input: &Input, workspace: &Workspace, sources: &Sources) -> bool {
    struct IsEditedModule(bool);
    if !input.language.is_terraform() {
        return workspace.is_edited(sources, &input.file);
    }
    let folder = input.file.folder();
    let compare = |sources: &Sources| {
        let paths = sources.list(folder).into_iter().map(|name| folder.join(name));
        let mut files = paths.filter(|path| Language::of_path(path).is_some_and(Language::is_terraform));
        IsEditedModule(files.any(|path| workspace.is_edited(sources, &FileId::new(&path))))
    };
    sources.derived(folder, compare).0
}
