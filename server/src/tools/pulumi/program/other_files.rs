//! Locates spans, spells edits and finds uses in the other files of a program's project.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::reader::ProgramReading;
use super::{ProgramReader, users};
use crate::analysis::{Document, OtherFiles, Reader, UserTest};
use crate::model::{Edit, Literal, Str};
use crate::source::{FileEdit, FileId, FileSpan};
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
        let mut parsed = HashMap::new();
        edits.iter().map(|edit| self.spell_elsewhere(edit, &mut parsed)).collect()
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

impl ProgramReading {
    /// Spells an edit of a string in an imported file. `parsed` caches those files, and has `None` for a file that has
    /// changed since it was imported.
    fn spell_elsewhere(
        &self,
        edit: &Edit,
        parsed: &mut HashMap<FileId, Option<Program>>,
    ) -> Option<FileEdit> {
        let (old, new) = match edit {
            Edit::Set { node, value: Literal::Str(new) } => (node.as_str()?, new),
            Edit::Rename { entry, key } => (&entry.key, key),
            _ => return None,
        };
        if self.program.reuse.pinned.contains(&old.span) {
            return None;
        }
        let change = TextEdit::between(old, new);
        old.offsets.is_one_piece(change.span, old.span).then_some(())?;
        let (FileSpan { file, span }, text) = self.locate(old.offsets.to_source(change.span))?;
        let modules = &self.reader.modules;
        let parse = || {
            let is_current = modules.sources.unwatched().read(file.path()).is_ok_and(|now| now == text);
            is_current.then(|| modules.reader.parse(file.path(), &text))
        };
        let (program, written) = (parsed.entry(file.clone()).or_insert_with(parse).as_ref()?, &text[span]);
        let spliced = program.splice(
            &Str::verbatim(written, span.start, span),
            &TextEdit::replace(Span::of(written), change.text),
        )?;
        let edits = Some(vec![spliced]).filter(|edits| program.still_compiles_after(edits))?;
        Some(FileEdit { file, edits })
    }
}
