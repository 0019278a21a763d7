//! Findings as plain data, and the formats that print them.

mod concise;
mod excerpt;
mod findings;
mod fingerprint;
mod fixes;
mod github;
mod gitlab;
mod json;
mod junit;
mod place;
mod related;
mod sarif;
mod statistics;
mod summary;
mod text;

use anyhow::Result;
pub use findings::{Details, FileReport, Report, ReportedFinding, Reporter};

use crate::analysis::Severity;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Concise,
    Json,
    Github,
    Gitlab,
    Sarif,
    Junit,
}

impl Format {
    pub fn render(self, report: &Report) -> Result<String> {
        Ok(match self {
            Self::Text => text::render(report),
            Self::Concise => concise::render(report),
            Self::Json => json::render(&serde_json::to_value(report)?),
            Self::Github => github::render(report),
            Self::Gitlab => gitlab::render(report),
            Self::Sarif => sarif::render(report),
            Self::Junit => junit::render(report)?,
        })
    }

    pub fn statistics(self, report: &Report) -> String {
        if self == Self::Json { statistics::as_json(report) } else { statistics::as_text(report) }
    }

    pub fn least_severity(self) -> Severity {
        if matches!(self, Self::Json | Self::Sarif) { Severity::Hint } else { Severity::Warning }
    }

    pub fn details(self, least: Severity) -> Details {
        Details {
            least,
            excerpts: self == Self::Text,
            fixes: matches!(self, Self::Text | Self::Json | Self::Sarif),
            edits: matches!(self, Self::Json | Self::Sarif),
            signatures: matches!(self, Self::Gitlab | Self::Sarif),
        }
    }
}
