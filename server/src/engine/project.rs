//! This module holds what the rest of a project says about some inputs, and decides where each mistake is reported.
//!
//! A mistake in a value that other files import is reported once. It stands where the value is written if that file is
//! an input, and otherwise at its first use in an input.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::record::{Edits, FileRecord, FileRecords, Judged};
use crate::analysis::{DeploymentFinding, Label, LabelPlace};
use crate::ide::{Diagnostic, File, ImportedMistake, ProjectFinding, ProjectView, SyntaxErrors, USED_HERE};
use crate::project::{Deployers, Deployment, FileChanges, FileUse, Place, Summaries};
use crate::source::{FileId, FileSpan, Sources};
use crate::text::Span;

/// A mistake is identified by the file and the span at which it is written, and by its rule.
pub type MistakeKey = (FileId, Span, &'static str);

/// A constant may have hundreds of uses, and a few of them explain its finding.
const MOST_LABELLED_USES: usize = 3;

#[derive(Clone, Default)]
pub struct Project {
    inputs: HashSet<FileId>,
    found: Arc<Found>,
}

#[derive(Default)]
struct Found {
    records: FileRecords,
    judged: Arc<Judged>,
    deployment_findings: HashMap<FileId, Vec<ProjectFinding>>,
    changes: HashMap<FileId, FileChanges>,
    /// These mistakes stand where their values are written.
    mistakes: ImportedMistakes,
    /// These mistakes depend on the resource that uses the value, and stand at each use.
    mistakes_at_uses: ImportedMistakes,
    /// This holds, by the file that is imported, each value's span and a program that uses the value.
    users: HashMap<FileId, Vec<(Span, FileId)>>,
}

/// This map holds each mistake as each use finds it, in order. The keys are the value's file, and then its span and rule.
type ImportedMistakes = HashMap<FileId, HashMap<(Span, &'static str), Vec<ImportedMistake>>>;

impl Project {
    /// The mistakes that `importers` find count, and not those of files that were read only for their summaries.
    pub(super) fn new(
        inputs: HashSet<FileId>,
        importers: &HashSet<FileId>,
        records: FileRecords,
        judged: Arc<Judged>,
        Edits { changes, findings }: Edits,
        sources: &Sources,
    ) -> Self {
        let mut found = Found { records, judged, changes, ..Found::default() };
        found.add_imports(importers);
        found.add_deployment_findings(&findings, &inputs, sources);
        Self { inputs, found: Arc::new(found) }
    }

    /// Returns the same findings, placed for other inputs, as when an editor opens or closes a file.
    pub fn seen_from(&self, inputs: HashSet<FileId>) -> Self {
        Self { inputs, found: self.found.clone() }
    }

    pub fn deployments(&self) -> &[Deployment] {
        &self.found.judged.deployments
    }

    pub(super) fn summaries(&self) -> &Summaries {
        &self.found.judged.summaries
    }

    pub fn locate(&self, place: &Place) -> FileSpan {
        self.found.locate(place)
    }

    /// Returns whether any finding rests on two files.
    pub fn relates_files(&self) -> bool {
        !self.found.mistakes.is_empty() || !self.found.deployment_findings.is_empty()
    }

    /// Returns whether the deployments around a file have been judged.
    pub fn has_judged(&self, file: &FileId) -> bool {
        self.found.judged.inputs.contains(file)
    }

    pub(super) fn use_of(&self, file: &FileId) -> FileUse {
        self.found.judged.uses.get(file).copied().unwrap_or_default()
    }

    /// Returns what `check` needs to know of the project around `file`.
    pub(super) fn view_of(&self, file: &FileId) -> ProjectView {
        let mut findings = self.found.deployment_findings.get(file).cloned().unwrap_or_default();
        findings.extend(where_written(&self.found.mistakes, file));
        findings.sort_by_key(|finding| (finding.span, finding.rule.id));
        let changes = self.found.changes.get(file).cloned().unwrap_or_default();
        ProjectView { findings, changes, file_use: self.use_of(file), ..ProjectView::default() }
    }

    /// Returns what an editor needs to know of the project around an open file.
    pub fn view_of_open_file(&self, file: &FileId) -> ProjectView {
        let mut view = self.view_of(file);
        let repeated = where_written(&self.found.mistakes_at_uses, file);
        view.findings
            .extend(repeated.into_iter().map(|finding| ProjectFinding { is_repeated: true, ..finding }));
        view.deployers = Deployers::of(file, self.deployments(), &self.found.judged.kinds_seen);
        let around = self.deployments().iter().filter(|deployment| deployment.files.contains(file));
        let files: HashSet<_> = around.flat_map(|deployment| &deployment.files).chain([file]).collect();
        let summary = |file: &FileId| Some((file.clone(), self.found.records.get(file)?.summary.clone()));
        view.neighbours = files.into_iter().filter_map(summary).collect();
        view.neighbours.sort_by(|(one, _), (other, _)| one.path().cmp(other.path()));
        view
    }

    /// Returns a program that uses the last value of `file` to start within `span`.
    pub fn user_of_value(&self, file: &FileId, span: Span) -> Option<&FileId> {
        let within = self.found.users.get(file)?.iter().filter(|(value, _)| span.touches(value.start));
        within.min_by_key(|(value, _)| Reverse(value.start)).map(|(_, user)| user)
    }

    pub(super) fn may_add_findings_to(&self, file: &FileId) -> bool {
        let Found { mistakes, deployment_findings, changes, .. } = &*self.found;
        mistakes.contains_key(file) || deployment_findings.contains_key(file) || changes.contains_key(file)
    }

    /// Returns the first use of each mistake that is written in `file`. The mistake's fixes are proven there.
    pub fn first_uses_of_values_in(&self, file: &FileId) -> impl Iterator<Item = &ImportedMistake> {
        first_uses(&self.found.mistakes, file).chain(first_uses(&self.found.mistakes_at_uses, file))
    }

    /// Returns the file that holds the first use of each mistake that stands in an input.
    pub(super) fn finders(&self) -> impl Iterator<Item = &FileId> {
        let first_uses = self.inputs.iter().flat_map(|input| first_uses(&self.found.mistakes, input));
        first_uses.map(|first| &first.used_at.file)
    }

    /// Returns the diagnostics that stand in a file.
    pub fn shown_in(&self, file: &File, syntax_errors: SyntaxErrors) -> Vec<Diagnostic> {
        self.place(file, file.diagnostics(syntax_errors)).0
    }

    /// Divides a file's diagnostics into those to show in it, and those that it finds for the input that holds the value.
    /// A diagnostic that another use of the value stands for is in neither list.
    pub fn place(
        &self,
        file: &File,
        diagnostics: Vec<Diagnostic>,
    ) -> (Vec<Diagnostic>, Vec<(MistakeKey, Diagnostic)>) {
        let own = &file.context().file;
        let (mut here, mut where_written, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for diagnostic in diagnostics {
            let Some((key, uses)) = self.uses_of(file, &diagnostic) else {
                here.push(diagnostic);
                continue;
            };
            let is_shown_where_written = self.inputs.contains(&key.0);
            let mut users = uses.iter().map(|one| &one.used_at.file);
            let first_user = users.find(|user| is_shown_where_written || self.inputs.contains(user));
            if first_user.is_some_and(|first| first != own) || !seen.insert(key.clone()) {
                continue;
            }
            if is_shown_where_written {
                where_written.push((key, diagnostic));
            } else {
                here.push(diagnostic);
            }
        }
        (here, where_written)
    }

    /// Returns every use that finds the same mistake as `diagnostic`, if the mistake belongs to an imported value.
    fn uses_of(&self, file: &File, diagnostic: &Diagnostic) -> Option<(MistakeKey, &[ImportedMistake])> {
        let (FileSpan { file: holder, span }, rule) =
            (file.imported_place(diagnostic)?, diagnostic.finding.rule.id);
        let uses = self.found.mistakes.get(&holder)?.get(&(span, rule))?;
        Some(((holder, span, rule), uses))
    }
}

fn first_uses<'a>(
    mistakes: &'a ImportedMistakes,
    file: &FileId,
) -> impl Iterator<Item = &'a ImportedMistake> + use<'a> {
    mistakes.get(file).into_iter().flat_map(HashMap::values).map(|uses| &uses[0])
}

/// Returns a finding for each of the mistakes that are written in `file`, with its first uses as labels.
fn where_written(mistakes: &ImportedMistakes, file: &FileId) -> Vec<ProjectFinding> {
    let label = |one: &ImportedMistake| Label {
        place: LabelPlace::InFile(one.used_at.clone()),
        message: USED_HERE.to_owned(),
    };
    let finding = |uses: &Vec<ImportedMistake>| ProjectFinding {
        related: uses.iter().take(MOST_LABELLED_USES).map(label).collect(),
        ..uses[0].where_written.clone()
    };
    let mut findings: Vec<_> =
        mistakes.get(file).into_iter().flat_map(HashMap::values).map(finding).collect();
    findings.sort_by_key(|finding| (finding.span, finding.rule.id));
    findings
}

impl Found {
    fn locate(&self, place: &Place) -> FileSpan {
        FileSpan { file: place.file.clone(), span: self.records[&place.file].summary.span_of(place.id) }
    }

    fn add_imports(&mut self, importers: &HashSet<FileId>) {
        let imports =
            |record: &FileRecord| !record.imported_values.is_empty() || !record.imported_mistakes.is_empty();
        let mut importers: Vec<_> = importers.iter().filter(|file| imports(&self.records[*file])).collect();
        importers.sort_by_key(|file| file.path());
        for user in importers {
            let record = self.records[user].clone();
            for FileSpan { file, span } in &record.imported_values {
                self.users.entry(file.clone()).or_default().push((*span, user.clone()));
            }
            for mistake in &record.imported_mistakes {
                self.add_mistake(mistake);
            }
        }
    }

    fn add_mistake(&mut self, mistake: &ImportedMistake) {
        let ProjectFinding { rule, span, .. } = mistake.where_written;
        let holder = self.records.get(&mistake.written_in);
        let is_wrong_anywhere = rule.is_about_value
            || holder.is_some_and(|holder| holder.own_findings.contains(&(span, rule.id)));
        let mistakes = if is_wrong_anywhere { &mut self.mistakes } else { &mut self.mistakes_at_uses };
        let in_holder = mistakes.entry(mistake.written_in.clone()).or_default();
        in_holder.entry((span, rule.id)).or_default().push(mistake.clone());
    }

    /// A base that many overlays include has each of its findings once.
    fn add_deployment_findings(
        &mut self,
        of_edits: &[DeploymentFinding],
        inputs: &HashSet<FileId>,
        sources: &Sources,
    ) {
        let (judged, mut seen, mut texts) = (self.judged.clone(), HashSet::new(), HashMap::new());
        let placed = of_edits
            .iter()
            .chain(&judged.findings)
            .filter_map(|finding| finding.placed(|file| inputs.contains(file)));
        for DeploymentFinding { rule, severity, place, message, related, fix, .. } in placed {
            if !seen.insert((place.file.clone(), self.locate(&place).span, rule.id)) {
                continue;
            }
            let label = |(place, message): &(Place, String)| Label {
                place: LabelPlace::InFile(self.locate(place)),
                message: message.clone(),
            };
            let text = texts
                .entry(place.file.clone())
                .or_insert_with(|| sources.read(place.file.path()).unwrap_or_default());
            let finding = ProjectFinding {
                rule,
                severity,
                text: text.clone(),
                span: self.locate(&place).span,
                message,
                related: related.iter().map(label).collect(),
                fix,
                is_repeated: false,
            };
            self.deployment_findings.entry(place.file.clone()).or_default().push(finding);
        }
    }
}
