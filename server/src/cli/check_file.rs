//! Checking and fixing one file. It is written only later.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use anyhow::Result;

use super::edited::{Edited, EditedFile};
use super::inputs::{Contents, Input, Inputs, Names};
use super::patch::{self, FileVersion};
use super::report::{Details, ReportedFinding};
use crate::analysis::{Context, Language, Severity};
use crate::ide::{File, FixScope, MadeFix, SyntaxErrors};
use crate::limits;
use crate::source::{FileEdit, FileId, Sources, lock};
use crate::text::{ColumnUnit, Encoding, code};
use crate::tools::TOOLBOX;
use crate::workspace::Workspace;

/// Large files are checked one at a time, so that more cores do not take more memory.
static LARGE_FILE: Mutex<()> = Mutex::new(());

fn takes_much_memory(language: Language, text: &str) -> bool {
    // A syntax tree takes far more than values do.
    let share = if language.is_yaml() { 1 } else { 4 };
    text.len() > limits::WHOLE_DOCUMENT_BYTES / share
}

#[derive(Clone, Copy)]
pub struct Fixing {
    pub change: Change,
    /// A patch is printed, and nothing is written.
    pub only_shows: bool,
}

#[derive(Clone, Copy)]
pub enum Change {
    Fix(FixScope),
    /// For the findings of at least this severity.
    AddIgnores(Severity),
}

pub struct CheckRun<'a> {
    pub workspace: &'a Workspace,
    pub names: &'a Names,
    pub details: Details,
    pub fixing: Option<Fixing>,
    /// The files that are known to have nothing to report.
    pub settled: HashSet<FileId>,
    edited: Edited,
    /// The files as `edited` leaves them.
    sources: Sources,
}

pub struct FileOutcome {
    pub file: FileId,
    pub name: String,
    pub is_checked: bool,
    pub entries: Vec<ReportedFinding>,
    /// `entries` are those of a fixed text that could not be written.
    pub is_unwritten: bool,
    /// A diff, or fixed standard input.
    pub output: Vec<u8>,
    pub note: Option<String>,
    pub error: Option<String>,
    /// The bytes before and after, for a file that is to be written.
    pub contents: Option<[Vec<u8>; 2]>,
    pub made: Made,
    edits_elsewhere: Vec<(FileEdit, MadeFix)>,
}

/// What a run has changed in a file.
#[derive(Default)]
pub struct Made {
    pub fixes: Vec<MadeFix>,
    pub ignores: usize,
}

impl FileOutcome {
    fn new(input: &Input) -> Self {
        Self {
            file: input.file.clone(),
            name: input.name.clone(),
            is_checked: true,
            entries: Vec::new(),
            is_unwritten: false,
            output: Vec::new(),
            note: None,
            error: None,
            contents: None,
            made: Made::default(),
            edits_elsewhere: Vec::new(),
        }
    }

    /// Whether its fixes could not be made, or shown.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.note.is_some()
    }
}

impl<'a> CheckRun<'a> {
    /// Returns a run that fixes nothing.
    pub fn new(workspace: &'a Workspace, names: &'a Names, details: Details) -> Self {
        Self {
            workspace,
            names,
            details,
            fixing: None,
            settled: HashSet::new(),
            edited: Edited::default(),
            sources: workspace.sources().clone(),
        }
    }

    pub fn edited(&self) -> &Edited {
        &self.edited
    }

    /// Checks every file, as `migrated` leaves it. A fix of a value in another file may uncover the next one, so the
    /// files are checked again until none asks for such a fix.
    pub fn check_all(&mut self, inputs: &mut Inputs, migrated: Edited) -> Result<Vec<FileOutcome>> {
        const MOST_ROUNDS: usize = 20;
        self.edited = migrated;
        let mut outcomes = Vec::new();
        for _ in 0..MOST_ROUNDS {
            self.sources = self.edited.over(self.workspace.sources());
            outcomes = inputs.each(|input| self.check(input))?;
            let asked: Vec<_> = outcomes.iter_mut().flat_map(|one| one.edits_elsewhere.drain(..)).collect();
            if asked.is_empty() {
                break;
            }
            self.edited.apply(asked, &self.sources);
        }
        Ok(outcomes)
    }

