use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, ValueEnum};

use super::inputs::{Contents, Input, Inputs};
use super::output::{COULD_NOT_RUN, FINDINGS, complain};
use super::patch::{self, FileVersion};
use super::report::{Format, Report, ReportedFinding};
use crate::analysis::Severity;
use crate::ide::{File, FixScope, SyntaxErrors};
use crate::source::disk;
use crate::tools::TOOLBOX;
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

#[derive(Default)]
struct FileOutcome {
    is_checked: bool,
    entries: Vec<ReportedFinding>,
    fixed: usize,
    /// A diff, or fixed standard input.
    output: Vec<u8>,
    note: Option<String>,
    error: Option<String>,
}

pub fn run(arguments: &CheckArguments) -> Result<u8> {
    let mut workspace = Workspace::for_one_run();
    if let Some(revision) = &arguments.base {
        workspace.compare_with(revision);
    }
    let mut inputs = Inputs::find(&arguments.paths, arguments.stdin_filename.as_deref(), &mut workspace)?;
    let outcomes = inputs.each(|input| check(input, arguments, &workspace))?;
    let mut report = Report::default();
    let least = arguments.min_severity.map_or(arguments.format.least_severity(), Severity::from);
    for outcome in outcomes {
        std::io::stdout().write_all(&outcome.output)?;
        if let Some(note) = &outcome.note {
            complain(note);
        }
        inputs.errors.extend(outcome.error);
        report.add(outcome.is_checked, outcome.fixed, outcome.entries, least);
    }
    let stdout_is_taken =
        arguments.diff || (arguments.fix && inputs.files.iter().any(|input| input.is_stdin));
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

fn check(input: &Input, arguments: &CheckArguments, workspace: &Workspace) -> Result<FileOutcome> {
    let bytes = input.bytes()?;
    let mut outcome = FileOutcome { is_checked: true, ..FileOutcome::default() };
    let sources = workspace.sources();
    let committed = workspace.committed(sources, &input.file).unwrap_or_else(|error| {
        outcome.error = Some(error);
        None
    });
    let open = |text: String| {
        File::new(text, workspace.context(sources, &input.file, input.language), committed.clone())
    };
    if input.is_stdin && arguments.fix && !arguments.diff {
        outcome.output.clone_from(&bytes);
    }
    let is_relevant = |text: &[u8]| {
        committed.is_some()
            || TOOLBOX.vocabulary.may_have_findings(
                input.language,
                text,
                workspace.lists_schemas(&input.file),
            )
    };
    let (mut file, encoding) = match Contents::of(&bytes, is_relevant) {
        Contents::Text(text, encoding) => (open(text), encoding),
        Contents::Irrelevant => return Ok(outcome),
        Contents::Binary => return Ok(FileOutcome { is_checked: false, ..outcome }),
        Contents::Undecodable(reason) => {
            let file = open(String::new());
            let entries = ReportedFinding::all(&input.name, &file, file.unreadable(&reason).as_slice());
            return Ok(FileOutcome { entries, ..outcome });
        }
    };
    if let Some((fixed, count)) = arguments.fix_scope().and_then(|scope| file.fix_all(scope)) {
        let contents = encoding.rewrite(&bytes, file.text(), fixed.text());
        if arguments.diff {
            let patch = contents.and_then(|contents| {
                let before = FileVersion { file: &file, bytes: &bytes };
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
                        "{}: its patch is left out: {error:#}. `--fix` makes the change.",
                        input.name
                    ));
                }
            }
        } else {
            match contents.and_then(|contents| write_back(input, &bytes, contents)) {
                Ok(output) => (file, outcome.fixed, outcome.output) = (fixed, count, output),
                Err(error) => outcome.error = Some(format!("{}: not fixed: {error:#}", input.name)),
            }
        }
    }
    outcome.entries = ReportedFinding::all(&input.name, &file, &file.diagnostics(SyntaxErrors::Report));
    Ok(outcome)
}

/// Gives what goes to standard output.
fn write_back(input: &Input, before: &[u8], after: Vec<u8>) -> Result<Vec<u8>> {
    if input.is_stdin {
        return Ok(after);
    }
    disk::replace(input.file.path(), before, &after)?;
    Ok(Vec::new())
}

impl CheckArguments {
    fn fix_scope(&self) -> Option<FixScope> {
        let least = self.min_severity.map_or(Severity::Warning, Severity::from);
        (self.fix || self.diff).then_some(if self.unsafe_fixes {
            FixScope::Unsafe(least)
        } else {
            FixScope::Safe
        })
    }
}
