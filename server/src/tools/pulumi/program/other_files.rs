//! Locates spans, spells edits and finds uses in the other files of a program's project.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::reader::ProgramReading;
use super::{ProgramReader, users};
use crate::analysis::{Document, OtherFiles, Reader, UserTest};
use crate::model::{Edit, Literal, Str};
use crate::source::{Dependency, FileEdit, FileId, FileSpan, Memo};
use crate::syntax::Syntax;
use crate::syntax::program::Program;
use crate::text::{Span, SpanFile, TextEdit, apply_edits};

impl OtherFiles for ProgramReading {
    fn locate(&self, span: Span) -> Option<(FileSpan, Arc<str>)> {
        let imported = self.reader.modules.file_of(span)?;
        let place = FileSpan { file: imported.file.clone(), span: span.in_file(SpanFile::Own) };
        Some((place, imported.module.source().clone()))
    }

    fn spell_each(&self, edits: &[&Edit]) -> Vec<Option<FileEdit>> {
        let mut files = HashMap::new();
        edits.iter().map(|edit| self.spell_elsewhere(edit, &mut files)).collect()
    }

    fn read_after(&self, edits: &[&FileEdit]) -> Option<Document> {
        let modules = &self.reader.modules;
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for FileEdit { file, edits } in edits {
            by_file.entry(file).or_default().extend(edits.iter().cloned());
        }
        let mut texts = Vec::new();
        for (file, edits) in by_file {
            texts.push((file.clone(), apply_edits(modules.import(file.path())?.module.source(), &edits)?));
        }
        let reader = ProgramReader { modules: Rc::new(modules.with_texts(&texts)), ..self.reader.clone() };
        Some(reader.read(&self.program.text.source))
    }

    fn own_uses(&self, name: &str) -> Option<&[Span]> {
        self.uses.get_or_init(|| self.program.bindings().uses(&self.program.text.source)).of(name)
    }

    fn all_other_users(&self, name: &str, test_id: &str, test: &UserTest) -> bool {
        users::all_other_users(&self.reader.modules, name, test_id, test)
    }
}

/// The spelling of each change to a string of one file, by the place and the new text. All importers share it.
#[derive(Default)]
struct SpelledChanges(Memo<(Span, String), Option<TextEdit>>);

/// An imported file that is about to be edited. It is parsed only if no other importer has spelled the same edit.
struct ImportedFile {
    spelled: Arc<SpelledChanges>,
    program: OnceCell<Program>,
}

impl ProgramReading {
    /// Spells an edit of a string in an imported file. `files` caches the results of [`Self::file_to_edit`].
    fn spell_elsewhere(
        &self,
        edit: &Edit,
        files: &mut HashMap<FileId, Option<ImportedFile>>,
    ) -> Option<FileEdit> {
        let (old, new) = match edit {
            Edit::Set { node, value: Literal::Str(new) } => (node.as_str()?, new),
            Edit::Rename { entry, key } => (&entry.key, key),
            _ => return None,
        };
        let change = TextEdit::between(old, new);
        if self.program.fix_limits.pinned.contains(&old.span)
            || !old.offsets.is_one_piece(change.span, old.span)
        {
            return None;
        }
        let (FileSpan { file, span }, text) = self.locate(old.offsets.to_source(change.span))?;
        let edited = files.entry(file.clone()).or_insert_with(|| self.file_to_edit(&file, &text)).as_ref()?;
        let modules = &self.reader.modules;
        let spliced = modules.sources.remember(&edited.spelled.0, &(span, change.text.clone()), |_| {
            let program = edited.program.get_or_init(|| modules.reader.parse(file.path(), &text));
            let written = Str::verbatim(&text[span], span.start, span);
            let spliced = program.splice(&written, &TextEdit::replace(Span::of(&written), change.text))?;
            program.still_compiles_after(std::slice::from_ref(&spliced)).then_some(spliced)
        });
        Some(FileEdit { file, edits: vec![spliced?] })
    }

    /// Returns `None` if the file has changed since it was imported with `text`.
    fn file_to_edit(&self, file: &FileId, text: &str) -> Option<ImportedFile> {
        let sources = &self.reader.modules.sources;
        let spelled = sources.derived(file.path(), |sources| {
            sources.depend_on(Dependency::Path(file.path().to_owned()));
            SpelledChanges::default()
        });
        let is_current = sources.look_at(file.path(), |now| now == text).ok()?;
        is_current.then(|| ImportedFile { spelled, program: OnceCell::new() })
    }
}
