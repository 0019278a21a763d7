//! What no output may print of a file: the values that are known to be secrets, and all that may be one.

mod edits;
mod harmless;
mod known;
mod signs;

use signs::has_sign_of_secrets;

use super::File;
use super::file::FilePart;
use crate::rules::unreadable_file;
use crate::text::{Span, merged, overlapping};

impl File {
    /// The values that are known to be secrets, in order and apart. A reference such as `var.p` is not among them.
    pub fn secrets(&self) -> &[Span] {
        self.secrets.get_or_init(|| {
            let mut spans = Vec::new();
            for part in self.parts_that_may_hold_secrets() {
                for view in self.views(&part) {
                    let found = known::secrets(view.document, self.context());
                    spans.extend(found.into_iter().map(|span| view.span_in_file(span)));
                }
            }
            merged(spans)
        })
    }

    /// The secrets, and each other value that is not known to be harmless. They are in order and apart.
    pub fn hidden(&self) -> &[Span] {
        self.hidden.get_or_init(|| {
            // A file that is past a limit is not read, so nothing in it is known to be harmless.
            if self.limit_passed.is_some() {
                return vec![Span::of(self.text())];
            }
            let mut spans = self.secrets().to_vec();
            for part in self.parts_that_may_hold_secrets() {
                let document = self.document(&part);
                let handles_secrets = has_sign_of_secrets(&document.source);
                let doubtful = harmless::doubtful_parts(document, handles_secrets, &self.judged_words(&part));
                spans.extend(doubtful.into_iter().map(|span| span.shifted(part.span.start)));
            }
            merged(spans)
        })
    }

    pub(super) fn secrets_in(&self, span: Span) -> &[Span] {
        overlapping(self.secrets(), span)
    }

    /// A program or a Terraform file may give any of its values to a secret in another file.
    fn parts_that_may_hold_secrets(&self) -> impl Iterator<Item = FilePart> {
        let gives_values = self.context().language.has_providers();
        let parts = self
            .parts
            .iter()
            .filter(move |part| gives_values || has_sign_of_secrets(&self.text()[part.span]));
        parts.map(|part| self.briefly(part))
    }

    /// The single words of a part that a rule has read as a key, a setting or a name.
    fn judged_words(&self, part: &FilePart) -> Vec<Span> {
        let source = &self.text()[part.span];
        let findings = self.checked(part).diagnostics.iter();
        let judged = findings
            .filter(|found| found.finding.rule.id != unreadable_file::RULE.id)
            .map(|found| found.span);
        merged(judged.filter(|span| !source[*span].contains(char::is_whitespace)).collect())
    }
}
