//! Findings on values that are written in another file, and fixes of values that have other uses.

use std::rc::Rc;
use std::sync::Arc;

use super::checked::Checked;
use super::file::FilePart;
use super::ignore::Silencer;
use super::proof::{Change, changes_only_what_it_says};
use super::{Diagnostic, File};
use crate::analysis::{Context, Finding, Fix, Language};
use crate::source::{FileEdit, FileId, FileSpan};
use crate::text::{Span, has_word, line_end};

impl File {
    pub(super) fn locate(&self, span: Span) -> Option<(FileSpan, Arc<str>)> {
        // Every version of a file gives the other files the same offsets.
        let file = self.reread().map_or(self, |reread| &reread.file);
        file.document(file.parts.first()?).reading.other_files()?.locate(span)
    }

    /// Another file of the project, with this one's settings.
    pub(super) fn neighbour(&self, file: &FileId, text: Arc<str>) -> Option<Rc<File>> {
        let known = self.neighbours.borrow().get(file).filter(|known| *known.shared_text() == text).cloned();
        if known.is_some() {
            return known;
        }
        let sources = self.context().sources.start_another();
        let context = Context {
            file: file.clone(),
            language: Language::of_path(file.path())?,
            sources,
            ..self.context().clone()
        };
        let neighbour = Rc::new(File::new(text, context, None));
        self.neighbours.borrow_mut().insert(file.clone(), neighbour.clone());
        Some(neighbour)
    }

    /// The other file in which a diagnostic's value is written, and the diagnostic as it would stand there.
    fn where_written(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        let (FileSpan { file, span }, text) =
            self.locate(diagnostic.written().filter(|span| span.is_in_another_file())?)?;
        let finding =
            Finding { span, fixes: Vec::new(), related: None, ..Finding::clone(&diagnostic.finding) };
        Some((
            self.neighbour(&file, text)?,
            Diagnostic { severity: diagnostic.severity, ..Diagnostic::new(span, finding, 0) },
        ))
    }

    /// The same, for a mistake in the value itself, which belongs there if that file is being checked.
    pub fn home_of(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        diagnostic.finding.rule.is_about_value.then(|| self.where_written(diagnostic))?
    }

    /// Whether that file reports it by itself, or ignores it.
    pub(super) fn is_settled_where_written(&self, diagnostic: &Diagnostic) -> bool {
        let Some((file, there)) = self.where_written(diagnostic) else { return false };
        file.parts.iter().any(|part| file.checked(part).reports(there.span, there.finding.rule))
            || Silencer::new(&file).silences(&there)
    }

    /// Whether the line holds a string that other files may use, and so may alone find a mistake in.
    pub(super) fn may_serve_other_files(&self, part: &FilePart, line: usize) -> bool {
        let document = self.document(part);
        let line = Span::new(line, line_end(self.text(), line)).within(part.span);
        let text = &document.source[line];
        let Some(quote) = text.find(['"', '\'', '`']).filter(|_| document.reading.other_files().is_some())
        else {
            return false;
        };
        has_word(text, "return")
            || document.reading.is_used_by_other_files(document, Span::at(line.start + quote))
    }

    /// Whether each use of the helper, field or constant that holds `changed` draws a finding with the same fix.
    /// `None` if it is in none of them.
    pub(super) fn every_use_wants(
        &self,
        part: &FilePart,
        changed: Span,
        user: Span,
        fix: Option<&Fix>,
    ) -> Option<bool> {
        let document = self.document(part);
        let definition = document.provenance.definition_of(changed, user)?;
        let users = fix.and_then(|_| document.reading.other_files()?.users(definition));
        let (Some(fix), Some(users)) = (fix, users) else { return Some(false) };
        let all_want = |(file, places): &(FileId, Vec<Span>)| {
            if places.is_empty() || *file == self.context().file {
                return self.want(places, &fix.title);
            }
            let text = self.context().sources.unwatched().read(file.path()).ok();
            text.and_then(|text| self.neighbour(file, text)).is_some_and(|user| user.want(places, &fix.title))
        };
        Some(users.iter().all(all_want))
    }

    fn want(&self, places: &[Span], title: &str) -> bool {
        places.iter().all(|place| {
            let mut diagnostics = self.parts.iter().flat_map(|part| &self.checked(part).diagnostics);
            diagnostics.any(|diagnostic| {
                diagnostic
                    .followed
                    .as_ref()
                    .is_some_and(|followed| followed.uses.iter().any(|used| used.covers(*place)))
                    && diagnostic.finding.fixes.iter().any(|fix| fix.title == title)
            })
        })
    }

    /// The edit that `fix` makes in another file, if it is proven and every use wants it.
    pub(super) fn fix_in_another_file(&self, diagnostic: &Diagnostic, fix: &Fix) -> Option<FileEdit> {
        let ([edit], written) =
            (&fix.edits[..], diagnostic.written().filter(|span| span.is_in_another_file())?)
        else {
            return None;
        };
        let part = self.parts.first()?;
        let before = self.document(part);
        let (spelled, after) = before.reading.other_files()?.try_edit(edit)?;
        let change = Change { edits: &fix.edits, view: 0, spelled: Vec::new(), clears: None };
        let count = |checked: &Checked| {
            checked
                .diagnostics
                .iter()
                .filter(|other| {
                    other.span == diagnostic.span && other.finding.rule.id == diagnostic.finding.rule.id
                })
                .count()
        };
        let is_proven = changes_only_what_it_says(before, &after, &[&change])
            && count(&self.check(&after)) < count(self.checked(part));
        (is_proven && self.every_use_wants(part, written, diagnostic.span, Some(fix))?).then_some(spelled)
    }
}
