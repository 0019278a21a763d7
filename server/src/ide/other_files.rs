//! Findings on values that are written in another file, and fixes of values that have other uses.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::file::FilePart;
use super::ignore::Silencer;
use super::proof::{Change, changes_only_what_it_says};
use super::{Diagnostic, File};
use crate::analysis::{Context, Finding, Fix, Language, User};
use crate::source::{FileEdit, FileId, FileSpan, Memo, Sources};
use crate::text::{Span, has_word, line_end};

/// The first users that do not want a fix, by name, title and settings. One run of `check` asks each user once.
#[derive(Default)]
struct Unwilling(Memo<[String; 3], Vec<FileId>>);

/// A fix that is spelled in another file, and not proven yet.
struct Trial<'a> {
    index: usize,
    diagnostic: &'a Diagnostic,
    fix: &'a Fix,
    edit: FileEdit,
}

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

    /// The same, with the text that it has now.
    pub fn other_file(&self, file: &FileId) -> Option<Rc<File>> {
        self.neighbour(file, self.context().sources.read(file.path()).ok()?)
    }

    /// The other file in which a diagnostic's value is written, and the diagnostic as it would stand there.
    fn where_written(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        let (FileSpan { file, span }, text) =
            self.locate(diagnostic.written().filter(|span| span.is_in_another_file())?)?;
        let finding =
            Finding { span, fixes: Vec::new(), related: None, ..Finding::clone(&diagnostic.finding) };
        let (file, mut there) = (self.neighbour(&file, text)?, Diagnostic::new(span, finding, 0));
        file.configure(&mut there);
        Some((file, there))
    }

    /// The same, for a mistake in the value itself, which belongs there if that file is being checked.
    pub fn home_of(&self, diagnostic: &Diagnostic) -> Option<(Rc<File>, Diagnostic)> {
        diagnostic.finding.rule.is_about_value.then(|| self.where_written(diagnostic))?
    }

    /// Whether that file reports it by itself, ignores it, or has its rule turned off.
    pub(super) fn is_settled_where_written(&self, diagnostic: &Diagnostic) -> bool {
        let Some((file, there)) = self.where_written(diagnostic) else { return false };
        file.parts.iter().any(|part| file.checked(part).count(there.span, there.finding.rule) > 0)
            || Silencer::new(&file).silences(&there)
            || (there.finding.rule.is_about_value
                && file.context().configured_severity(there.finding.rule.id) == Some(None))
    }

    /// Whether the line holds a string that other files may use, and so may alone find a mistake in.
    pub(super) fn may_serve_other_files(&self, part: &FilePart, line: usize) -> bool {
        let document = self.document(part);
        let line = Span::new(line, line_end(self.text(), line).min(part.span.end)).within(part.span);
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
        let name = &*definition.name;
        let (Some(fix), Some(files), false) = (fix, document.reading.other_files(), name.is_empty()) else {
            return Some(false);
        };
        let ask = || files.own_uses(name).is_some_and(|places| self.want(places, &fix.title));
        let wants = *self
            .checked(part)
            .wanted
            .borrow_mut()
            .entry([name.to_owned(), fix.title.clone()])
            .or_insert_with(ask);
        Some(wants && self.other_users_want(&files.users(name), name, &fix.title))
    }

    fn other_users_want(&self, users: &Arc<[User]>, name: &str, title: &str) -> bool {
        let Context { file: own, sources, proposals, versions, .. } = self.context();
        let is_idle = |user: &User| user.places.as_ref().is_some_and(Vec::is_empty);
        if users.iter().all(|user| user.file == *own || is_idle(user)) {
            return true;
        }
        // A user's findings rest on this file's text, which may have changed.
        self.neighbours.borrow_mut().retain(|_, file| !file.context().sources.is_stale());
        let wants = |user: &User| {
            let file = || self.neighbour(&user.file, sources.unwatched().read(user.file.path()).ok()?);
            is_idle(user)
                || user
                    .places
                    .as_ref()
                    .is_some_and(|places| file().is_some_and(|file| file.want(places, title)))
        };
        // One of two is another file, whichever file asks.
        let find = |_: &Sources| {
            users.iter().filter(|user| !wants(user)).take(2).map(|user| user.file.clone()).collect()
        };
        let unwilling: Vec<_> = if sources.is_watching() {
            find(sources)
        } else {
            let known = sources.derived(users[0].file.path(), |_| Unwilling::default());
            // A run makes one list of users for each name in a project, so its address tells projects apart.
            let settings = format!("{proposals:?} {versions:?} {:p}", Arc::as_ptr(users));
            sources.remember(&known.0, &[name.to_owned(), title.to_owned(), settings], find)
        };
        unwilling.iter().all(|file| file == own)
    }

    fn want(&self, places: &[Span], title: &str) -> bool {
        places
            .iter()
            .all(|&place| self.parts.iter().any(|part| self.checked(part).offers_through(place, title)))
    }

    /// The edit that each fix makes in another file, if it is proven and every use wants it.
    pub(super) fn prove_in_other_files(&self, fixes: &[(&Diagnostic, &Fix)]) -> Vec<Option<FileEdit>> {
        let mut proven = vec![None; fixes.len()];
        let mut wanted = Vec::new();
        for (index, &(diagnostic, fix)) in fixes.iter().enumerate() {
            if let ([edit], Some(written)) = (&fix.edits[..], diagnostic.written())
                && written.is_in_another_file()
                && self.every_use_wants(&self.parts[0], written, diagnostic.span, Some(fix)) == Some(true)
            {
                wanted.push((index, edit, written));
            }
        }
        let files = wanted.first().and_then(|_| self.document(&self.parts[0]).reading.other_files());
        let edits: Vec<_> = wanted.iter().map(|(_, edit, _)| *edit).collect();
        let spelled = files.map(|files| files.spell_each(&edits)).unwrap_or_default();
        // Fixes of one value, or at one use, are proven in different rounds.
        let (mut rounds, mut next_round) = (Vec::<Vec<_>>::new(), HashMap::new());
        for (&(index, _, written), edit) in wanted.iter().zip(spelled) {
            let (Some(edit), (diagnostic, fix)) = (edit, fixes[index]) else { continue };
            let places = [written, diagnostic.span];
            let round = places.iter().filter_map(|place| next_round.get(place).copied()).max().unwrap_or(0);
            next_round.extend(places.map(|place| (place, round + 1)));
            rounds.resize_with(rounds.len().max(round + 1), Vec::new);
            rounds[round].push(Trial { index, diagnostic, fix, edit });
        }
        let mut pending: Vec<_> = rounds.iter().map(Vec::as_slice).collect();
        while let Some(trials) = pending.pop() {
            if self.all_hold(trials) {
                for trial in trials {
                    proven[trial.index] = Some(trial.edit.clone());
                }
            } else if trials.len() > 1 {
                pending.extend(trials.chunks(trials.len().div_ceil(2)));
            }
        }
        proven
    }

    fn all_hold(&self, trials: &[Trial]) -> bool {
        let part = &self.parts[0];
        let (before, edits) = (self.document(part), Vec::from_iter(trials.iter().map(|trial| &trial.edit)));
        let Some(after) = before.reading.other_files().and_then(|files| files.read_after(&edits)) else {
            return false;
        };
        let changes: Vec<_> = trials
            .iter()
            .map(|trial| Change { edits: &trial.fix.edits, view: 0, spelled: Vec::new(), clears: None })
            .collect();
        if !changes_only_what_it_says(before, &after, &Vec::from_iter(&changes)) {
            return false;
        }
        let (old, new) = (self.checked(part), self.check(&after));
        trials.iter().all(|Trial { diagnostic: one, .. }| {
            new.count(one.span, one.finding.rule) < old.count(one.span, one.finding.rule)
        })
    }
}
