use std::collections::HashSet;

use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use super::fixes::{self, ReportedFix};
use super::place::{FileName, Range};
use crate::analysis::{Severity, Signature};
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
    pub ignored: usize,
    #[serde(skip)]
    pub hidden: usize,
    /// Why some things were not checked.
    #[serde(skip)]
    pub errors: Vec<String>,
}

/// What the output shows. Nothing else is worked out.
#[derive(Clone, Copy)]
pub struct Details {
    /// A finding below this is only counted.
    pub least: Severity,
    pub excerpts: bool,
    pub fixes: bool,
    pub edits: bool,
    pub signatures: bool,
}

impl Details {
    pub fn none(least: Severity) -> Self {
        Self { least, excerpts: false, fixes: false, edits: false, signatures: false }
    }
}

#[derive(Serialize)]
pub struct ReportedFinding {
    pub path: FileName,
    #[serde(flatten)]
    pub range: Range,
    pub rule: &'static str,
    #[serde(serialize_with = "as_text")]
    pub severity: Severity,
    pub message: String,
    pub fixes: Vec<ReportedFix>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    #[serde(skip)]
    pub signature: Option<Signature>,
}

#[derive(Serialize)]
pub struct Related {
    /// Only for another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<FileName>,
    pub line: usize,
    pub column: usize,
    pub message: &'static str,
}

fn as_text<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(severity)
}

impl ReportedFinding {
    /// Those that are selected. A mistake in a value goes to the file that holds it, if that is among `names`.
    pub fn all(file: &File, diagnostics: Vec<Diagnostic>, names: &Names, details: Details) -> Vec<Self> {
        let (mut entries, mut shown, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.is_selected) {
            let entry =
                match file.home_of(&diagnostic).filter(|(home, _)| names.is_input(&home.context().file)) {
                    Some((home, there)) => Self::new(&home, &there, names, details),
                    None => Self::new(file, &diagnostic, names, details),
                };
            if entry.severity < details.least {
                hidden.push(entry);
                continue;
            }
            entries.push(entry);
            shown.push(diagnostic);
        }
        if details.fixes {
            for (entry, fixes) in entries.iter_mut().zip(fixes::of(file, &shown, names, details.edits)) {
                entry.fixes = fixes;
            }
        }
        entries.append(&mut hidden);
        entries
    }

    fn new(file: &File, diagnostic: &Diagnostic, names: &Names, details: Details) -> Self {
        let is_shown = diagnostic.severity >= details.least;
        let excerpt = || Excerpt::new(file.text(), diagnostic.span, file.hidden());
        Self {
            path: FileName::new(&file.context().file, names, &file.context().sources),
            range: Range::new(file, diagnostic.span),
            rule: diagnostic.finding.rule.id,
            severity: diagnostic.severity,
            message: diagnostic.finding.message.clone(),
            fixes: Vec::new(),
            related: is_shown.then(|| Related::of(file, diagnostic, names)).flatten().into_iter().collect(),
            excerpt: (is_shown && details.excerpts).then(excerpt).flatten(),
            signature: (is_shown && details.signatures).then(|| file.signature(diagnostic)),
        }
    }
}

impl Related {
    fn of(file: &File, diagnostic: &Diagnostic, names: &Names) -> Option<Self> {
        let ((place, message), sources) = (file.related(diagnostic)?, &file.context().sources);
        let path = (place.file != file.context().file).then(|| FileName::new(&place.file, names, sources));
        let at = match path {
            Some(_) => {
                let text = sources.read(place.file.path()).ok()?;
                LineIndex::new(&text).position(&text, place.span.start, ColumnUnit::Character)
            }
            None => file.position(place.span.start, ColumnUnit::Character),
        };
        Some(Self { path, line: at.line + 1, column: at.column + 1, message })
    }
}

impl Report {
    /// Several files may find one mistake in a value that they share.
    pub fn new(files_checked: usize, mut entries: Vec<ReportedFinding>, least: Severity) -> Self {
        let start = |entry: &ReportedFinding| (entry.range.line, entry.range.column);
        entries.sort_by(|a, b| (&a.path, start(a)).cmp(&(&b.path, start(b))));
        let mut seen = HashSet::new();
        entries.retain(|entry| {
            seen.insert((entry.path.typed.clone(), start(entry), entry.rule, entry.message.clone()))
        });
        let (diagnostics, hidden): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.severity >= least);
        Self { files_checked, diagnostics, hidden: hidden.len(), ..Self::default() }
    }

    pub fn fails(&self) -> bool {
        self.diagnostics.iter().any(|entry| entry.severity >= Severity::Warning)
    }
}
