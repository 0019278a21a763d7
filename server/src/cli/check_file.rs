//! This module checks and fixes one file in memory. The file is written later.

use std::collections::BTreeSet;

use anyhow::Result;

use super::patch::{self, FileVersion};
use super::report::{Details, FileReport, Reporter};
use crate::analysis::{Language, Severity};
use crate::engine::{
    Edited, EditedFile, Engine, Input, Loaded, LoadedText, Names, Project, RunControl, RunResult,
};
use crate::ide::{File, FixScope, MadeFix, SyntaxErrors};
use crate::source::{FileEdit, FileId};
use crate::text::{ColumnUnit, Encoding, code};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Fixing {
    pub change: ChangeKind,
    /// A patch is printed, and nothing is written.
    pub only_shows: bool,
}

#[derive(Clone, Copy)]
pub enum ChangeKind {
    Fix(FixScope),
    /// Ignore comments are added for the findings of at least this severity.
    AddIgnores(Severity),
}

pub struct CheckRun<'a> {
    pub workspace: &'a Workspace,
    pub names: &'a Names,
    pub details: Details,
    pub fixing: Option<Fixing>,
    edited: Edited,
}

pub struct FileOutcome {
    pub file: FileId,
    pub name: String,
    pub is_checked: bool,
    pub report: FileReport,
    /// `report` is about a fixed text that could not be written.
    pub is_unwritten: bool,
    /// The output is a diff, or the fixed standard input.
    pub output: Vec<u8>,
    pub note: Option<String>,
    pub error: Option<String>,
    /// For a file that is to be written, these are its bytes before and after.
    pub contents: Option<[Vec<u8>; 2]>,
    pub made: AppliedChanges,
    edits_elsewhere: Vec<(FileEdit, MadeFix)>,
}

/// `AppliedChanges` lists what a run has changed in a file.
#[derive(Default)]
pub struct AppliedChanges {
    pub fixes: Vec<MadeFix>,
    pub ignores: usize,
}

impl FileOutcome {
    fn new(input: &Input) -> Self {
        Self {
            file: input.file.clone(),
            name: input.name.clone(),
            is_checked: true,
            report: FileReport::default(),
            is_unwritten: false,
            output: Vec::new(),
            note: None,
            error: None,
            contents: None,
            made: AppliedChanges::default(),
            edits_elsewhere: Vec::new(),
        }
    }

    /// Returns whether the file's fixes could not be made, or could not be shown.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.note.is_some()
    }

    /// Makes the patch the output, or notes why there is no patch.
    fn show_patch(&mut self, patch: Result<Vec<u8>>, change: ChangeKind) {
        let flag = if matches!(change, ChangeKind::Fix(_)) { "--fix" } else { "--add-ignores" };
        match patch {
            Ok(patch) => self.output = patch,
            Err(error) => {
                let name = &self.name;
                self.note =
                    Some(format!("{name}: its patch is left out: {error:#}. `{flag}` makes the change."));
            }
        }
    }
}

impl<'a> CheckRun<'a> {
    /// Returns a run that fixes nothing.
    pub fn new(workspace: &'a Workspace, names: &'a Names, details: Details) -> Self {
        Self { workspace, names, details, fixing: None, edited: Edited::default() }
    }

    pub fn edited(&self) -> &Edited {
        &self.edited
    }

    /// Checks every file, as `migrated` leaves it. A fix of a value in another file may uncover the next mistake, so
    /// the files are checked again until no file asks for such a fix.
    pub fn check_all(
        &mut self,
        inputs: &[Input],
        migrated: Edited,
        run: &RunControl,
    ) -> Result<RunResult<FileOutcome>> {
        const MOST_ROUNDS: usize = 20;
        self.edited = migrated;
        let mut round = 1;
        loop {
            let sources = self.edited.over(self.workspace.sources());
            let report = |input: &Input, loaded, project: &Project| self.check(input, &loaded, project);
            let mut checked = Engine::over(self.workspace, &sources).check(inputs, run, report)?;
            let asked: Vec<_> =
                checked.results.iter_mut().flat_map(|one| one.edits_elsewhere.drain(..)).collect();
            if asked.is_empty() || round == MOST_ROUNDS {
                return Ok(checked);
            }
            self.edited.apply(asked, &sources);
            round += 1;
        }
    }

    fn check(&self, input: &Input, loaded: &Loaded, project: &Project) -> Result<FileOutcome> {
        let mut outcome = FileOutcome::new(input);
        outcome.is_checked = input.is_named && !matches!(loaded, Loaded::Binary);
        if input.is_stdin && self.fixing.is_some_and(|fixing| !fixing.only_shows) {
            outcome.output = input.bytes(self.workspace.sources())?.to_vec();
        }
        let mut fixed = None;
        if let Loaded::Text(LoadedText { file, bytes, encoding, base_error }) = loaded {
            outcome.error.clone_from(base_error);
            fixed = self.change(input, FileVersion { file, bytes }, *encoding, &mut outcome);
        }
        let after_fixes = fixed.as_ref().map(|file| (file, file.diagnostics(SyntaxErrors::Report)));
        if let Some((file, diagnostics)) = after_fixes.or_else(|| loaded.diagnostics()) {
            let reporter = Reporter { workspace: self.workspace, names: self.names, details: self.details };
            let (here, for_other_files) = project.place(file, diagnostics);
            outcome.report =
                reporter.report(file, if input.is_named { here } else { Vec::new() }, for_other_files);
        }
        Ok(outcome)
    }

