//! This module forms each edited deployment again as the base has it, and compares the two.

use std::cell::LazyCell;
use std::sync::Arc;

use super::record::{Edits, FileRecords, Judged};
use super::{Cancelled, Engine, Input, RunControl};
use crate::analysis::Language;
use crate::ide::File;
use crate::project::{
    Deployment, DeploymentKind, Place, Summaries, Summary, changes, form_deployments, form_loose_files,
};
use crate::source::{FileId, FileSpan, Sources};
use crate::tools::TOOLBOX;

impl Engine {
    pub(super) fn compare(
        &self,
        judged: &Judged,
        records: &FileRecords,
        run: &RunControl,
    ) -> Result<Edits, Cancelled> {
        let is_edited = |file: &FileId| self.workspace.is_edited(&self.sources, file);
        let locate = |place: &Place| FileSpan {
            file: place.file.clone(),
            span: records[&place.file].summary.span_of(place.id),
        };
        // A program may import a value from outside its project.
        let is_program = |file: &&FileId| Language::of_path(file.path()).is_some_and(Language::is_program);
        let is_any_program_edited = LazyCell::new(|| records.keys().filter(is_program).any(is_edited));
        let mut found = Edits::default();
        for deployment in
            judged.deployments.iter().filter(|one| !one.objects.is_empty() || one.steps().next().is_some())
        {
            run.stop_if_cancelled()?;
            let Ok(Some(base)) = self.workspace.base(&self.sources, &deployment.root.file) else { continue };
            let may_differ = deployment.files.iter().any(is_edited)
                || (deployment.kind == DeploymentKind::PulumiProject && *is_any_program_edited);
            if may_differ && let Some(earlier) = self.in_base(deployment, &base, run)? {
                TOOLBOX.check_deployment_edit([&earlier, deployment], &mut found.findings);
                for (file, key, change) in changes([&earlier, deployment], is_edited, locate) {
                    let known = found.changes.entry(file).or_default().entry(key).or_default();
                    if !known.contains(&change) {
                        known.push(change);
                    }
                }
            }
        }
        for loose in judged.loose_files.iter().filter(|loose| is_edited(&loose.root.file)) {
            let file = &loose.root.file;
            let Ok(Some(base)) = self.workspace.base(&self.sources, file) else { continue };
            let summaries =
                Summaries::from([(file.clone(), self.summary_in(&base, &Input::of_included(file)))]);
            for earlier in form_loose_files([file].into_iter(), &summaries) {
                TOOLBOX.check_deployment_edit([&earlier, loose], &mut found.findings);
            }
        }
        Ok(found)
    }

    /// Returns the deployment of the same name that the same file defines in `base`.
    fn in_base(
        &self,
        deployment: &Deployment,
        base: &Sources,
        run: &RunControl,
    ) -> Result<Option<Deployment>, Cancelled> {
        let is_same = |other: &Deployment| {
            (&other.root.file, other.kind, &other.name)
                == (&deployment.root.file, deployment.kind, &deployment.name)
        };
        let (mut summaries, mut wanted) = (Summaries::new(), vec![Input::of_included(&deployment.root.file)]);
        loop {
            let read = run.each(&wanted, |input| Ok(self.summary_in(base, input)))?;
            for (input, summary) in wanted.into_iter().zip(read) {
                summaries.insert(input.file, summary.unwrap_or_else(|_| Arc::new(Summary::unreadable())));
            }
            let Some(earlier) = form_deployments(&summaries).into_iter().find(is_same) else {
                return Ok(None);
            };
            wanted = earlier
                .files
                .iter()
                .filter(|file| !summaries.contains_key(file))
                .map(Input::of_included)
                .collect();
            if wanted.is_empty() {
                return Ok(Some(earlier));
            }
        }
    }

    fn summary_in(&self, base: &Sources, input: &Input) -> Arc<Summary> {
        base.derived(input.file.path(), |base| {
            let context =
                self.workspace.complete_context(&self.sources.start_another(), &input.file, input.language);
            let text = base.read(input.file.path());
            text.map_or_else(
                |_| Summary::unreadable(),
                |text| File::new(text, context.in_base(base, &input.file), None).summary(),
            )
        })
    }
}
