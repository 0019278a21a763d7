use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::check_arguments::CheckArguments;
use super::check_file::{ChangeKind, CheckRun, FileOutcome};
use super::output::{COULD_NOT_RUN, FINDINGS, complain, on_one_line};
use super::report::{FileReport, Format, Report};
use super::{progress, write};
use crate::analysis::Selection;
use crate::engine::{Edited, Exclusions, Inputs, RunControl, RunResult, migrations, only_new};
use crate::workspace::Workspace;

pub fn run(arguments: &CheckArguments) -> Result<u8> {
    arguments.validate()?;
    let mut command = CheckCommand::open(arguments, &Arc::new(arguments.selection()))?;
    let may_write = arguments.fixing().is_some_and(|fixing| !fixing.only_shows);
    if write::finish_interrupted(&command.inputs.files, may_write)? {
        command = CheckCommand::open(arguments, &command.selection)?;
    }
    command.leave_out_old_findings()?;
    let (outcomes, files) = command.check_and_write()?;
    let report = Report {
        fixed: outcomes.iter().map(|outcome| outcome.made.fixes.len()).sum(),
        ignored: outcomes.iter().map(|outcome| outcome.made.ignores).sum(),
        errors: command.inputs.errors.iter().cloned().collect(),
        ..Report::new(
            outcomes.iter().filter(|outcome| outcome.is_checked).count(),
            files,
            arguments.details().least,
        )
    };
    let stdout_is_taken = arguments.diff || (arguments.fixing().is_some() && command.reads_stdin());
    let printed = print(&report, &unsafe_fixes(&outcomes), arguments, stdout_is_taken);
    for error in &report.errors {
        complain(error);
    }
    printed?;
    if !report.errors.is_empty() {
        return Ok(COULD_NOT_RUN);
    }
    Ok(if report.fails() && !arguments.exit_zero { FINDINGS } else { 0 })
}

/// A `CheckCommand` is one run of `check`, with the files that its arguments name.
struct CheckCommand<'a> {
    arguments: &'a CheckArguments,
    selection: Arc<Selection>,
    workspace: Workspace,
    inputs: Inputs,
    excluded: Arc<Exclusions>,
}

impl<'a> CheckCommand<'a> {
    fn open(arguments: &'a CheckArguments, selection: &Arc<Selection>) -> Result<Self> {
        let mut workspace = Workspace::for_one_run();
        workspace.select(selection.clone());
        if let Some(revision) = &arguments.base {
            workspace.compare_with(revision);
        }
        if let Some(path) = &arguments.config {
            workspace.configure_with(path)?;
        }
        let excluded = Arc::new(Exclusions::new(&arguments.exclude, &arguments.paths)?);
        let inputs =
            Inputs::find(&arguments.paths, arguments.stdin_filename.as_deref(), &excluded, &mut workspace)?;
        Ok(Self { arguments, selection: selection.clone(), workspace, inputs, excluded })
    }

    fn reads_stdin(&self) -> bool {
        self.inputs.files.iter().any(|input| input.is_stdin)
    }

    fn engine_run(&self) -> RunControl {
        RunControl { excluded: self.excluded.clone(), ..progress::counting_run() }
    }

    /// With `--only-new`, takes the findings that the base revision has too out of the selection.
    fn leave_out_old_findings(&mut self) -> Result<()> {
        let Some(revision) = self.arguments.base.as_deref().filter(|_| self.arguments.only_new) else {
            return Ok(());
        };
        let (config, run) = (self.arguments.config.as_deref(), self.engine_run());
        let old = only_new::compare(&mut self.inputs, &self.workspace, revision, config, &run)?;
        self.selection = Arc::new(Selection { old, ..self.arguments.selection() });
        self.workspace.select(self.selection.clone());
        Ok(())
    }

    /// Checks the files, and writes or prints their fixes. Returns what was done, and the findings that are left.
    fn check_and_write(&mut self) -> Result<(Vec<FileOutcome>, Vec<FileReport>)> {
        let (names, fixing) = (self.inputs.names(), self.arguments.fixing());
        let mut run = CheckRun::new(&self.workspace, &names, self.arguments.details());
        run.fixing = fixing;
        let migrated = match fixing.map(|fixing| fixing.change) {
            Some(ChangeKind::Fix(scope)) => migrations::work_out(&self.inputs.files, scope, &self.workspace),
            Some(ChangeKind::AddIgnores(_)) | None => Edited::default(),
        };
        let RunResult { project, results: mut outcomes, errors } =
            run.check_all(&self.inputs.files, migrated, &self.engine_run())?;
        self.inputs.errors.extend(errors);
        write::write_all(&mut outcomes, run.edited());
        let mut files = Vec::new();
        for outcome in &mut outcomes {
            std::io::stdout().write_all(&outcome.output)?;
            if let Some(note) = &outcome.note {
                complain(note);
            }
            self.inputs.errors.extend(outcome.error.take());
            files.push(std::mem::take(&mut outcome.report));
        }
        let is_changed = outcomes.iter().any(|outcome| outcome.contents.is_some());
        let affects_other_files = !run.edited().is_empty() || (is_changed && project.relates_files());
        if (affects_other_files && !self.reads_stdin()) || outcomes.iter().any(|outcome| outcome.is_unwritten)
        {
            files = self.check_again()?;
        }
        Ok((outcomes, files))
    }

    /// Checks the written files again. An edit of one file may clear the findings of others, and a file that could not
    /// be written keeps its findings.
    fn check_again(&self) -> Result<Vec<FileReport>> {
        let again = Self::open(self.arguments, &self.selection)?;
        let names = again.inputs.names();
        let mut run = CheckRun::new(&again.workspace, &names, self.arguments.details());
        let checked = run.check_all(&again.inputs.files, Edited::default(), &again.engine_run())?;
        Ok(checked.results.into_iter().map(|outcome| outcome.report).collect())
    }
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
