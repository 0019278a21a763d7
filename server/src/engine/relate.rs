//! This module relates the inputs to the rest of their project: it forms their deployments, and judges them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::record::{FileRecord, FileRecords, Judged};
use super::{Cancelled, Engine, Input, Project, RunControl};
use crate::analysis::Language;
use crate::project::{Deployment, FileUse, Summaries, form_deployments, form_loose_files};
use crate::source::{FileId, lock};
use crate::tools::TOOLBOX;

impl Engine {
    /// `of_inputs` has each input's record, unless reading the input failed.
    pub(super) fn relate(
        &self,
        inputs: &[Input],
        of_inputs: impl Iterator<Item = Option<Arc<FileRecord>>>,
        run: &RunControl,
    ) -> Result<Project, Cancelled> {
        let or_unreadable = |record: Option<_>| record.unwrap_or_else(|| Arc::new(FileRecord::unreadable()));
        let mut records: FileRecords =
            inputs.iter().map(|input| input.file.clone()).zip(of_inputs.map(or_unreadable)).collect();
        let mut importers: HashSet<_> = records.keys().cloned().collect();
        let named = importers.clone();
        for area in self.search_areas(inputs) {
            run.stop_if_cancelled()?;
            let is_checked = |file: &FileId| {
                !run.excluded.has(file.path()) && !self.workspace.is_excluded(&self.sources, file)
            };
            let programs: Vec<_> =
                area.possible_importers().map(|path| FileId::new(path)).filter(is_checked).collect();
            let definitions = area.defining_files(&self.sources);
            self.add_records(
                definitions.iter().map(|path| FileId::new(path)).chain(programs.clone()),
                &mut records,
                run,
            )?;
            importers.extend(programs);
        }
        let judged = match self.earlier_judgement(&named, &mut records, run)? {
            Some(earlier) => earlier,
            None => Arc::new(self.judge(named.clone(), &mut records, run)?),
        };
        *lock(&self.last_judged) = Some(judged.clone());
        self.sources.depend_on_all_of(&judged.sources);
        let edits = self.compare(&judged, &records, run)?;
        Ok(Project::new(named, &importers, records, judged, edits, &self.sources))
    }

    fn add_records(
        &self,
        files: impl IntoIterator<Item = FileId>,
        records: &mut FileRecords,
        run: &RunControl,
    ) -> Result<(), Cancelled> {
        let missing: BTreeSet<PathBuf> = files
            .into_iter()
            .filter(|file| !records.contains_key(file))
            .map(|file| file.path().to_owned())
            .collect();
        let inputs: Vec<_> = missing.iter().map(|path| Input::of_included(&FileId::new(path))).collect();
        let read = run.each(&inputs, |input| Ok(self.record(input)))?;
        for (input, record) in inputs.into_iter().zip(read) {
            records.insert(input.file, record.unwrap_or_else(|_| Arc::new(FileRecord::unreadable())));
        }
        Ok(())
    }

    /// Returns the last judgement if no fact that it rests on has changed, as is usual after an edit.
    fn earlier_judgement(
        &self,
        inputs: &HashSet<FileId>,
        records: &mut FileRecords,
        run: &RunControl,
    ) -> Result<Option<Arc<Judged>>, Cancelled> {
        let earlier = lock(&self.last_judged).clone();
        let Some(earlier) =
            earlier.filter(|earlier| earlier.inputs == *inputs && !earlier.sources.is_stale())
        else {
            return Ok(None);
        };
        let mut now = records.clone();
        self.add_records(earlier.summaries.keys().cloned(), &mut now, run)?;
        let is_same = |(file, record): (&FileId, &Arc<FileRecord>)| {
            earlier
                .summaries
                .get(file)
                .is_some_and(|old| Arc::ptr_eq(old, &record.summary) || old.facts == record.summary.facts)
        };
        if !now.iter().all(is_same) {
            return Ok(None);
        }
        *records = now;
        Ok(Some(earlier))
    }

    fn judge(
        &self,
        inputs: HashSet<FileId>,
        records: &mut FileRecords,
        run: &RunControl,
    ) -> Result<Judged, Cancelled> {
        let (deployments, summaries) = self.deployments_around(&inputs, records, run)?;
        let sources = self.sources.start_another();
        let mut findings = Vec::new();
        let included: HashSet<_> =
            deployments.iter().flat_map(|one| &one.summaries).map(|(file, _)| file).collect();
        let loose_files = form_loose_files(inputs.iter().filter(|file| !included.contains(file)), &summaries);
        for deployment in deployments.iter().chain(&loose_files) {
            run.stop_if_cancelled()?;
            let root = &deployment.root.file;
            let language = Language::of_path(root.path()).unwrap_or(Language::Yaml);
            findings.extend(
                TOOLBOX
                    .check_deployment(deployment, &self.workspace.complete_context(&sources, root, language)),
            );
        }
        let mut uses = HashMap::<_, FileUse>::new();
        for file in deployments.iter().flat_map(|one| &one.kustomized_files) {
            uses.entry(file.clone()).or_default().is_kustomized = true;
        }
        for file in deployments.iter().flat_map(|one| &one.awaited_files) {
            uses.entry(file.clone()).or_default().is_awaited = true;
        }
        let groups = summaries.values().flat_map(|summary| &summary.facts.groups);
        let kinds_seen = groups.map(|group| group.kind).collect();
        Ok(Judged { inputs, summaries, sources, deployments, loose_files, uses, findings, kinds_seen })
    }

    /// Forms the deployments that hold an input. Each round reads the files that the round before has led to.
    fn deployments_around(
        &self,
        inputs: &HashSet<FileId>,
        records: &mut FileRecords,
        run: &RunControl,
    ) -> Result<(Vec<Deployment>, Summaries), Cancelled> {
        loop {
            let summaries: Summaries =
                records.iter().map(|(file, record)| (file.clone(), record.summary.clone())).collect();
            let mut deployments = form_deployments(&summaries);
            deployments.retain(|deployment| !deployment.files.is_disjoint(inputs));
            self.add_records(
                deployments.iter().flat_map(|deployment| &deployment.files).cloned(),
                records,
                run,
            )?;
            if records.len() == summaries.len() {
                return Ok((deployments, summaries));
            }
        }
    }
}
