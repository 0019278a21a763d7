//! This module defines the flags of `check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, ValueEnum};

use super::check_file::{ChangeKind, Fixing};
use super::report::{Details, Format};
use crate::analysis::{Selection, Severity};
use crate::ide::FixScope;
use crate::tools::TOOLBOX;

const SELECTION: &str = "What to report";
const FIXING: &str = "Changing files";
const OUTPUT: &str = "Output";

#[derive(clap::Args)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)))]
pub struct CheckArguments {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Use this configuration for every file, and look for no iac-ls.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Leave out the files that match these .gitignore patterns, separated by commas
    #[arg(long, value_name = "PATTERNS")]
    pub exclude: Vec<String>,
    /// Read standard input, as if it were this file
    #[arg(long, value_name = "NAME")]
    pub stdin_filename: Option<PathBuf>,

    /// Report and fix only these rules, separated by commas
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rule_id, help_heading = SELECTION)]
    select: Vec<&'static str>,
    /// Neither report nor fix these rules, separated by commas
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rule_id, help_heading = SELECTION)]
    ignore: Vec<&'static str>,
    /// Leave out findings below this [default: warning; hint for JSON and SARIF]
    #[arg(long, value_enum, value_name = "SEVERITY", help_heading = SELECTION)]
    min_severity: Option<MinSeverity>,
    /// Also report the risks in what has changed since this git revision
    #[arg(long, value_name = "GIT_REV", help_heading = SELECTION)]
    pub base: Option<String>,
    /// Report and fix only the findings that the --base revision lacks
    #[arg(long, help_heading = SELECTION)]
    pub only_new: bool,

    /// Apply the safe fixes. Fixed standard input goes to standard output
    #[arg(long, help_heading = FIXING)]
    fix: bool,
    /// Also apply fixes that change how the deployment behaves
    #[arg(long, requires = "fixing", help_heading = FIXING)]
    unsafe_fixes: bool,
    /// Write an ignore comment for each finding that would be reported
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes"], help_heading = FIXING)]
    pub add_ignores: bool,
    /// Print what --fix or --add-ignores would change, and change nothing
    #[arg(long, help_heading = FIXING)]
    pub diff: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = OUTPUT)]
    pub format: Format,
    /// Write the report to this file, and not to standard output
    #[arg(long, short, value_name = "FILE", help_heading = OUTPUT)]
    pub output_file: Option<PathBuf>,
    /// Print how many findings each rule has, and not the findings
    #[arg(long, help_heading = OUTPUT)]
    pub statistics: bool,
    /// Exit 0 whatever is found. What cannot be checked still exits 2
    #[arg(long, help_heading = OUTPUT)]
    pub exit_zero: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MinSeverity {
    Hint,
    Info,
    Warning,
    Error,
}

impl From<MinSeverity> for Severity {
    fn from(least: MinSeverity) -> Self {
        match least {
            MinSeverity::Hint => Self::Hint,
            MinSeverity::Info => Self::Info,
            MinSeverity::Warning => Self::Warning,
            MinSeverity::Error => Self::Error,
        }
    }
}

fn rule_id(text: &str) -> Result<&'static str, String> {
    let id = text.trim();
    TOOLBOX.rule(id).map(|rule| rule.id).ok_or_else(|| TOOLBOX.no_such_rule(id))
}

impl CheckArguments {
    /// Rejects the combinations of flags that clap cannot detect, or cannot explain plainly.
    pub fn validate(&self) -> Result<()> {
        ensure!(
            !self.statistics || matches!(self.format, Format::Text | Format::Concise | Format::Json),
            "--statistics needs --format text, concise or json"
        );
        ensure!(
            !self.only_new || self.base.is_some(),
            "--only-new needs a revision to compare with, as in --base origin/main"
        );
        Ok(())
    }

    pub fn selection(&self) -> Selection {
        Selection { rules: self.select.clone(), ignored_rules: self.ignore.clone(), ..Selection::default() }
    }

    pub fn fixing(&self) -> Option<Fixing> {
        let least = self.min_severity.map_or(Severity::Warning, Severity::from);
        let scope = if self.unsafe_fixes { FixScope::Unsafe(least) } else { FixScope::Safe };
        let change = if self.add_ignores {
            ChangeKind::AddIgnores(self.details().least)
        } else {
            ChangeKind::Fix(scope)
        };
        (self.fix || self.diff || self.add_ignores).then_some(Fixing { change, only_shows: self.diff })
    }

    pub fn details(&self) -> Details {
        let least = self.min_severity.map_or(self.format.least_severity(), Severity::from);
        if self.statistics { Details::none(least) } else { self.format.details(least) }
    }
}
