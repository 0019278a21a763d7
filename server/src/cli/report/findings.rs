use std::collections::HashSet;

use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use crate::analysis::{Fix, Severity};
use crate::cli::inputs::Names;
use crate::ide::{Diagnostic, File};
use crate::text::{ColumnUnit, LineIndex};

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
    /// Only for another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub line: usize,
    pub column: usize,
    pub message: &'static str,
}

fn as_text<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(severity)
}

impl ReportedFinding {
    /// Each lists only the fixes that are proven, and so would be made. A mistake in a value goes to the file that
    /// holds it, if that is among `names`.
    pub fn all(file: &File, diagnostics: &[Diagnostic], names: &Names) -> Vec<Self> {
        let each = diagnostics
            .iter()
            .zip(file.proven_fixes(diagnostics))
            .zip(file.fixes_in_other_files(diagnostics));
        each.map(|((diagnostic, own), elsewhere)| {
            let elsewhere = elsewhere.into_iter().filter(|(_, edit)| names.is_input(&edit.file));
            let fixes = own.into_iter().map(|(fix, _)| fix).chain(elsewhere.map(|(fix, _)| fix));
            let migrations = diagnostic.finding.fixes.iter().filter(|fix| {
                fix.migration.iter().all(|edit| names.is_input(&edit.file))
                    && file.proven_migration(diagnostic, fix).is_some()
            });
            let fixes = fixes.chain(migrations);
            match file.home_of(diagnostic).filter(|(home, _)| names.is_input(&home.context().file)) {
                Some((home, there)) => Self::new(&home, &there, fixes, names),
                None => Self::new(file, diagnostic, fixes, names),
            }
        })
        .collect()
    }

    fn new<'a>(
        file: &File,
        diagnostic: &Diagnostic,
        fixes: impl Iterator<Item = &'a Fix>,
        names: &Names,
    ) -> Self {
        let [start, end] =
            [diagnostic.span.start, diagnostic.span.end].map(|at| file.position(at, ColumnUnit::Character));
        let related = file.related(diagnostic).and_then(|(place, message)| {
            let path = (place.file != file.context().file).then(|| names.of(&place.file));
            let at = match path {
                Some(_) => {
                    let text = file.context().sources.read(place.file.path()).ok()?;
                    LineIndex::new(&text).position(
                        &text,
                        text.floor_char_boundary(place.span.start),
                        ColumnUnit::Character,
                    )
                }
                None => file.position(place.span.start, ColumnUnit::Character),
            };
            Some(Related { path, line: at.line + 1, column: at.column + 1, message })
        });
        Self {
            path: names.of(&file.context().file),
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
    /// Several files may find one mistake in a value that they share.
    pub fn new(
        files_checked: usize,
        fixed: usize,
        mut entries: Vec<ReportedFinding>,
        least: Severity,
    ) -> Self {
        entries.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
        let mut seen = HashSet::new();
        entries.retain(|entry| {
            seen.insert((entry.path.clone(), entry.line, entry.column, entry.rule, entry.message.clone()))
        });
        let (diagnostics, hidden): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.severity >= least);
        Self { files_checked, diagnostics, fixed, hidden: hidden.len() }
    }

    pub fn fails(&self) -> bool {
        self.diagnostics.iter().any(|entry| entry.severity >= Severity::Warning)
    }
}
