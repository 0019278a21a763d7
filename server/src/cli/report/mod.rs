//! Findings as plain data, and the formats that print them.

mod excerpt;
mod findings;
mod github;
mod sarif;
mod text;

use std::io::Write;

use anyhow::Result;
pub use findings::{Report, ReportedFinding};

use crate::analysis::Severity;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

impl Format {
    pub fn write(self, report: &Report, out: &mut impl Write) -> Result<()> {
        let printed = match self {
            Self::Text => text::render(report),
            Self::Github => github::render(report),
            Self::Sarif => sarif::render(report),
            Self::Json => serde_json::to_string_pretty(report)? + "\n",
        };
        Ok(out.write_all(printed.as_bytes())?)
    }

    pub fn least_severity(self) -> Severity {
        match self {
            Self::Text | Self::Github => Severity::Warning,
            Self::Json | Self::Sarif => Severity::Hint,
        }
    }
}
