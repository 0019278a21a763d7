use std::rc::Rc;

use crate::analysis::{Finding, Severity};
use crate::text::Span;

#[derive(Clone)]
pub struct Diagnostic {
    /// In the file. The finding's own span is in its document.
    pub span: Span,
    /// After configuration.
    pub severity: Severity,
    pub finding: Rc<Finding>,
    /// Which of its part's views holds it.
    pub(super) view: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SyntaxErrors {
    Report,
    /// In an editor, the language's own server shows them.
    Leave,
}

impl Diagnostic {
    pub(super) fn new(span: Span, finding: Finding, view: usize) -> Self {
        Self { span, severity: finding.severity, finding: Rc::new(finding), view }
    }
}