    /// Notes in `outcome` what is to be written or shown. Returns the file as it will be, if it changes.
    fn change(
        &self,
        input: &Input,
        before: FileVersion,
        encoding: Encoding,
        outcome: &mut FileOutcome,
    ) -> Option<File> {
        let fixing = self.fixing?;
        if !input.is_named {
            if let ChangeKind::Fix(scope) = fixing.change {
                outcome.edits_elsewhere = self.edits_elsewhere(before.file, scope);
            }
            return None;
        }
        let (after, made) = self.apply(fixing.change, input, before.file, outcome)?;
        let contents = encoding.rewrite(before.bytes, before.file.text(), after.text());
        if fixing.only_shows {
            let patch = contents.and_then(|contents| {
                let after = FileVersion { file: &after, bytes: &contents };
                patch::unified(&input.name_in_patch(), before, after, encoding)
            });
            outcome.show_patch(patch, fixing.change);
            return None;
        }
        match contents {
            Ok(contents) if input.is_stdin => outcome.output = contents,
            Ok(contents) => outcome.contents = Some([before.bytes.to_vec(), contents]),
            Err(error) => {
                outcome.error = Some(format!("{}: not fixed: {error:#}", input.name));
                return None;
            }
        }
        outcome.made = made;
        Some(after)
    }

    /// Returns the file after `change`, or `None` if it stays the same. Notes in `outcome` the fixes that belong in
    /// other files, and the findings that cannot be ignored.
    fn apply(
        &self,
        change: ChangeKind,
        input: &Input,
        file: &File,
        outcome: &mut FileOutcome,
    ) -> Option<(File, AppliedChanges)> {
        match change {
            ChangeKind::Fix(scope) => {
                let fixed = self.fixed(file, scope);
                if !input.is_stdin {
                    let latest = fixed.as_ref().map_or(file, |(after, _)| after);
                    outcome.edits_elsewhere = self.edits_elsewhere(latest, scope);
                }
                fixed.map(|(after, fixes)| (after, AppliedChanges { fixes, ignores: 0 }))
            }
            ChangeKind::AddIgnores(least) => {
                let changed = file.with_ignores(least);
                let latest = changed.as_ref().map_or(file, |(after, _)| after);
                outcome.note = note_on_unignored_findings(input, latest, least);
                changed.map(|(after, ignores)| (after, AppliedChanges { fixes: Vec::new(), ignores }))
            }
        }
    }

    /// Returns the file after its own fixes and the edits that other files have asked for, with a list of all those
    /// fixes.
    fn fixed(&self, file: &File, scope: FixScope) -> Option<(File, Vec<MadeFix>)> {
        let Some(EditedFile { text, made, .. }) = self.edited.get(&file.context().file) else {
            return file.fix_all(scope);
        };
        let edited = file.with_text(text.clone());
        let (fixed, own) = edited.fix_all(scope).unwrap_or((edited, Vec::new()));
        Some((fixed, [&made[..], &own].concat()))
    }

    /// Returns the first fix of each finding, if that fix edits another file that is being checked.
    fn edits_elsewhere(&self, file: &File, scope: FixScope) -> Vec<(FileEdit, MadeFix)> {
        let mut edits = Vec::new();
        let mut diagnostics = file.diagnostics(SyntaxErrors::Leave);
        diagnostics.retain(|found| found.finding.fixes.iter().any(|fix| scope.takes(found, fix)));
        for (diagnostic, fixes) in diagnostics.iter().zip(file.fixes_in_other_files(&diagnostics)) {
            edits.extend(
                fixes
                    .into_iter()
                    .find(|(fix, edit)| scope.takes(diagnostic, fix) && self.names.is_input(&edit.file))
                    .map(|(fix, edit)| (edit, fix.into())),
            );
        }
        edits
    }
}

/// Returns a note that explains why findings are left after `--add-ignores`, if any are.
fn note_on_unignored_findings(input: &Input, after: &File, least: Severity) -> Option<String> {
    let mut left = after.diagnostics(SyntaxErrors::Report);
    left.retain(|found| found.needs_ignore(least));
    let line = after.position(left.first()?.span.start, ColumnUnit::Character).line + 1;
    let reason = match input.language {
        Language::Json | Language::TerraformJson => "JSON has no comments".to_owned(),
        _ => format!("no comment can stand above line {line} without a risk of changing what the file means"),
    };
    let rules =
        Vec::from_iter(BTreeSet::from_iter(left.iter().map(|found| code(found.finding.rule.id)))).join(", ");
    Some(format!("{}: {reason}. Use `[[overrides]]` in iac-ls.toml to turn off {rules} there.", input.name))
}
