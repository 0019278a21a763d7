use super::diagnostic::USED_HERE;
use super::ignore::Silencer;
use super::unreadable::must_report_limit;
use crate::analysis::{LabelPlace, Severity};
use crate::ide::{Diagnostic, File, SyntaxErrors};
use crate::rules::unreadable_file;
use crate::source::FileSpan;
use crate::text::Span;

impl File {
    /// Returns the diagnostics in the order of the text, without those that are ignored or turned off.
    pub fn diagnostics(&self, syntax_errors: SyntaxErrors) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        if let Some(limit) = &self.limit_passed
            && must_report_limit(&*self.reader, self.text())
        {
            return self.unreadable(limit).into_iter().collect();
        }
        for part in &self.parts {
            let checked = self.checked(part);
            let unparsed =
                if syntax_errors == SyntaxErrors::Report { &checked.syntax_errors[..] } else { &[] };
            let all = checked.diagnostics.iter().chain(unparsed);
            found
                .extend(all.map(|one| Diagnostic { span: one.span.shifted(part.span.start), ..one.clone() }));
        }
        found.retain(|diagnostic| !self.is_settled_where_written(diagnostic));
        let file_use = self.project.as_ref().map(|view| view.file_use).unwrap_or_default();
        found.retain(|diagnostic| diagnostic.finding.proviso.is_none_or(|proviso| proviso.holds(file_use)));
        found.extend(self.project_diagnostics());
        Silencer::new(self).apply(&mut found);
        found.retain_mut(|diagnostic| self.configure(diagnostic));
        found.sort_by_key(|diagnostic| diagnostic.span);
        self.deselect_old(&mut found);
        found
    }

    pub fn has_syntax_errors(&self) -> bool {
        self.parts.iter().any(|part| !self.checked(part).syntax_errors.is_empty())
    }

    /// Returns the other places that a diagnostic rests on, each with its label.
    pub fn related<'a>(&self, diagnostic: &'a Diagnostic) -> Vec<(FileSpan, &'a str)> {
        let written = diagnostic.written().and_then(|span| self.place_of(span, diagnostic));
        let labels = diagnostic.finding.related.iter().filter_map(|label| {
            let place = match &label.place {
                LabelPlace::InDocument(span) => self.place_of(*span, diagnostic)?,
                LabelPlace::InFile(place) => place.clone(),
            };
            Some((place, label.message.as_str()))
        });
        let uses = diagnostic
            .uses_elsewhere()
            .filter_map(|span| Some((self.place_of(span, diagnostic)?, USED_HERE)));
        written.map(|place| (place, "It is written here.")).into_iter().chain(labels).chain(uses).collect()
    }

    /// Converts a span of the document that holds `diagnostic` to a span of a file.
    fn place_of(&self, span: Span, diagnostic: &Diagnostic) -> Option<FileSpan> {
        if span.is_in_another_file() {
            return Some(self.locate(span)?.0);
        }
        let part = self.part_at(diagnostic.span.start)?;
        // The outermost view needs no reading of the document.
        let span = match diagnostic.view {
            0 => span.shifted(part.span.start),
            inner => self.view(&self.temporary_part(part), inner).span_in_file(span),
        };
        Some(FileSpan { file: self.context().file.clone(), span })
    }

    /// Returns the diagnostic for a file whose text cannot be read at all, unless its rule is off.
    pub fn unreadable(&self, reason: &str) -> Option<Diagnostic> {
        let finding =
            unreadable_file::RULE.finding(Span::at(0), format!("The file was not checked: {reason}."));
        let mut diagnostic = Diagnostic::new(Span::at(0), finding, 0);
        let is_on = self.configure(&mut diagnostic);
        self.deselect_old(std::slice::from_mut(&mut diagnostic));
        is_on.then_some(diagnostic)
    }

    /// Applies the configured severity and the run's choice of rules. Returns false if the rule is off.
    pub(in crate::ide) fn configure(&self, diagnostic: &mut Diagnostic) -> bool {
        let chosen = self.context().configured_severity(diagnostic.finding.rule.id);
        diagnostic.severity = if diagnostic.is_repeated {
            Severity::Hint
        } else {
            chosen.flatten().unwrap_or(diagnostic.severity)
        };
        diagnostic.is_selected = self.context().selection.has_rule(diagnostic.finding.rule.id);
        chosen != Some(None)
    }
}
