//! The engine keeps these records from one run to the next.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Loaded, LoadedText};
use crate::analysis::DeploymentFinding;
use crate::ide::{ImportedMistake, SyntaxErrors};
use crate::project::{Deployment, DeploymentKind, FileChanges, FileUse, Summaries, Summary};
use crate::source::{FileId, FileSpan, Sources};
use crate::text::Span;

pub(super) type FileRecords = HashMap<FileId, Arc<FileRecord>>;

/// `Judged` holds the deployments around some inputs, and what the rules found in them.
#[derive(Default)]
pub(super) struct Judged {
    pub inputs: HashSet<FileId>,
    pub summaries: Summaries,
    /// The rules read anything else, such as versions, through this view.
    pub sources: Sources,
    pub deployments: Vec<Deployment>,
    /// Each of these is one input that no deployment includes.
    pub loose_files: Vec<Deployment>,
    /// A file is used in a way if any of the deployments uses it so.
    pub uses: HashMap<FileId, FileUse>,
    pub findings: Vec<DeploymentFinding>,
    /// These are the kinds of all the groups that were seen, whether or not they hold an input.
    pub kinds_seen: HashSet<DeploymentKind>,
}

/// A record is what is kept of a file once the file has been read.
#[derive(Default)]
pub(super) struct FileRecord {
    pub summary: Arc<Summary>,
    /// A reader could find an item in the file.
    pub is_parsed: bool,
    /// The program's settings have values that are written at these places in other files.
    pub imported_values: Vec<FileSpan>,
    /// The program finds these mistakes in the values of other files.
    pub imported_mistakes: Vec<ImportedMistake>,
    /// This holds the span and the rule of each finding of a program, so that other files do not repeat the finding.
    pub own_findings: HashSet<(Span, &'static str)>,
}

/// This is what the comparison with the base has found.
#[derive(Default)]
pub(super) struct Edits {
    pub changes: HashMap<FileId, FileChanges>,
    pub findings: Vec<DeploymentFinding>,
}

impl FileRecord {
    pub fn of(loaded: &Loaded) -> Self {
        let file = match loaded {
            Loaded::Text(LoadedText { file, .. }) => file,
            Loaded::Undecodable(..) | Loaded::Binary => return Self::unreadable(),
            Loaded::Irrelevant => return Self::default(),
        };
        let mut record = Self { summary: Arc::new(file.summary()), is_parsed: true, ..Self::default() };
        if file.context().language.is_program() {
            record.imported_values = file.imported_values();
            for diagnostic in file.diagnostics(SyntaxErrors::Leave) {
                record.imported_mistakes.extend(file.imported_mistake(&diagnostic));
                record.own_findings.insert((diagnostic.span, diagnostic.finding.rule.id));
            }
        }
        record
    }

    pub fn unreadable() -> Self {
        Self { summary: Arc::new(Summary::unreadable()), ..Self::default() }
    }
}
