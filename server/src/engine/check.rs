//! A run reads the inputs, relates them to their project, and reports on them.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::record::FileRecord;
use super::{Cancelled, Engine, Input, Loaded, Project, RunControl};
use crate::analysis::Proviso;
use crate::project::FileUse;
use crate::source::FileId;

/// A `RunResult` holds what a run has found.
pub struct RunResult<T> {
    pub project: Project,
    /// These are the inputs' results in their order, and then those of the other files that found mistakes in them.
    pub results: Vec<T>,
    /// A file that fails, or even panics, adds an error and leaves the others alone.
    pub errors: Vec<String>,
}

/// `FirstReading` holds what is learnt of a file before its project is known.
#[derive(Clone)]
pub(super) struct FirstReading<T> {
    pub record: Arc<FileRecord>,
    /// The result is missing if other files have a say in the file's findings.
    pub result: Option<T>,
    pub provisos: Vec<Proviso>,
}

impl<T> FirstReading<T> {
    /// Returns the result, unless the project changes the file's findings.
    fn result_in(self, project: &Project, file: &FileId) -> Option<T> {
        let turns =
            |proviso: &Proviso| proviso.holds(project.use_of(file)) != proviso.holds(FileUse::default());
        let is_changed = project.may_add_findings_to(file) || self.provisos.iter().any(turns);
        self.result.filter(|_| !is_changed)
    }
}

impl Engine {
    /// Works out what the rest of the project has to say about the inputs.
    pub fn project(&self, inputs: &[Input], run: &RunControl) -> Result<Project, Cancelled> {
        let records = run.each(inputs, |input| Ok(self.record(input)))?;
        self.relate(inputs, records.into_iter().map(Result::ok), run)
    }

    /// Calls `report` on each input within its project, and on each other file that finds a mistake in an input.
    ///
    /// Most files are parsed only once: `report` first sees a file alone, and again if the project adds to its findings.
    pub fn check<T: Send>(
        &self,
        inputs: &[Input],
        run: &RunControl,
        report: impl Fn(&Input, Loaded, &Project) -> Result<T> + Sync,
    ) -> Result<RunResult<T>, Cancelled> {
        let alone = Project::default();
        let read =
            run.each(inputs, |input| self.read_alone(input, |loaded| report(input, loaded, &alone)))?;
        self.finish(inputs, read, run, report)
    }

    /// Relates the inputs, and reports again on each input for which its first reading is not enough.
    pub(super) fn finish<T: Send>(
        &self,
        inputs: &[Input],
        read: Vec<Result<FirstReading<T>>>,
        run: &RunControl,
        report: impl Fn(&Input, Loaded, &Project) -> Result<T> + Sync,
    ) -> Result<RunResult<T>, Cancelled> {
        let records = read.iter().map(|one| one.as_ref().ok().map(|first| first.record.clone()));
        let project = self.relate(inputs, records, run)?;

        let (mut results, mut again) = (Vec::new(), Vec::new());
        for (input, first) in inputs.iter().zip(read) {
            let result = first.map(|first| first.result_in(&project, &input.file)).transpose();
            again.extend(result.is_none().then(|| input.clone()));
            results.push(result);
        }
        again.extend(self.other_finders(inputs, &project));
        let report_in_project = |input: &Input| {
            self.load(&self.sources, input, true, |mut loaded| {
                loaded.set_project_view(project.view_of(&input.file));
                report(input, loaded, &project)
            })?
        };
        let mut later = run.each(&again, report_in_project)?.into_iter();
        let mut all: Vec<_> =
            results.into_iter().filter_map(|result| result.or_else(|| later.next())).collect();
        all.extend(later);

        let errors = all.iter().filter_map(|result| Some(format!("{:#}", result.as_ref().err()?))).collect();
        Ok(RunResult { project, results: all.into_iter().flatten().collect(), errors })
    }

    /// Returns the files that are no inputs, but through which a mistake in an input is found, and so fixed.
    fn other_finders(&self, inputs: &[Input], project: &Project) -> Vec<Input> {
        let mut known: HashSet<_> = inputs.iter().map(|input| &input.file).collect();
        let mut finders: Vec<_> =
            project.finders().filter(|file| known.insert(file)).filter_map(Input::unnamed).collect();
        finders.sort_by(|a, b| a.name.cmp(&b.name));
        finders
    }

    /// Reads an input once, for its record and for what `report` makes of it without its project.
    pub(super) fn read_alone<T>(
        &self,
        input: &Input,
        report: impl FnOnce(Loaded) -> Result<T>,
    ) -> Result<FirstReading<T>> {
        let is_edited = self.sources.has_changed_text(input.file.path());
        self.load(&self.sources, input, is_edited, |loaded| {
            let record = Arc::new(FileRecord::of(&loaded));
            let stands_alone = record.imported_mistakes.is_empty() && !loaded.ignores_project_rule();
            let provisos = loaded.provisos();
            let result = stands_alone.then(|| report(loaded)).transpose()?;
            Ok(FirstReading { record, result, provisos })
        })?
    }
}