    pub fn check(&self, input: &Input) -> Result<FileOutcome> {
        let (bytes, workspace) = (input.bytes()?, self.workspace);
        let mut outcome = FileOutcome::new(input);
        let committed = workspace.committed(workspace.sources(), &input.file).unwrap_or_else(|error| {
            outcome.error = Some(error);
            None
        });
        let open = |text: String| {
            File::new(text, workspace.context(&self.sources, &input.file, input.language), committed.clone())
        };
        if input.is_stdin && self.fixing.is_some_and(|fixing| !fixing.only_shows) {
            outcome.output.clone_from(&bytes);
        }
        let is_relevant = |text: &str| {
            self.edited.get(&input.file).is_some()
                || (!self.settled.contains(&input.file) && may_hold_items(input, text, &self.sources))
        };
        let contents = Contents::of(&bytes, is_relevant);
        let _turn = matches!(&contents, Contents::Text(text, _) if takes_much_memory(input.language, text))
            .then(|| lock(&LARGE_FILE));
        match contents {
            Contents::Text(text, encoding) => {
                let file = open(text);
                let fixed =
                    self.change(input, FileVersion { file: &file, bytes: &bytes }, encoding, &mut outcome);
                outcome.entries = self.entries(fixed.as_ref().unwrap_or(&file));
            }
            Contents::Irrelevant => {}
            Contents::Binary => outcome.is_checked = false,
            Contents::Undecodable(reason) => {
                let file = open(String::new());
                let found = file.unreadable(&reason).into_iter().collect();
                outcome.entries =
                    ReportedFinding::all(&file, found, self.workspace, self.names, self.details);
            }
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
        let (after, made) = match fixing.change {
            Change::Fix(scope) => {
                let fixed = self.fixed(before.file, scope);
                if !input.is_stdin {
                    let latest = fixed.as_ref().map_or(before.file, |(after, _)| after);
                    outcome.edits_elsewhere = self.edits_elsewhere(latest, scope);
                }
                fixed.map(|(after, fixes)| (after, Made { fixes, ignores: 0 }))?
            }
            Change::AddIgnores(least) => {
                let changed = before.file.with_ignores(least);
                let latest = changed.as_ref().map_or(before.file, |(after, _)| after);
                outcome.note = lack_of_comments(input, latest, least);
                changed.map(|(after, ignores)| (after, Made { fixes: Vec::new(), ignores }))?
            }
        };
        let contents = encoding.rewrite(before.bytes, before.file.text(), after.text());
        if fixing.only_shows {
            let patch = contents.and_then(|contents| {
                let after = FileVersion { file: &after, bytes: &contents };
                patch::unified(&input.name_in_patch(), before, after, encoding)
            });
            match patch {
                Ok(patch) => outcome.output = patch,
                Err(error) => {
                    outcome.note = Some(format!(
                        "{}: its patch is left out: {error:#}. `{}` makes the change.",
                        input.name,
                        if matches!(fixing.change, Change::Fix(_)) { "--fix" } else { "--add-ignores" }
                    ))
                }
            }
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

    fn entries(&self, file: &File) -> Vec<ReportedFinding> {
        ReportedFinding::all(
            file,
            file.diagnostics(SyntaxErrors::Report),
            self.workspace,
            self.names,
            self.details,
        )
    }

    /// Returns the file after the edits that others have asked for and its own fixes, with all those fixes.
    fn fixed(&self, file: &File, scope: FixScope) -> Option<(File, Vec<MadeFix>)> {
        let Some(EditedFile { text, made, .. }) = self.edited.get(&file.context().file) else {
            return file.fix_all(scope);
        };
        let edited = file.with_text(text.clone());
        let (fixed, own) = edited.fix_all(scope).unwrap_or((edited, Vec::new()));
        Some((fixed, [&made[..], &own].concat()))
    }

    /// Returns the first fix of each finding, where that is in another file that is being checked.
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

/// What to say if findings are left after `--add-ignores`.
fn lack_of_comments(input: &Input, after: &File, least: Severity) -> Option<String> {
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

pub fn may_hold_items(input: &Input, text: &str, sources: &Sources) -> bool {
    TOOLBOX.may_hold_items(&Context::new(input.file.clone(), input.language, sources.clone()), text)
}
