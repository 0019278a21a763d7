//! A run checks the project on the background thread, and tells the message thread what it finds.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow};
use lsp_types::{Diagnostic, Uri};

use super::convert::Positioned;
use crate::engine::{Cancelled, Engine, Input, KnownResults, Loaded, Project, RunControl, RunProgress};
use crate::source::FileId;
use crate::text::ColumnUnit;

/// This pairs a file with its diagnostics, as the client gets them.
pub type FileFindings = (FileId, Arc<[Diagnostic]>);

pub enum RunEvent {
    /// A file that was just read has these findings, as far as is known yet.
    Found(FileFindings),
    /// The project around the open documents is known, and the run goes on.
    Related(Project),
    /// The run has checked the project, and these files of the workspace have findings.
    Checked(Project, Vec<FileFindings>),
    /// This is the last event of every run.
    Ended,
}

pub struct ProjectRun {
    pub open_files: Vec<Input>,
    /// Without folders, only the project around the open files is checked.
    pub folders: Vec<PathBuf>,
    /// The open files need not wait for the first reading of a whole workspace.
    pub relates_open_files_first: bool,
    pub known: Arc<KnownResults<FileFindings>>,
    pub unit: ColumnUnit,
    pub tell: Box<dyn Fn(RunEvent) + Send + Sync>,
}

impl ProjectRun {
    pub fn run(&self, engine: &Engine, control: &RunControl) -> Result<(), Cancelled> {
        if self.folders.is_empty() {
            (self.tell)(RunEvent::Checked(engine.project(&self.open_files, control)?, Vec::new()));
            return Ok(());
        }
        if self.relates_open_files_first && !self.open_files.is_empty() {
            let uncounted = RunControl { on_progress: None, ..control.clone() };
            (self.tell)(RunEvent::Related(engine.project(&self.open_files, &uncounted)?));
        }
        let inputs = engine.with_files_in(self.open_files.clone(), &self.folders);
        let report = |input: &Input, loaded, project: &Project| self.report(input, &loaded, project);
        let mut checked = engine.check_changes(&inputs, &self.known, control, report)?;
        for error in checked.errors {
            tracing::info!("not checked: {error}");
        }
        checked.results.retain(|(_, diagnostics)| !diagnostics.is_empty());
        (self.tell)(RunEvent::Checked(checked.project, checked.results));
        engine.drop_closed_files(&self.open_files, &self.known);
        Ok(())
    }

    fn report(&self, input: &Input, loaded: &Loaded, project: &Project) -> Result<FileFindings> {
        let mut converted = Arc::default();
        if let Some((file, diagnostics)) = loaded.diagnostics().filter(|(_, found)| !found.is_empty()) {
            let uri = &Uri::from_file_path(input.file.path()).map_err(|()| anyhow!("its path is no URI"))?;
            let positioned = Positioned { uri, file, unit: self.unit };
            converted =
                project.place(file, diagnostics).0.iter().map(|one| positioned.diagnostic(one)).collect();
            (self.tell)(RunEvent::Found((input.file.clone(), Arc::clone(&converted))));
        }
        Ok((input.file.clone(), converted))
    }
}

/// The last event is sent on a drop, so that a run that panics ends too.
impl Drop for ProjectRun {
    fn drop(&mut self) {
        (self.tell)(RunEvent::Ended);
    }
}

#[derive(Default)]
pub struct FileCounts {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl FileCounts {
    /// Returns a control for a run that keeps these counts.
    pub fn control(self: &Arc<Self>) -> RunControl {
        let counts = self.clone();
        let count = move |progress| match progress {
            RunProgress::Queued(files) => _ = counts.total.fetch_add(files, Ordering::Relaxed),
            RunProgress::FileDone => _ = counts.done.fetch_add(1, Ordering::Relaxed),
        };
        RunControl { on_progress: Some(Arc::new(count)), ..RunControl::default() }
    }

    pub fn done_and_total(&self) -> (usize, usize) {
        (self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }
}
