//! Opens the other files that a file's findings and fixes lead to.

use std::rc::Rc;
use std::sync::Arc;

use super::File;
use crate::analysis::{Context, Language};
use crate::source::{FileId, FileSpan, Sources};
use crate::text::Span;

impl File {
    pub(super) fn locate(&self, span: Span) -> Option<(FileSpan, Arc<str>)> {
        self.document(self.parts.first()?).reading.other_files()?.locate(span)
    }

    /// Returns another file of the project with this text, to be checked with this file's settings.
    pub(super) fn other_file_with_text(&self, file: &FileId, text: Arc<str>) -> Option<Rc<File>> {
        let is_current =
            |known: &&Rc<File>| *known.shared_text() == text && !known.context().sources.is_stale();
        if let Some(known) = self.other_files.borrow().get(file).filter(is_current) {
            return Some(known.clone());
        }
        let context = context_of(file, self.context().sources.start_another(), self.context())?;
        let other = Rc::new(File::new(text, context, None));
        self.other_files.borrow_mut().insert(file.clone(), other.clone());
        Some(other)
    }

    /// Returns another file of the project with its current text, to be checked with this file's settings.
    pub fn other_file(&self, file: &FileId) -> Option<Rc<File>> {
        self.other_file_with_text(file, self.context().sources.read(file.path()).ok()?)
    }
}

/// Returns the context in which `file` is checked with the settings of `asker`.
pub(super) fn context_of(file: &FileId, sources: Sources, asker: &Context) -> Option<Context> {
    let language = Language::of_path(file.path())?;
    Some(Context { file: file.clone(), language, sources, skips_migrations: true, ..asker.clone() })
}
