use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::check_arguments::CheckArguments;
use super::check_file::{Change, CheckRun, FileOutcome};
use super::exclusions::Exclusions;
use super::inputs::Inputs;
use super::migrations::{self, Migrated};
use super::only_new::{self, Comparison};
use super::output::{COULD_NOT_RUN, FINDINGS, complain};
use super::report::{Report, ReportedFinding};
use crate::analysis::Selection;
use crate::workspace::Workspace;

pub fn run(arguments: &CheckArguments) -> Result<u8> {
    arguments.validate()?;
    let (mut workspace, mut inputs) = open(arguments, &Arc::new(arguments.selection()))?;
    let Comparison { old, settled } = match arguments.base.as_deref().filter(|_| arguments.only_new) {
        Some(revision) => only_new::compare(&mut inputs, &workspace, revision, arguments.config.as_deref())?,
        None => Comparison::default(),
    };
    let selection = Arc::new(Selection { old, ..arguments.selection() });
    workspace.select(selection.clone());
    let names = inputs.names();
    let fixing = arguments.fixing();
    let migrated = match fixing.map(|fixing| fixing.change) {
        Some(Change::Fix(scope)) => migrations::work_out(&inputs.files, &names, scope, &workspace),
        Some(Change::AddIgnores(_)) | None => Migrated::new(),
    };
    for (file, (text, _)) in &migrated {
        workspace.sources().edit_buffer(file.path(), text.clone());
    }
    let mut run =
        CheckRun { fixing, migrated, settled, ..CheckRun::new(&workspace, &names, arguments.details()) };
    let mut outcomes = inputs.each(|input| run.check(input))?;
    run.ask_for_edits(&outcomes);
    // No file is written before all are read, and one that others ask to edit is fixed with their edits.
    for (input, outcome) in inputs
        .files
        .iter()
        .filter(|input| run.asked.contains_key(&input.file))
        .map(|input| (input, run.check(input)))
    {
        outcomes.retain(|other| other.file != input.file);
        outcomes.push(outcome?);
    }
    let made = write(&mut outcomes, &run.migrated);
    let mut entries = Vec::new();
    for outcome in &mut outcomes {
        std::io::stdout().write_all(&outcome.output)?;
        if let Some(note) = &outcome.note {
            complain(note);
        }
        inputs.errors.extend(outcome.error.take());
        entries.append(&mut outcome.entries);
    }
    let reads_stdin = inputs.files.iter().any(|input| input.is_stdin);
    let is_out_of_date = (!run.asked.is_empty() && !arguments.diff)
        || (!run.migrated.is_empty() && !reads_stdin)
        || outcomes.iter().any(|outcome| outcome.is_unwritten);
    if is_out_of_date {
        entries = findings_after_fixing(arguments, &selection)?;
    }
    let files_checked = outcomes.iter().filter(|outcome| outcome.is_checked).count();
    let (fixed, ignored) = if arguments.add_ignores { (0, made) } else { (made, 0) };
    let errors = inputs.errors.iter().cloned().collect();
    let report = Report { fixed, ignored, errors, ..Report::new(files_checked, entries, run.details.least) };
    let printed = print(&report, arguments, arguments.diff || (fixing.is_some() && reads_stdin));
    for error in &inputs.errors {
        complain(error);
    }
    printed?;
    if !inputs.errors.is_empty() {
        return Ok(COULD_NOT_RUN);
    }
    Ok(if report.fails() && !arguments.exit_zero { FINDINGS } else { 0 })
}

fn open(arguments: &CheckArguments, selection: &Arc<Selection>) -> Result<(Workspace, Inputs)> {
    let mut workspace = Workspace::for_one_run();
    workspace.select(selection.clone());
    if let Some(revision) = &arguments.base {
        workspace.compare_with(revision);
    }
    if let Some(path) = &arguments.config {
        workspace.configure_with(path)?;
    }
    let excluded = Exclusions::new(&arguments.exclude, &arguments.paths)?;
    let inputs =
        Inputs::find(&arguments.paths, arguments.stdin_filename.as_deref(), &excluded, &mut workspace)?;
    Ok((workspace, inputs))
}

/// The migrated files of a folder are written all or none. Gives how many fixes were made.
fn write(outcomes: &mut [FileOutcome], migrated: &Migrated) -> usize {
    let made: usize = outcomes.iter_mut().map(FileOutcome::write).sum();
    let is_migrated = |outcome: &FileOutcome| migrated.contains_key(&outcome.file);
    let failed = outcomes.iter().filter(|outcome| is_migrated(outcome) && outcome.has_failed());
    let folders: Vec<_> = failed.map(|outcome| outcome.file.folder().to_owned()).collect();
    let halfway = outcomes.iter_mut().filter(|outcome| {
        is_migrated(outcome) && folders.iter().any(|folder| folder == outcome.file.folder())
    });
    made - halfway.map(FileOutcome::undo).sum::<usize>()
}

/// An edit of one file may clear the findings of others, and a file that could not be written keeps its own.
fn findings_after_fixing(
    arguments: &CheckArguments,
    selection: &Arc<Selection>,
) -> Result<Vec<ReportedFinding>> {
    let (workspace, mut inputs) = open(arguments, selection)?;
    let names = inputs.names();
    let run = CheckRun::new(&workspace, &names, arguments.details());
    Ok(inputs.each(|input| run.check(input))?.into_iter().flat_map(|outcome| outcome.entries).collect())
}

fn print(report: &Report, arguments: &CheckArguments, stdout_is_taken: bool) -> Result<()> {
    let format = arguments.format;
    let text = if arguments.statistics { format.statistics(report) } else { format.render(report)? };
    match arguments.output_file.as_ref().filter(|path| *path != Path::new("-")) {
        Some(path) => save(path, &text).with_context(|| format!("--output-file {}", path.display())),
        None if stdout_is_taken => Ok(anstream::stderr().lock().write_all(text.as_bytes())?),
        None => Ok(anstream::stdout().lock().write_all(text.as_bytes())?),
    }
}

fn save(path: &Path, text: &str) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    std::fs::write(path, anstream::adapter::strip_str(text).to_string())
}
