//! Finds the text of a file that no output may print: the known secrets, and every value that may be a secret.

mod edits;
mod harmless;
mod known;
pub(super) mod pieces;
mod signs;

use signs::has_sign_of_secrets;

use super::File;
use super::file::FilePart;
use crate::rules::unreadable_file;
use crate::text::{Span, merged, overlapping};

impl File {
    /// Returns the spans of the known secrets, sorted and without overlaps. A reference such as `var.p` is not a
    /// secret.
    pub fn secrets(&self) -> &[Span] {
        self.secrets.get_or_init(|| {
            let mut spans = Vec::new();
            for part in self.parts_that_may_hold_secrets() {
                for view in self.views(&part) {
                    let found = known::secrets(view.document, self.context());
                    let own = found.into_iter().filter(|span| !span.is_in_another_file());
                    spans.extend(own.map(|span| view.span_in_file(span)));
                }
            }
            merged(spans)
        })
    }

    /// Returns the secrets that a program takes from other files. Those files alone do not show them to be secrets.
    fn imported_secrets(&self) -> Vec<String> {
        let program = self.parts.first().filter(|_| self.context().language.is_program());
        let places = program.map(|part| known::secrets(self.document(part), self.context()));
        let imported = places.into_iter().flatten().filter(|span| span.is_in_another_file());
        imported
            .filter_map(|span| self.locate(span))
            .map(|(place, text)| text[place.span].to_owned())
            .collect()
    }

    /// Returns the spans of the secrets and of every other value that is not known to be harmless, sorted and without
    /// overlaps.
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
                let doubtful =
                    harmless::doubtful_parts(document, handles_secrets, &self.words_with_findings(&part));
                spans.extend(doubtful.into_iter().map(|span| span.shifted(part.span.start)));
            }
            merged(spans)
        })
    }

    pub(super) fn secrets_in(&self, span: Span) -> &[Span] {
        overlapping(self.secrets(), span)
    }

    /// Lists the parts to search for secrets. A program or a Terraform file may give any of its values to a secret in
    /// another file, so all its parts are listed.
    fn parts_that_may_hold_secrets(&self) -> impl Iterator<Item = FilePart> {
        let gives_values = self.context().language.has_providers();
        let parts = self
            .parts
            .iter()
            .filter(move |part| gives_values || has_sign_of_secrets(&self.text()[part.span]));
        parts.map(|part| self.temporary_part(part))
    }

    /// Returns the single words of a part that have a finding. A rule has read each as a key, a setting or a name.
    fn words_with_findings(&self, part: &FilePart) -> Vec<Span> {
        let source = &self.text()[part.span];
        let findings = self.checked(part).diagnostics.iter();
        let reported = findings
            .filter(|found| found.finding.rule.id != unreadable_file::RULE.id)
            .map(|found| found.span);
        merged(reported.filter(|span| !source[*span].contains(char::is_whitespace)).collect())
    }
}
