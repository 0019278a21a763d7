use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::{AnnotationFix, Finding, Label, Rule, Severity};
use crate::project::{Deployers, FileChanges, FileUse, Summary};
use crate::source::FileId;
use crate::text::Span;

pub const USED_HERE: &str = "The value is used here.";

#[derive(Clone)]
pub struct Diagnostic {
    /// This span is in the file. The finding's own span is in its document.
    pub span: Span,
    /// This is the severity after the configuration applies.
    pub severity: Severity,
    /// This is false if the run neither reports nor fixes the finding.
    pub is_selected: bool,
    /// The diagnostic only repeats one that stands in another file.
    pub is_repeated: bool,
    pub finding: Rc<Finding>,
    /// This is the index of the view that holds the finding, among the views of its part of the file.
    pub(in crate::ide) view: usize,
    /// This is set for a value that comes from a helper, a field or another file.
    pub(in crate::ide) followed: Option<Followed>,
}

#[derive(Clone)]
pub(in crate::ide) struct Followed {
    /// The mistake is written at this span, which may be in another file.
    pub written: Span,
    /// These references bring the value to a resource.
    pub uses: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SyntaxErrors {
    Report,
    /// Syntax errors are left out, since a text that is being written has them all the time.
    Leave,
}

/// A `ProjectView` holds what the rest of its project says about one file.
#[derive(Clone, Default)]
pub struct ProjectView {
    pub findings: Vec<ProjectFinding>,
    pub file_use: FileUse,
    pub changes: FileChanges,
    pub deployers: Deployers,
    /// These are the summaries of the file, and of the files that are deployed with it.
    pub neighbours: Vec<(FileId, Arc<Summary>)>,
}

/// A project finding stands in one file, but only the rest of the project reveals it.
#[derive(Clone)]
pub struct ProjectFinding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The file had this text when the finding was made, and `span` points into it.
    pub text: Arc<str>,
    pub span: Span,
    pub message: String,
    pub related: Vec<Label>,
    pub fix: Option<AnnotationFix>,
    /// The finding stands at a use in another file, and an editor repeats it as a hint where its value is written.
    pub is_repeated: bool,
}

impl PartialEq for ProjectFinding {
    fn eq(&self, other: &Self) -> bool {
        (self.rule.id, self.severity, self.span, &self.message, &self.related, &self.text)
            == (other.rule.id, other.severity, other.span, &other.message, &other.related, &other.text)
    }
}

impl Diagnostic {
    /// Returns where the mistake is written, if the diagnostic is shown somewhere else.
    pub(in crate::ide) fn written(&self) -> Option<Span> {
        self.followed.as_ref().map(|followed| followed.written).filter(|written| *written != self.span)
    }

    /// Returns the first few places that use the value, for a diagnostic that stands where the value is written.
    pub(in crate::ide) fn uses_elsewhere(&self) -> impl Iterator<Item = Span> {
        const MOST_USES: usize = 3;
        let followed = self.followed.iter().filter(|followed| followed.written == self.span);
        followed
            .flat_map(|followed| &followed.uses)
            .copied()
            .filter(|used| !used.covers(self.span))
            .take(MOST_USES)
    }

    pub(in crate::ide) fn new(span: Span, finding: Finding, view: usize) -> Self {
        Self {
            span,
            severity: finding.severity,
            is_selected: true,
            is_repeated: false,
            finding: Rc::new(finding),
            view,
            followed: None,
        }
    }
}
