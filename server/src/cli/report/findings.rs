use std::collections::HashMap;

use serde::{Serialize, Serializer};

use super::excerpt::Excerpt;
use super::fixes::{self, ReportedFix};
use super::place::{FileName, Range};
use super::related::Related;
use crate::analysis::{Severity, Signature};
use crate::engine::{MistakeKey, Names};
use crate::ide::{Diagnostic, File};
use crate::workspace::Workspace;

/// The result of a run. Its serialized form is the public JSON format.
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
    /// Each error says why something was not checked.
    #[serde(skip)]
    pub errors: Vec<String>,
}

/// The details that the output shows. The other details are not worked out.
#[derive(Clone, Copy)]
pub struct Details {
    /// A finding below this severity is only counted.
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
    #[serde(skip)]
    key: MistakeKey,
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

/// A `FileReport` is what one file adds to a report.
#[derive(Default)]
pub struct FileReport {
    findings: Vec<ReportedFinding>,
    /// The fixes that this file has proven for mistakes that stand in other files.
    fixes_elsewhere: Vec<(MistakeKey, Vec<ReportedFix>)>,
}

/// Turns diagnostics into the entries of a report.
pub struct Reporter<'a> {
    pub workspace: &'a Workspace,
    pub names: &'a Names,
    pub details: Details,
}

impl Reporter<'_> {
    /// `here` stand in `file`. `for_other_files` are found through it, and stand where their values are written.
    pub fn report(
        &self,
        file: &File,
        mut here: Vec<Diagnostic>,
        for_other_files: Vec<(MistakeKey, Diagnostic)>,
    ) -> FileReport {
        here.retain(|diagnostic| diagnostic.is_selected);
        let (shown, hidden): (Vec<_>, Vec<_>) =
            here.into_iter().partition(|one| one.severity >= self.details.least);
        let mut findings: Vec<_> = shown.iter().chain(&hidden).map(|one| self.entry(file, one)).collect();
        if !self.details.fixes {
            return FileReport { findings, fixes_elsewhere: Vec::new() };
        }
        let fixes_of =
            |diagnostics: &[Diagnostic]| fixes::of(file, diagnostics, self.names, self.details.edits);
        for (entry, fixes) in findings.iter_mut().zip(fixes_of(&shown)) {
            entry.fixes = fixes;
        }
        let (keys, found): (Vec<_>, Vec<_>) = for_other_files.into_iter().unzip();
        FileReport { findings, fixes_elsewhere: keys.into_iter().zip(fixes_of(&found)).collect() }
    }

    fn entry(&self, file: &File, diagnostic: &Diagnostic) -> ReportedFinding {
        let Self { workspace, names, details } = *self;
        let is_shown = diagnostic.severity >= details.least;
        let excerpt = || Excerpt::new(file.text(), diagnostic.span, file.hidden());
        let related = || Related::all(file, diagnostic, workspace, names, details.excerpts);
        ReportedFinding {
            key: (file.context().file.clone(), diagnostic.span, diagnostic.finding.rule.id),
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
}

impl ReportedFinding {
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
    pub fn new(files_checked: usize, files: Vec<FileReport>, least: Severity) -> Self {
        let (mut entries, mut fixes) = (Vec::new(), HashMap::new());
        for file in files {
            entries.extend(file.findings);
            fixes.extend(file.fixes_elsewhere);
        }
        for entry in entries.iter_mut().filter(|entry| entry.fixes.is_empty()) {
            entry.fixes = fixes.remove(&entry.key).unwrap_or_default();
        }
        let start = |entry: &ReportedFinding| (entry.range.line, entry.range.column);
        entries.sort_by(|a, b| (&a.path, start(a)).cmp(&(&b.path, start(b))));
        let (mut diagnostics, hidden): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.severity >= least);
        fixes::list_large_migrations_once(diagnostics.iter_mut().map(|entry| &mut entry.fixes));
        Self { files_checked, diagnostics, hidden: hidden.len(), ..Self::default() }
    }

    pub fn fails(&self) -> bool {
        self.diagnostics.iter().any(|entry| entry.severity >= Severity::Warning)
    }
}
