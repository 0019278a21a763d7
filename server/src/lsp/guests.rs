//! A mistake in a value is shown where the value is written, if that file is open, and else at its use.

use std::collections::HashSet;

use lsp_types::Uri;

use super::server::Server;
use crate::ide::{Action, ActionKind, Diagnostic, File, SyntaxErrors};
use crate::source::FileId;
use crate::text::{Span, TextEdit, line_end, line_start};

/// A diagnostic that another document found in this one's text.
struct Guest<'a> {
    user: &'a File,
    at_use: Diagnostic,
    at_home: Diagnostic,
}

impl Server {
    fn open_uri(&self, file: &FileId) -> Option<&Uri> {
        self.documents
            .iter()
            .find(|(_, open)| open.file.context().file == *file && !open.is_excluded)
            .map(|(uri, _)| uri)
    }

    pub(super) fn is_shown_elsewhere(&self, user: &File, diagnostic: &Diagnostic) -> bool {
        user.home_of(diagnostic).is_some_and(|(home, _)| self.open_uri(&home.context().file).is_some())
    }

    /// Notes the files in which the mistakes of `uri` are written. Gives the open ones that this may change.
    pub(super) fn note_homes(&mut self, uri: &Uri) -> Vec<Uri> {
        let mut homes = HashSet::new();
        if let Some(open) = self.file(uri) {
            let diagnostics = open.file.diagnostics(SyntaxErrors::Leave);
            homes.extend(
                diagnostics.iter().filter_map(|one| Some(open.file.home_of(one)?.0.context().file.clone())),
            );
        }
        let before = self.homes.remove(uri).unwrap_or_default();
        let affected = homes.union(&before).filter_map(|file| self.open_uri(file)).cloned().collect();
        self.homes.extend((!homes.is_empty()).then(|| (uri.clone(), homes)));
        affected
    }

    /// The documents with a mistake that is written in `file`.
    pub(super) fn users_of(&self, file: &FileId) -> Vec<Uri> {
        self.homes.iter().filter(|(_, homes)| homes.contains(file)).map(|(uri, _)| uri.clone()).collect()
    }

    /// Users are checked again only after a pause, so until then their findings move with the edit, or go with it.
    fn guests(&self, home: &File) -> Vec<Guest<'_>> {
        let mut guests = Vec::new();
        for user in self.users_of(&home.context().file).iter().filter_map(|uri| Some(self.file(uri)?.file)) {
            for at_use in user.diagnostics(SyntaxErrors::Leave) {
                let Some((read, mut at_home)) =
                    user.home_of(&at_use).filter(|(read, _)| read.context().file == home.context().file)
                else {
                    continue;
                };
                if let Some(span) = TextEdit::between(read.text(), home.text()).moved(at_home.span) {
                    at_home.span = span;
                    guests.push(Guest { user, at_use, at_home });
                }
            }
        }
        guests.sort_by_key(|guest| (guest.at_home.span, guest.at_home.finding.rule.id));
        guests.dedup_by_key(|guest| (guest.at_home.span, guest.at_home.finding.rule.id));
        guests
    }

    pub(super) fn guest_diagnostics(&self, home: &File) -> Vec<Diagnostic> {
        self.guests(home).into_iter().map(|guest| guest.at_home).collect()
    }

    /// The fixes of the guests on the lines of `span`.
    pub(super) fn guest_fixes(&self, home: &File, span: Span) -> Vec<Action> {
        let lines = Span::new(line_start(home.text(), span.start), line_end(home.text(), span.end));
        let mut actions = Vec::new();
        for Guest { user, at_use, at_home } in
            self.guests(home).into_iter().filter(|guest| lines.overlaps(guest.at_home.span))
        {
            actions.extend(user.fixes_in_other_files(&[at_use]).concat().into_iter().map(|(fix, edit)| {
                Action {
                    title: fix.title.clone(),
                    kind: ActionKind::Fix { diagnostic: at_home.clone(), is_preferred: fix.is_safe },
                    edits: vec![edit],
                }
            }));
        }
        actions
    }
}
