//! Findings as plain data, and the formats that print them.

mod github;
mod sarif;
mod text;

use std::io::Write;

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::analysis::{Fix, Severity};
use crate::ide::{Diagnostic, File};
use crate::text::ColumnUnit;

/// What stands for a secret's value.
pub const MASK: &str = "***";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

impl Format {
    pub fn least_severity(self) -> Severity {
        match self {
            Self::Text | Self::Github => Severity::Warning,
            Self::Json | Self::Sarif => Severity::Hint,
        }
    }
}

/// Its serialized form is the public JSON format.
#[derive(Default, Serialize)]
pub struct Report {
    files_checked: usize,
    diagnostics: Vec<Entry>,
    #[serde(skip)]
    fixed: usize,
    #[serde(skip)]
    hidden: usize,
}

#[derive(Serialize)]
pub struct Entry {
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    rule: &'static str,
    #[serde(serialize_with = "as_text")]
    severity: Severity,
    message: String,
    fixes: Vec<FixEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related>,
    #[serde(skip)]
    excerpt: Option<text::Excerpt>,
}

#[derive(Serialize)]
struct FixEntry {
    title: String,
    safe: bool,
}

#[derive(Serialize)]
struct Related {
    line: usize,
    column: usize,
    message: &'static str,
}

fn as_text<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(severity)
}

impl Entry {
    /// Each lists only the fixes that are proven, and so would be made.
    pub fn all(path: &str, file: &File, diagnostics: &[Diagnostic]) -> Vec<Self> {
        let each = diagnostics.iter().zip(file.proven_fixes(diagnostics));
        each.map(|(diagnostic, fixes)| {
            Self::new(path, file, diagnostic, fixes.into_iter().map(|(fix, _)| fix))
        })
        .collect()
    }

    fn new<'a>(
        path: &str,
        file: &File,
        diagnostic: &Diagnostic,
        fixes: impl Iterator<Item = &'a Fix>,
    ) -> Self {
        let [start, end] =
            [diagnostic.span.start, diagnostic.span.end].map(|at| file.position(at, ColumnUnit::Character));
        // The formats have no place for another file's name.
        let related = file.related(diagnostic).filter(|(place, _)| place.file == file.context().file);
        let related = related.map(|(place, message)| {
            let at = file.position(place.span.start, ColumnUnit::Character);
            Related { line: at.line + 1, column: at.column + 1, message }
        });
        Self {
            path: path.to_owned(),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
            rule: diagnostic.finding.rule.id,
            severity: diagnostic.severity,
            message: diagnostic.finding.message.clone(),
            fixes: fixes.map(|fix| FixEntry { title: fix.title.clone(), safe: fix.is_safe }).collect(),
            related: related.into_iter().collect(),
            excerpt: text::Excerpt::new(file.text(), diagnostic.span, file.secrets()),
        }
    }
}

impl Report {
    pub fn add(&mut self, is_checked: bool, fixed: usize, entries: Vec<Entry>, least: Severity) {
        let (shown, hidden): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.severity >= least);
        self.files_checked += usize::from(is_checked);
        self.fixed += fixed;
        self.hidden += hidden.len();
        self.diagnostics.extend(shown);
    }

    pub fn fails(&self) -> bool {
        self.diagnostics.iter().any(|entry| entry.severity >= Severity::Warning)
    }

    pub fn write(&self, format: Format, out: &mut impl Write) -> Result<()> {
        let printed = match format {
            Format::Text => text::render(self),
            Format::Github => github::render(self),
            Format::Sarif => sarif::render(self),
            Format::Json => serde_json::to_string_pretty(self)? + "\n",
        };
        Ok(out.write_all(printed.as_bytes())?)
    }
}

/// `text` without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}
