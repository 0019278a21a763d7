//! These methods keep the open documents in step with what the engine finds in their projects.

use lsp_types::Uri;

use super::server::Server;
use crate::engine::{BackgroundEvent, Input, Project};
use crate::ide::{Action, ActionKind, Diagnostic, File, SyntaxErrors};
use crate::source::FileSpan;
use crate::text::{Span, line_end, line_start};

impl Server {
    /// Starts a run if a file or the set of open documents has changed, unless the user is typing.
    pub(super) fn check_project_if_due(&mut self) {
        let is_current = self.project.current_run.as_ref().is_some_and(|(_, read)| !read.is_stale());
        if is_current || self.typing.uri().is_some() {
            return;
        }
        let inputs = self
            .checked_documents()
            .map(|file| Input::of_file(file.context().file.clone(), file.context().language));
        let inputs = inputs.collect();
        self.project.current_run = Some(self.project.background.start(&self.project.engine, inputs));
    }

    pub(super) fn background_finished(&mut self, event: BackgroundEvent) {
        match event {
            BackgroundEvent::Polled(has_changes) => self.poll_finished(has_changes),
            BackgroundEvent::Finished(number, project) => {
                // The places of a run that has read an older text could be wrong.
                if self
                    .project
                    .current_run
                    .as_ref()
                    .is_some_and(|(current, read)| *current == number && !read.is_stale())
                {
                    self.show_project(&project);
                    tracing::debug!(
                        "checked the project around {} documents",
                        self.checked_documents().count()
                    );
                }
            }
        }
    }

    /// A document that opens takes over the mistakes that are written in it, and one that closes gives them back.
    pub(super) fn open_documents_changed(&mut self) {
        self.project.cancel();
        if self.project.latest.relates_files() {
            self.show_project(&self.project.latest.clone());
        }
    }

    fn checked_documents(&self) -> impl Iterator<Item = &File> {
        let saved = self.documents.iter().filter(|(uri, open)| !open.is_excluded && uri.scheme() == "file");
        saved.map(|(_, open)| &open.file)
    }

    /// Publishes again each document whose diagnostics `project` changes.
    fn show_project(&mut self, project: &Project) {
        let project =
            project.seen_from(self.checked_documents().map(|file| file.context().file.clone()).collect());
        let before = std::mem::replace(&mut self.project.latest, project);
        let (now, mut changed) = (&self.project.latest, Vec::<Uri>::new());
        let may_move_mistakes = before.relates_files() || now.relates_files();
        for (uri, open) in
            self.documents.iter_mut().filter(|(_, open)| !open.is_excluded && !open.awaits_versions)
        {
            let id = open.file.context().file.clone();
            let is_changed = now.has_judged(&id) && open.file.set_project_view(now.view_of(&id));
            let count_in = |project: &Project| project.shown_in(&open.file, SyntaxErrors::Leave).len();
            if is_changed || (may_move_mistakes && count_in(&before) != count_in(now)) {
                changed.push(uri.clone());
            }
        }
        self.refresh(&changed);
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
