use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::check_arguments::CheckArguments;
use super::check_file::{Change, CheckRun, FileOutcome};
use super::edited::Edited;
use super::exclusions::Exclusions;
use super::inputs::Inputs;
use super::migrations;
use super::only_new::{self, Comparison};
use super::output::{COULD_NOT_RUN, FINDINGS, complain, on_one_line};
use super::report::{Format, Report, ReportedFinding};
use super::write;
use crate::analysis::Selection;
use crate::workspace::Workspace;

pub fn run(arguments: &CheckArguments) -> Result<u8> {
    arguments.validate()?;
    let fixing = arguments.fixing();
    let (mut workspace, mut inputs) = open(arguments, &Arc::new(arguments.selection()))?;
    if write::finish_interrupted(&inputs.files, fixing.is_some_and(|fixing| !fixing.only_shows))? {
        (workspace, inputs) = open(arguments, &Arc::new(arguments.selection()))?;
    }
    let Comparison { old, settled } = match arguments.base.as_deref().filter(|_| arguments.only_new) {
        Some(revision) => only_new::compare(&mut inputs, &workspace, revision, arguments.config.as_deref())?,
        None => Comparison::default(),
    };
    let selection = Arc::new(Selection { old, ..arguments.selection() });
    workspace.select(selection.clone());
    let names = inputs.names();
    let mut run = CheckRun::new(&workspace, &names, arguments.details());
    (run.fixing, run.settled) = (fixing, settled);
    let migrated = match fixing.map(|fixing| fixing.change) {
        Some(Change::Fix(scope)) => migrations::work_out(&inputs.files, scope, &workspace),
        Some(Change::AddIgnores(_)) | None => Edited::default(),
    };
    let mut outcomes = run.check_all(&mut inputs, migrated)?;
    write::write_all(&mut outcomes, run.edited());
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
    let is_out_of_date =
        (!run.edited().is_empty() && !reads_stdin) || outcomes.iter().any(|outcome| outcome.is_unwritten);
    if is_out_of_date {
        entries = findings_after_fixing(arguments, &selection)?;
    }
    let files_checked = outcomes.iter().filter(|outcome| outcome.is_checked).count();
    let fixed = outcomes.iter().map(|outcome| outcome.made.fixes.len()).sum();
    let ignored = outcomes.iter().map(|outcome| outcome.made.ignores).sum();
    let errors = inputs.errors.iter().cloned().collect();
    let report = Report { fixed, ignored, errors, ..Report::new(files_checked, entries, run.details.least) };
    let stdout_is_taken = arguments.diff || (fixing.is_some() && reads_stdin);
    let printed = print(&report, &unsafe_fixes(&outcomes), arguments, stdout_is_taken);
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

/// Returns a line for each unsafe fix that was made, since its title says what to review.
fn unsafe_fixes(outcomes: &[FileOutcome]) -> String {
    let mut lines = String::new();
    for outcome in outcomes {
        for fix in outcome.made.fixes.iter().filter(|fix| !fix.is_safe) {
            lines += &on_one_line(&format!("{}: made an unsafe fix: {}", outcome.name, fix.title));
            lines.push('\n');
        }
    }
    lines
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

fn print(
    report: &Report,
    unsafe_fixes: &str,
    arguments: &CheckArguments,
    stdout_is_taken: bool,
) -> Result<()> {
    let format = arguments.format;
    let text = if arguments.statistics { format.statistics(report) } else { format.render(report)? };
    let file = arguments.output_file.as_ref().filter(|path| *path != Path::new("-"));
    // A program reads the other formats, and would not expect these lines.
    if matches!(format, Format::Text | Format::Concise) && file.is_none() && !stdout_is_taken {
        std::io::stdout().write_all(unsafe_fixes.as_bytes())?;
    } else {
        std::io::stderr().write_all(unsafe_fixes.as_bytes())?;
    }
    match file {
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
