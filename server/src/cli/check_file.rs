//! Checking and fixing one file. It is written only later.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use anyhow::Result;

use super::inputs::{Contents, Input, Names};
use super::migrations::Migrated;
use super::patch::{self, FileVersion};
use super::report::{Details, ReportedFinding};
use crate::analysis::{Glance, Language, Severity};
use crate::ide::{File, FixScope, SyntaxErrors};
use crate::limits;
use crate::source::{FileEdit, FileId, disk, lock};
use crate::text::{ColumnUnit, TextEdit, apply_edits, code};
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
    /// For each file, the edits that fixes in other files make in it.
    pub asked: HashMap<FileId, Vec<TextEdit>>,
    pub migrated: Migrated,
    /// The files that are known to have nothing to report.
    pub settled: HashSet<FileId>,
}

pub struct FileOutcome {
    pub file: FileId,
    name: String,
    pub is_checked: bool,
    pub entries: Vec<ReportedFinding>,
    /// `entries` are those of a fixed text that could not be written.
    pub is_unwritten: bool,
    /// A diff, or fixed standard input.
    pub output: Vec<u8>,
    pub note: Option<String>,
    pub error: Option<String>,
    fixed: Option<Fixed>,
    edits_elsewhere: Vec<FileEdit>,
}

struct Fixed {
    count: usize,
    /// The bytes before and after. `None` for standard input.
    contents: Option<[Vec<u8>; 2]>,
}

impl FileOutcome {
    /// Gives how many fixes were made.
    pub fn write(&mut self) -> usize {
        let Some(fixed) = &self.fixed else { return 0 };
        if let Some([before, after]) = fixed.contents.as_ref().filter(|[before, after]| before != after)
            && let Err(error) = disk::replace(self.file.path(), before, after)
        {
            self.error = Some(format!("{}: not fixed: {error:#}", self.name));
            self.is_unwritten = true;
            self.fixed = None;
            return 0;
        }
        fixed.count
    }

    /// Whether its fixes could not be made, or shown.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.note.is_some()
    }

    /// Takes back what was written or would be shown, since another file's part of the same change has failed.
    /// Gives how many fixes that undoes.
    pub fn undo(&mut self) -> usize {
        self.output.clear();
        self.note.get_or_insert(format!(
            "{}: left as it is, since it changes only together with another file.",
            self.name
        ));
        let Some(Fixed { count, contents: Some([before, after]) }) = self.fixed.take() else { return 0 };
        if let Err(error) = disk::replace(self.file.path(), &after, &before) {
            self.error = Some(format!("{}: not restored: {error:#}", self.name));
        }
        count
    }
}

impl<'a> CheckRun<'a> {
    /// It fixes nothing.
    pub fn new(workspace: &'a Workspace, names: &'a Names, details: Details) -> Self {
        Self {
            workspace,
            names,
            details,
            fixing: None,
            asked: HashMap::new(),
            migrated: Migrated::new(),
            settled: HashSet::new(),
        }
    }

    /// Keeps one of any edits that overlap.
    pub fn ask_for_edits(&mut self, outcomes: &[FileOutcome]) {
        for FileEdit { file, edits } in outcomes.iter().flat_map(|outcome| &outcome.edits_elsewhere) {
            let asked = self.asked.entry(file.clone()).or_default();
            if !asked.iter().any(|old| {
                edits.iter().any(|new| old.span.start <= new.span.end && new.span.start <= old.span.end)
            }) {
                asked.extend_from_slice(edits);
            }
        }
    }

