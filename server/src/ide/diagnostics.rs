use std::cmp::Reverse;
use std::rc::Rc;

use super::committed::Committed;
use super::fixes::drop_fixes_that_others_do_not_want;
use super::ignore::{Ignore, Silencer};
use super::{File, includes};
use crate::analysis::{Context, Document, Finding, Severity, View};
use crate::limits;
use crate::rules::unreadable_file;
use crate::source::FileSpan;
use crate::syntax::{ParseError, ParseErrorKind};
use crate::text::Span;
use crate::tools::TOOLBOX;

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

/// The result of checking one top-level document, with spans from its start.
#[derive(Default)]
pub(super) struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    pub syntax_errors: Vec<Diagnostic>,
    pub ignores: Vec<Ignore>,
    /// Parts that could not be read, for any reason.
    pub errors: usize,
}

impl Checked {
    pub fn new(document: &Document, context: &Context, committed: &Committed) -> Self {
        let mut checked = Self::default();
        for (index, view) in View::all(document, 0).iter().enumerate() {
            let located = |finding: Finding| Diagnostic::new(view.span_in_file(finding.span), finding, index);
            let document = view.document;
            let check = |item| TOOLBOX.check(item, committed.version_of(item), context);
            let mut findings: Vec<_> = document.items.iter().flat_map(check).collect();
            drop_fixes_that_others_do_not_want(&mut findings, document);
            checked.diagnostics.extend(findings.into_iter().map(located));
            checked.diagnostics.extend(
                document
                    .includes
                    .iter()
                    .flat_map(|include| includes::findings(include, context))
                    .map(located),
            );
            let reports_errors =
                !document.errors.is_empty() && TOOLBOX.vocabulary.mentions_for_certain(&document.source);
            for error in document.errors.iter().filter(|_| reports_errors) {
                match error.kind {
                    ParseErrorKind::Limit => checked.diagnostics.push(located(unreadable(error))),
                    ParseErrorKind::Syntax => checked.syntax_errors.push(located(unreadable(error))),
                    ParseErrorKind::MaybeValid => {}
                }
            }
            checked.errors += document.errors.len();
            checked
                .ignores
                .extend(document.comments.iter().filter_map(|&comment| Ignore::read(view, index, comment)));
        }
        // A map that several resources share holds each mistake once.
        checked.diagnostics.sort_by_key(|found| (found.span, found.finding.rule.id, Reverse(found.severity)));
        checked.diagnostics.dedup_by_key(|found| (found.span, found.finding.rule.id));
        checked
    }
}

fn unreadable(error: &ParseError) -> Finding {
    let message = match error.kind {
        ParseErrorKind::Limit => format!("The document was not checked from here on: {}.", error.reason),
        _ => format!("This line could not be parsed, so it was not checked: {}.", error.reason),
    };
    unreadable_file::RULE.finding(error.span, message)
}

impl Diagnostic {
    pub(super) fn new(span: Span, finding: Finding, view: usize) -> Self {
        Self { span, severity: finding.severity, finding: Rc::new(finding), view }
    }
}

impl File {
    /// In the order of the text, without what is ignored or turned off.
    pub fn diagnostics(&self, syntax_errors: SyntaxErrors) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        if self.text().len() > limits::FILE_BYTES && TOOLBOX.vocabulary.mentions_for_certain(self.text()) {
            return self.unreadable(&limits::too_large()).into_iter().collect();
        }
        for part in &self.parts {
            let checked = self.checked(part);
            let unparsed = checked.syntax_errors.iter().filter(|_| syntax_errors == SyntaxErrors::Report);
            let all = checked.diagnostics.iter().chain(unparsed);
            found
                .extend(all.map(|one| Diagnostic { span: one.span.shifted(part.span.start), ..one.clone() }));
        }
        Silencer::new(self).apply(&mut found);
        found.retain_mut(|diagnostic| self.configure(diagnostic));
        found.sort_by_key(|diagnostic| diagnostic.span);
        found
    }

    /// The other place that explains a diagnostic.
    pub fn related(&self, diagnostic: &Diagnostic) -> Option<(FileSpan, &'static str)> {
        let (span, message) = diagnostic.finding.related?;
        let span = self.views(self.part_at(diagnostic.span.start)?)[diagnostic.view].span_in_file(span);
        Some((FileSpan { file: self.context().file.clone(), span }, message))
    }

    /// For a file whose text cannot be had at all.
    pub fn unreadable(&self, reason: &str) -> Option<Diagnostic> {
        let finding =
            unreadable_file::RULE.finding(Span::at(0), format!("The file was not checked: {reason}."));
        let mut diagnostic = Diagnostic::new(Span::at(0), finding, 0);
        self.configure(&mut diagnostic).then_some(diagnostic)
    }

    /// Applies the configured severity. False if the rule is off.
    fn configure(&self, diagnostic: &mut Diagnostic) -> bool {
        let chosen = self.context().severities.get(diagnostic.finding.rule.id).copied();
        diagnostic.severity = chosen.flatten().unwrap_or(diagnostic.severity);
        chosen != Some(None)
    }
}
