//! This module keeps the new texts of the files that other files' fixes have changed. Nothing here is written yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::ide::{MadeFix, MigrationBatch};
use crate::source::{FileEdit, FileId, Sources};
use crate::text::{TextEdit, apply_edits};

#[derive(Default)]
pub struct Edited {
    files: HashMap<FileId, EditedFile>,
    /// This list has the folder of each batch of migrations, in the order in which the batches were made.
    migrations: Vec<PathBuf>,
}

pub struct EditedFile {
    pub text: Arc<str>,
    pub made: Vec<MadeFix>,
    /// The file may be written only together with the other migrated files of its folder.
    pub is_migrated: bool,
}

impl Edited {
    pub fn get(&self, file: &FileId) -> Option<&EditedFile> {
        self.files.get(file)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn is_migrated(&self, file: &FileId) -> bool {
        self.get(file).is_some_and(|edited| edited.is_migrated)
    }

    /// Returns how many batches of migrations were made before the last one in `folder`.
    pub fn turn_of(&self, folder: &Path) -> Option<usize> {
        self.migrations.iter().rposition(|migrated| migrated == folder)
    }

    /// Returns the files as they would be with these texts.
    pub fn over(&self, sources: &Sources) -> Sources {
        if self.is_empty() {
            return sources.clone();
        }
        sources
            .with_texts(self.files.iter().map(|(file, edited)| (file.path().to_owned(), edited.text.clone())))
    }

    /// Makes all the edits of a batch of migrations, or none of them.
    pub fn migrate(
        &mut self,
        MigrationBatch { edits, made }: MigrationBatch,
        sources: &Sources,
    ) -> Option<()> {
        let texts = edits.iter().map(|edit| text_after(&edit.file, &edit.edits, sources));
        for (edit, text) in edits.iter().zip(texts.collect::<Option<Vec<_>>>()?) {
            self.set_text(&edit.file, text).is_migrated = true;
        }
        for (file, fix) in made {
            self.files.get_mut(&file)?.made.push(fix);
        }
        self.migrations.push(edits.first()?.file.folder().to_owned());
        Some(())
    }

    /// Makes fixes that each edit one file. If the edits of two fixes touch, the first fix is made, and the second
    /// waits for the next round.
    pub fn apply(&mut self, fixes: Vec<(FileEdit, MadeFix)>, sources: &Sources) {
        let mut by_file = HashMap::<FileId, (Vec<TextEdit>, Vec<MadeFix>)>::new();
        for (FileEdit { file, edits }, fix) in fixes {
            let (taken, made) = by_file.entry(file).or_default();
            let touches = |old: &TextEdit| {
                edits.iter().any(|new| old.span.start <= new.span.end && new.span.start <= old.span.end)
            };
            if !taken.iter().any(touches) {
                taken.extend(edits);
                made.push(fix);
            }
        }
        for (file, (edits, made)) in by_file {
            if let Some(text) = text_after(&file, &edits, sources) {
                self.set_text(&file, text).made.extend(made);
            }
        }
    }

    fn set_text(&mut self, file: &FileId, text: Arc<str>) -> &mut EditedFile {
        let new = EditedFile { text: text.clone(), made: Vec::new(), is_migrated: false };
        self.files.entry(file.clone()).and_modify(|edited| edited.text = text).or_insert(new)
    }
}

fn text_after(file: &FileId, edits: &[TextEdit], sources: &Sources) -> Option<Arc<str>> {
    Some(apply_edits(&sources.read(file.path()).ok()?, edits)?.into())
}
