//! A run reads the inputs, relates them to their project, and reports on them.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::record::FileRecord;
use super::{Cancelled, Engine, Input, Loaded, Project, RunControl};

/// A `RunResult` holds what a run has found.
pub struct RunResult<T> {
    pub project: Project,
    /// These are the inputs' results in their order, and then those of the other files that found mistakes in them.
    pub results: Vec<T>,
    /// A file that fails, or even panics, adds an error and leaves the others alone.
    pub errors: Vec<String>,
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
        let alone = Project::unrelated(inputs);
        let read =
            run.each(inputs, |input| self.record_and_report(input, |loaded| report(input, loaded, &alone)))?;
        let records = read.iter().map(|one| one.as_ref().ok().map(|(record, _)| record.clone()));
        let project = self.relate(inputs, records, run)?;

        let mut results: Vec<_> =
            read.into_iter().map(|one| one.map(|(_, result)| result).transpose()).collect();
        let mut again = Vec::new();
        for (input, result) in inputs.iter().zip(&mut results) {
            if result.is_none() || project.has_findings_in(&input.file) {
                *result = None;
                again.push(input.clone());
            }
        }
        again.extend(self.other_finders(inputs, &project));
        let report_in_project = |input: &Input| {
            self.load(&self.sources, input, true, |mut loaded| {
                loaded.set_project_findings(project.findings_in(&input.file));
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

    /// Returns the input's record, and what `report` makes of the same reading. That result is missing if the record
    /// was known already, or if other files have a say in the input's findings.
    fn record_and_report<T>(
        &self,
        input: &Input,
        report: impl FnOnce(Loaded) -> Result<T>,
    ) -> Result<(Arc<FileRecord>, Option<T>)> {
        let mut result = Ok(None);
        let record = self.sources.remember(&self.records, &input.file, |sources| {
            let is_edited = sources.has_changed_text(input.file.path());
            let read = self.load(sources, input, is_edited, |loaded| {
                let record = FileRecord::of(&loaded);
                if record.imported_mistakes.is_empty() && !loaded.ignores_project_rule() {
                    result = report(loaded).map(Some);
                }
                record
            });
            Arc::new(read.unwrap_or_else(|error| {
                result = Err(error);
                FileRecord::unreadable()
            }))
        });
        Ok((record, result?))
    }
}