    pub fn check(&self, input: &Input) -> Result<FileOutcome> {
        let (bytes, workspace, sources) = (input.bytes()?, self.workspace, self.workspace.sources());
        let (entries, output, note, error, fixed, edits_elsewhere) = Default::default();
        let (file, name) = (input.file.clone(), input.name.clone());
        let mut outcome = FileOutcome {
            file,
            name,
            is_checked: true,
            entries,
            is_unwritten: false,
            output,
            note,
            error,
            fixed,
            edits_elsewhere,
        };
        let committed = workspace.committed(sources, &input.file).unwrap_or_else(|error| {
            outcome.error = Some(error);
            None
        });
        let open = |text: String| {
            File::new(text, workspace.context(sources, &input.file, input.language), committed.clone())
        };
        if input.is_stdin && self.fixing.is_some_and(|fixing| !fixing.only_shows) {
            outcome.output.clone_from(&bytes);
        }
        let is_relevant = |text: &str| {
            self.asked.contains_key(&input.file)
                || self.migrated.contains_key(&input.file)
                || (!self.settled.contains(&input.file)
                    && (committed.is_some() || may_have_findings(input, text, workspace)))
        };
        let contents = Contents::of(&bytes, is_relevant);
        let _turn = matches!(&contents, Contents::Text(text, _) if takes_much_memory(input.language, text))
            .then(|| lock(&LARGE_FILE));
        let (file, encoding) = match contents {
            Contents::Text(text, encoding) => (open(text), encoding),
            Contents::Irrelevant => return Ok(outcome),
            Contents::Binary => return Ok(FileOutcome { is_checked: false, ..outcome }),
            Contents::Undecodable(reason) => {
                let file = open(String::new());
                let found = file.unreadable(&reason).into_iter().collect();
                let entries = ReportedFinding::all(&file, found, self.names, self.details);
                return Ok(FileOutcome { entries, ..outcome });
            }
        };
        let unchanged = |outcome| Ok(FileOutcome { entries: self.entries(&file), ..outcome });
        let Some(fixing) = self.fixing else { return unchanged(outcome) };
        let changed = match fixing.change {
            Change::Fix(scope) => {
                if !input.is_stdin {
                    outcome.edits_elsewhere = self.edits_elsewhere(&file, scope);
                }
                self.fixed(&file, scope)
            }
            Change::AddIgnores(least) => {
                let changed = file.with_ignores(least);
                outcome.note =
                    lack_of_comments(input, changed.as_ref().map_or(&file, |(after, _)| after), least);
                changed
            }
        };
        let Some((fixed, count)) = changed else { return unchanged(outcome) };
        let contents = encoding.rewrite(&bytes, file.text(), fixed.text());
        if fixing.only_shows {
            let before = FileVersion { file: &file, bytes: &bytes };
            let patch = contents.and_then(|contents| {
                patch::unified(
                    &input.name_in_patch(),
                    before,
                    FileVersion { file: &fixed, bytes: &contents },
                    encoding,
                )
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
            return unchanged(outcome);
        }
        let contents = match contents {
            Ok(contents) if input.is_stdin => {
                outcome.output = contents;
                None
            }
            Ok(contents) => Some([bytes, contents]),
            Err(error) => {
                return unchanged(FileOutcome {
                    error: Some(format!("{}: not fixed: {error:#}", input.name)),
                    ..outcome
                });
            }
        };
        Ok(FileOutcome { entries: self.entries(&fixed), fixed: Some(Fixed { count, contents }), ..outcome })
    }

    fn entries(&self, file: &File) -> Vec<ReportedFinding> {
        ReportedFinding::all(file, file.diagnostics(SyntaxErrors::Report), self.names, self.details)
    }

    /// The file after the edits that others ask for and its own fixes, and how many those are.
    fn fixed(&self, file: &File, scope: FixScope) -> Option<(File, usize)> {
        let id = &file.context().file;
        let (text, made) = match (self.migrated.get(id), self.asked.get(id)) {
            (Some(migrated), _) => migrated.clone(),
            (None, Some(edits)) => (apply_edits(file.text(), edits)?.into(), edits.len()),
            (None, None) => return file.fix_all(scope),
        };
        let edited = file.with_text(text);
        let (fixed, count) = edited.fix_all(scope).unwrap_or((edited, 0));
        Some((fixed, count + made))
    }

    /// The first fix of each finding, where that is in another file that is being checked.
    fn edits_elsewhere(&self, file: &File, scope: FixScope) -> Vec<FileEdit> {
        let mut edits = Vec::new();
        let mut diagnostics = file.diagnostics(SyntaxErrors::Leave);
        diagnostics.retain(|found| found.finding.fixes.iter().any(|fix| scope.takes(found, fix)));
        for (diagnostic, fixes) in diagnostics.iter().zip(file.fixes_in_other_files(&diagnostics)) {
            edits.extend(
                fixes
                    .into_iter()
                    .find(|(fix, edit)| scope.takes(diagnostic, fix) && self.names.is_input(&edit.file))
                    .map(|(_, edit)| edit),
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

pub fn may_have_findings(input: &Input, text: &str, workspace: &Workspace) -> bool {
    let lists_schemas = workspace.lists_schemas(&input.file);
    TOOLBOX.vocabulary.may_have_findings(Glance { language: input.language, text, lists_schemas })
        || TOOLBOX.may_import_settings(&input.file, text, workspace.sources())
}
