//! A value with several uses may be fixed only if every use calls for the same fix.

use std::sync::Arc;

use super::File;
use super::file::FilePart;
use crate::analysis::{Context, Fix, User};
use crate::source::{FileId, Memo, Sources};
use crate::text::Span;

/// The first users that do not want a fix, by name, title and settings. One run of `check` asks each user once.
#[derive(Default)]
struct Unwilling(Memo<[String; 3], Vec<FileId>>);

impl File {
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
}
