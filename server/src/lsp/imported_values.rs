//! A constant gets its fixes and its suggestions from a resource that uses it in another file.

use super::server::Server;
use crate::ide::{Action, ActionKind, CompletionList, Diagnostic, File, SyntaxErrors, Trigger};
use crate::source::FileSpan;
use crate::text::{Span, line_end, line_start};

impl Server {
    pub(super) fn completions_from_a_user(
        &self,
        file: &File,
        offset: usize,
        trigger: Trigger,
    ) -> Option<CompletionList> {
        let before_cursor = Span::new(line_start(file.text(), offset), offset);
        let user = self.project.latest.user_of_value(&file.context().file, before_cursor)?;
        file.completions_for_user(&self.project.engine.open_file(user)?, offset, trigger)
    }

    /// Returns the fixes of the mistakes that other files find on the lines of `span`. Each is proven at its first use.
    pub(super) fn fixes_from_other_files(
        &self,
        file: &File,
        span: Span,
        shown: &[Diagnostic],
    ) -> Vec<Action> {
        let lines = Span::new(line_start(file.text(), span.start), line_end(file.text(), span.end));
        let on_lines: Vec<_> = shown.iter().filter(|diagnostic| lines.overlaps(diagnostic.span)).collect();
        let (own, mut actions) = (&file.context().file, Vec::new());
        for first in self.project.latest.first_uses_of_values_in(own) {
            let written = &first.where_written;
            let is_it =
                |one: &&&Diagnostic| one.span == written.span && one.finding.rule.id == written.rule.id;
            let Some(diagnostic) = on_lines.iter().find(is_it).filter(|one| one.finding.fixes.is_empty())
            else {
                continue;
            };
            let Some(user) = self.project.engine.open_file(&first.used_at.file) else { continue };
            let mut at_use = user.diagnostics(SyntaxErrors::Leave);
            let place = Some(FileSpan { file: own.clone(), span: written.span });
            at_use.retain(|one| one.finding.rule.id == written.rule.id && user.imported_place(one) == place);
            for (fix, edit) in user.fixes_in_other_files(&at_use).into_iter().next().unwrap_or_default() {
                let kind =
                    ActionKind::Fix { diagnostic: Diagnostic::clone(diagnostic), is_preferred: fix.is_safe };
                actions.push(Action { title: fix.title.clone(), kind, edits: vec![edit] });
            }
        }
        actions
    }
}
