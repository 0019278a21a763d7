//! The texts that fixes have given to files other than their own. Nothing here is written yet.

use std::collections::HashMap;
use std::sync::Arc;

use crate::ide::MadeFix;
use crate::source::{FileEdit, FileId, Sources};
use crate::text::{TextEdit, apply_edits};

#[derive(Default)]
pub struct Edited(HashMap<FileId, EditedFile>);

pub struct EditedFile {
    pub text: Arc<str>,
    pub made: Vec<MadeFix>,
    /// The file may be written only together with the other migrated files of its folder.
    pub is_migrated: bool,
}

impl Edited {
    pub fn get(&self, file: &FileId) -> Option<&EditedFile> {
        self.0.get(file)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_migrated(&self, file: &FileId) -> bool {
        self.get(file).is_some_and(|edited| edited.is_migrated)
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Returns the files as they would be with these texts.
    pub fn over(&self, sources: &Sources) -> Sources {
        if self.is_empty() {
            return sources.clone();
        }
        sources.with_texts(self.0.iter().map(|(file, edited)| (file.path().to_owned(), edited.text.clone())))
    }

    /// Makes all the edits of one migration, or none. The fix is counted for the first file.
    pub fn migrate(&mut self, edits: &[FileEdit], fix: MadeFix, sources: &Sources) -> Option<()> {
        let texts = edits.iter().map(|edit| text_after(&edit.file, &edit.edits, sources));
        for (edit, text) in edits.iter().zip(texts.collect::<Option<Vec<_>>>()?) {
            self.set_text(&edit.file, text).is_migrated = true;
        }
        self.0.get_mut(&edits.first()?.file)?.made.push(fix);
        Some(())
    }

    /// Makes fixes that each edit one file. Of those that touch, the first is made, and the others wait for the next
    /// round.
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
        self.0.entry(file.clone()).and_modify(|edited| edited.text = text).or_insert(new)
    }
}

fn text_after(file: &FileId, edits: &[TextEdit], sources: &Sources) -> Option<Arc<str>> {
    Some(apply_edits(&sources.read(file.path()).ok()?, edits)?.into())
}
