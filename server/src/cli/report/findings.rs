use std::collections::HashSet;

use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use super::fixes::{self, ReportedFix};
use super::place::{FileName, Range};
use super::related::Related;
use crate::analysis::{Severity, Signature};
use crate::cli::inputs::Names;
use crate::ide::{Diagnostic, File};
use crate::workspace::Workspace;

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

fn as_text<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(severity)
}

impl ReportedFinding {
    /// Those that are selected. A mistake in a value goes to the file that holds it, if that is among `names`.
    pub fn all(
        file: &File,
        diagnostics: Vec<Diagnostic>,
        workspace: &Workspace,
        names: &Names,
        details: Details,
    ) -> Vec<Self> {
        let (mut entries, mut shown, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.is_selected) {
            let entry =
                match file.home_of(&diagnostic).filter(|(home, _)| names.is_input(&home.context().file)) {
                    Some((home, there)) => Self::new(&home, &there, workspace, names, details),
                    None => Self::new(file, &diagnostic, workspace, names, details),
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

    fn new(
        file: &File,
        diagnostic: &Diagnostic,
        workspace: &Workspace,
        names: &Names,
        details: Details,
    ) -> Self {
        let is_shown = diagnostic.severity >= details.least;
        let excerpt = || Excerpt::new(file.text(), diagnostic.span, file.hidden());
        let related = || Related::all(file, diagnostic, workspace, names, details.excerpts);
        Self {
            path: FileName::new(&file.context().file, names, &file.context().sources),
            range: Range::new(file, diagnostic.span),
            rule: diagnostic.finding.rule.id,
            severity: diagnostic.severity,
            message: diagnostic.finding.message.clone(),
            fixes: Vec::new(),
            related: if is_shown { related() } else { Vec::new() },
            excerpt: (is_shown && details.excerpts).then(excerpt).flatten(),
            signature: (is_shown && details.signatures).then(|| file.signature(diagnostic)),
        }
    }

    /// Returns `path:line:column: label` for each related place, for the formats that have no field for them.
    pub fn related_lines(&self, name: fn(&FileName) -> &str) -> impl Iterator<Item = String> {
        self.related.iter().map(move |Related { path, range, message, .. }| {
            let path = name(path.as_ref().unwrap_or(&self.path));
            format!("{path}:{}:{}: {message}", range.line, range.column)
        })
    }

    /// Returns the message and then a line for each related place, with paths from the repository's root.
    pub fn message_with_related(&self) -> String {
        let related = self.related_lines(|path| &path.from_root);
        related.fold(self.message.clone(), |text, line| text + "\n" + &line)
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
        let (mut diagnostics, hidden): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.severity >= least);
        fixes::list_large_migrations_once(diagnostics.iter_mut().map(|entry| &mut entry.fixes));
        Self { files_checked, diagnostics, hidden: hidden.len(), ..Self::default() }
    }

    pub fn fails(&self) -> bool {
        self.diagnostics.iter().any(|entry| entry.severity >= Severity::Warning)
    }
}
