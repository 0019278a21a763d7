//! These methods start the engine's runs, and keep the editor in step with what they find.

use std::sync::Arc;

use lsp_types::Uri;

use super::project_run::{FileCounts, ProjectRun, RunEvent};
use super::server::{CurrentRun, Server};
use super::transport::Event;
use crate::engine::{Input, Project};
use crate::ide::{File, SyntaxErrors};

impl Server {
    /// Starts a run if a file or the set of open documents has changed, unless the user is typing. A run that is under
    /// way goes on, since the answers that it asks for would otherwise restart it many times.
    pub(super) fn check_project_if_due(&mut self) {
        let run = self.project.current_run.as_ref();
        if run.is_some_and(|run| !run.has_ended || !run.read.is_stale()) || self.typing.uri().is_some() {
            return;
        }
        self.project.runs_started += 1;
        let (number, events) = (self.project.runs_started, self.project.events.clone());
        let input = |file: &File| Input::of_file(file.context().file.clone(), file.context().language);
        let run = ProjectRun {
            open_files: self.checked_documents().map(input).collect(),
            folders: if self.settings.are_complete { self.settings.checked_folders() } else { Vec::new() },
            relates_open_files_first: !self.project.has_workspace,
            known: self.project.known.clone(),
            unit: self.capabilities.unit,
            tell: Box::new(move |event| drop(events.send(Event::Run(number, event)))),
        };
        let (checks_workspace, counts) = (!run.folders.is_empty(), Arc::<FileCounts>::default());
        if checks_workspace && self.capabilities.shows_progress {
            self.check_progress.begin();
        }
        let work = move |engine: &_, control: &_| drop(run.run(engine, control));
        let read = self.project.background.start(&self.project.engine, counts.control(), work);
        self.project.current_run =
            Some(CurrentRun { number, read, checks_workspace, counts, has_ended: false });
    }

    pub(super) fn handle_run_event(&mut self, number: u64, event: RunEvent) {
        let Some(run) = self.project.current_run.as_mut().filter(|run| run.number == number) else { return };
        // The places of a run that has read an older text could be wrong in an open document.
        let (is_fresh, checks_workspace) = (!run.read.is_stale(), run.checks_workspace);
        match event {
            RunEvent::Found(findings) if !self.project.has_settled => {
                self.closed_files.add_early(findings, &self.client)
            }
            RunEvent::Related(project) if is_fresh => self.show_project(project),
            RunEvent::Checked(project, findings) => {
                self.closed_files.replace_all(findings, &self.client);
                if is_fresh {
                    self.project.has_workspace = checks_workspace;
                    self.show_project(project);
                    tracing::debug!(
                        "checked the project around {} documents",
                        self.checked_documents().count()
                    );
                }
            }
            RunEvent::Ended => run.has_ended = true,
            RunEvent::Found(_) | RunEvent::Related(_) => {}
        }
    }

    /// Shows how far the check of the workspace has come. It is complete once a run has had every answer that it needs.
    pub(super) fn update_check_progress(&mut self) {
        let has_answers = self.workspace.has_all_answers();
        match &self.project.current_run {
            Some(run) if run.has_ended && has_answers && !run.read.is_stale() => {
                self.project.has_settled |= self.settings.are_complete;
                self.check_progress.end(&self.client);
            }
            Some(run) => {
                let (done, total) = run.counts.done_and_total();
                self.check_progress.count_files(done, total, &self.client);
            }
            // A run that typing has stopped is not slow.
            None if !self.check_progress.is_shown() => self.check_progress.end(&self.client),
            None => {}
        }
        let is_first_check = !self.project.has_settled && !self.settings.checked_folders().is_empty();
        self.status.is_checking = is_first_check || self.check_progress.is_shown();
    }

    /// A document that opens takes over the mistakes that are written in it, and one that closes gives them back. In a
    /// workspace that is checked whole, they stand where they are written anyway.
    pub(super) fn open_documents_changed(&mut self) {
        self.project.cancel();
        if self.project.latest.relates_files() && !self.project.has_workspace {
            let open = self.checked_documents().map(|file| file.context().file.clone()).collect();
            self.show_project(self.project.latest.seen_from(open));
        }
    }

    fn checked_documents(&self) -> impl Iterator<Item = &File> {
        let saved = self.documents.iter().filter(|(uri, open)| !open.is_excluded && uri.scheme() == "file");
        saved.map(|(_, open)| &open.file)
    }

    /// Publishes again each document whose diagnostics `project` changes.
    fn show_project(&mut self, project: Project) {
        let before = std::mem::replace(&mut self.project.latest, project);
        let (now, mut changed) = (&self.project.latest, Vec::<Uri>::new());
        let may_move_mistakes = before.relates_files() || now.relates_files();
        for (uri, open) in
            self.documents.iter_mut().filter(|(_, open)| !open.is_excluded && !open.awaits_versions)
        {
            let id = open.file.context().file.clone();
            let is_changed = now.has_judged(&id) && open.file.set_project_view(now.view_of_open_file(&id));
            let count_in = |project: &Project| project.shown_in(&open.file, SyntaxErrors::Leave).len();
            if is_changed || (may_move_mistakes && count_in(&before) != count_in(now)) {
                changed.push(uri.clone());
            }
        }
        self.refresh(&changed);
        // Freeing a large project would delay the next keystroke.
        self.project.background.submit(|| drop(before));
    }
}
