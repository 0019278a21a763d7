//! Some findings stand in a file, though only the rest of its project reveals them.

use std::sync::Arc;

use crate::analysis::{Finding, Fix, Proviso};
use crate::ide::{Diagnostic, File, ProjectView};
use crate::text::TextEdit;
use crate::tools::TOOLBOX;

impl File {
    /// Returns whether the file's diagnostics may have changed.
    pub fn set_project_view(&mut self, view: ProjectView) -> bool {
        let is_first = self.project.is_none();
        let before = self.project.take().unwrap_or_default();
        if before.changes != view.changes {
            self.forget_checks();
        }
        let has_changed = before.findings != view.findings
            || before.changes != view.changes
            || (before.file_use != view.file_use && !self.provisos().is_empty())
            || (is_first && self.ignores_project_rule());
        self.project = Some(view.into());
        has_changed
    }

    /// Returns the provisos of the file's findings, whether or not they hold.
    pub fn provisos(&self) -> Vec<Proviso> {
        let diagnostics = self.parts.iter().flat_map(|part| &self.checked(part).diagnostics);
        diagnostics.filter_map(|diagnostic| diagnostic.finding.proviso).collect()
    }

    /// Returns whether an ignore comment names a rule that judges deployments.
    pub fn ignores_project_rule(&self) -> bool {
        let ignores = self.parts.iter().flat_map(|part| &self.checked(part).ignores);
        let mut rules = ignores.flat_map(|ignore| &ignore.rules).filter_map(|(id, _)| TOOLBOX.rule(id));
        rules.any(|rule| TOOLBOX.judges_deployments(rule))
    }

    /// Returns the project's findings, without those that the file's own rules make too. A finding moves with an edit
    /// that is newer than it, and goes if the edit touches it.
    pub(in crate::ide) fn project_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let mut edit_since: Option<(&Arc<str>, TextEdit)> = None;
        for found in self.project.iter().flat_map(|view| &view.findings) {
            edit_since.take_if(|(text, _)| !Arc::ptr_eq(text, &found.text));
            let (_, edit) =
                edit_since.get_or_insert_with(|| (&found.text, TextEdit::between(&found.text, self.text())));
            let Some(span) = edit.moved(found.span) else { continue };
            let Some(part) = self.part_at(span.start) else { continue };
            if self.checked(part).count(span.within(part.span), found.rule) == 0 {
                let finding =
                    found.rule.finding(span.within(part.span), &found.message).severity(found.severity);
                let fix = found.fix.as_ref().and_then(|fix| {
                    let object =
                        self.document(part).objects().find(|object| object.extent.covers(finding.span))?;
                    Some(Fix::new(&fix.title, [object.put_annotation(fix.key, &fix.value)?]))
                });
                let finding = Finding { related: found.related.clone(), ..finding }.fix(fix);
                diagnostics
                    .push(Diagnostic { is_repeated: found.is_repeated, ..Diagnostic::new(span, finding, 0) });
            }
        }
        diagnostics
    }
}
