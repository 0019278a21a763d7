use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::{Finding, Label, Rule, Severity};
use crate::text::Span;

pub const USED_HERE: &str = "The value is used here.";

#[derive(Clone)]
pub struct Diagnostic {
    /// In the file. The finding's own span is in its document.
    pub span: Span,
    /// After configuration.
    pub severity: Severity,
    /// False if this run neither reports nor fixes it.
    pub is_selected: bool,
    pub finding: Rc<Finding>,
    /// Which of its part's views holds it.
    pub(in crate::ide) view: usize,
    /// For a value that comes from a helper, a field or another file.
    pub(in crate::ide) followed: Option<Followed>,
}

#[derive(Clone)]
pub(in crate::ide) struct Followed {
    /// Where the mistake is written, which may be in another file.
    pub written: Span,
    /// The references that bring it to a resource.
    pub uses: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SyntaxErrors {
    Report,
    /// In an editor, the language's own server shows them.
    Leave,
}

/// A finding that stands in a file, though only the rest of its project can tell of it.
#[derive(Clone)]
pub struct ProjectFinding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The file had this text when the finding was made, and `span` points into it.
    pub text: Arc<str>,
    pub span: Span,
    pub message: String,
    pub related: Vec<Label>,
}

impl PartialEq for ProjectFinding {
    fn eq(&self, other: &Self) -> bool {
        (self.rule.id, self.severity, self.span, &self.message, &self.related, &self.text)
            == (other.rule.id, other.severity, other.span, &other.message, &other.related, &other.text)
    }
}

impl Diagnostic {
    /// Where the mistake is written, if that is not where it is shown.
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
            finding: Rc::new(finding),
            view,
            followed: None,
        }
    }
}
