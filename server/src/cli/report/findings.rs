use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use crate::analysis::{Fix, Severity};
use crate::ide::{Diagnostic, File};
use crate::text::ColumnUnit;

/// Its serialized form is the public JSON format.
#[derive(Default, Serialize)]
pub struct Report {
    pub files_checked: usize,
    pub diagnostics: Vec<ReportedFinding>,
    #[serde(skip)]
    pub fixed: usize,
    #[serde(skip)]
    pub hidden: usize,
}

#[derive(Serialize)]
pub struct ReportedFinding {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub rule: &'static str,
    #[serde(serialize_with = "as_text")]
    pub severity: Severity,
    pub message: String,
    pub fixes: Vec<ReportedFix>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

#[derive(Serialize)]
pub struct ReportedFix {
    pub title: String,
    pub safe: bool,
}

#[derive(Serialize)]
pub struct Related {
    pub line: usize,
    pub column: usize,
    pub message: &'static str,
}

fn as_text<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(severity)
}

impl ReportedFinding {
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
            fixes: fixes.map(|fix| ReportedFix { title: fix.title.clone(), safe: fix.is_safe }).collect(),
            related: related.into_iter().collect(),
            excerpt: Excerpt::new(file.text(), diagnostic.span, file.secrets()),
        }
    }
}

impl Report {
    pub fn add(&mut self, is_checked: bool, fixed: usize, entries: Vec<ReportedFinding>, least: Severity) {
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
}
