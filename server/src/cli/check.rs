use crate::cli::check_file::FileOutcome;
use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, ValueEnum};

use super::check_file::{CheckRun, Fixing};
use super::inputs::Inputs;
use super::migrations::{self, Migrated};
use super::output::{COULD_NOT_RUN, FINDINGS, complain};
use super::report::{Format, Report, ReportedFinding};
use crate::analysis::Severity;
use crate::ide::FixScope;
use crate::workspace::Workspace;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)))]
pub struct CheckArguments {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Apply the safe fixes. Fixed standard input goes to standard output
    #[arg(long)]
    fix: bool,
    /// Also apply fixes that change how the deployment behaves
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long)]
    diff: bool,
    /// Leave out findings below this [default: warning; hint for JSON and SARIF]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<Least>,
    /// Also report the risks in what has changed since this git revision
    #[arg(long, value_name = "GIT_REV")]
    base: Option<String>,
    /// Read standard input, as if it were this file
    #[arg(long, value_name = "NAME")]
    stdin_filename: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Least {
    Hint,
    Info,
    Warning,
    Error,
}

impl From<Least> for Severity {
    fn from(least: Least) -> Self {
        match least {
            Least::Hint => Self::Hint,
            Least::Info => Self::Info,
            Least::Warning => Self::Warning,
            Least::Error => Self::Error,
        }
    }
}

pub fn run(arguments: &CheckArguments) -> Result<u8> {
    let (workspace, mut inputs) = arguments.open()?;
    let names = inputs.names();
    let fixing = arguments.fixing();
    let migrated = fixing
        .map(|fixing| migrations::work_out(&inputs.files, &names, fixing.scope, &workspace))
        .unwrap_or_default();
    for (file, (text, _)) in &migrated {
        workspace.sources().edit_buffer(file.path(), text.clone());
    }
    let mut run = CheckRun { workspace: &workspace, names: &names, fixing, asked: HashMap::new(), migrated };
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
    let fixed = write(&mut outcomes, &run.migrated);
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
    if (!run.asked.is_empty() && !arguments.diff) || (!run.migrated.is_empty() && !reads_stdin) {
        entries = findings_after_fixing(arguments)?;
    }
    let least = arguments.min_severity.map_or(arguments.format.least_severity(), Severity::from);
    let report =
        Report::new(outcomes.iter().filter(|outcome| outcome.is_checked).count(), fixed, entries, least);
    let stdout_is_taken = arguments.diff || (arguments.fix && reads_stdin);
    if stdout_is_taken {
        arguments.format.write(&report, &mut anstream::stderr().lock())?;
    } else {
        arguments.format.write(&report, &mut anstream::stdout().lock())?;
    }
    for error in &inputs.errors {
        complain(error);
    }
    if !inputs.errors.is_empty() {
        return Ok(COULD_NOT_RUN);
    }
    Ok(if report.fails() { FINDINGS } else { 0 })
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

/// An edit of one file may clear the findings of others.
fn findings_after_fixing(arguments: &CheckArguments) -> Result<Vec<ReportedFinding>> {
    let (workspace, mut inputs) = arguments.open()?;
    let run = CheckRun {
        workspace: &workspace,
        names: &inputs.names(),
        fixing: None,
        asked: HashMap::new(),
        migrated: Migrated::new(),
    };
    Ok(inputs.each(|input| run.check(input))?.into_iter().flat_map(|outcome| outcome.entries).collect())
}

impl CheckArguments {
    fn open(&self) -> Result<(Workspace, Inputs)> {
        let mut workspace = Workspace::for_one_run();
        if let Some(revision) = &self.base {
            workspace.compare_with(revision);
        }
        let inputs = Inputs::find(&self.paths, self.stdin_filename.as_deref(), &mut workspace)?;
        Ok((workspace, inputs))
    }

    fn fixing(&self) -> Option<Fixing> {
        let least = self.min_severity.map_or(Severity::Warning, Severity::from);
        let scope = if self.unsafe_fixes { FixScope::Unsafe(least) } else { FixScope::Safe };
        (self.fix || self.diff).then_some(Fixing { scope, only_shows: self.diff })
    }
}
