//! Places, edits and uses in the other files of a program's project.

use std::rc::Rc;
use std::sync::Arc;

use super::ProgramReader;
use super::reader::ProgramReading;
use crate::analysis::{Document, OtherFiles, Reader};
use crate::model::{Definition, Edit, Literal, Str};
use crate::source::{FileEdit, FileId, FileSpan};
use crate::syntax::Syntax;
use crate::text::{Span, TextEdit, has_word};
use crate::tools::pulumi::project;

impl OtherFiles for ProgramReading {
    fn locate(&self, span: Span) -> Option<(FileSpan, Arc<str>)> {
        let imported = self.reader.modules.holding(span)?;
        let place = FileSpan { file: imported.file.clone(), span: span.within(Span::at(imported.start)) };
        Some((place, imported.module.source().clone()))
    }

    fn try_edit(&self, edit: &Edit) -> Option<(FileEdit, Document)> {
        let (old, new) = match edit {
            Edit::Set { node, value: Literal::Str(new) } => (node.as_str()?, new),
            Edit::Rename { entry, key } => (&entry.key, key),
            _ => return None,
        };
        let change = TextEdit::between(old, new);
        let (FileSpan { file, span }, text) = self.locate(old.offsets.to_source(change.span))?;
        let modules = &self.reader.modules;
        if self.program.reuse.pinned.contains(&old.span)
            || *modules.sources.unwatched().read(file.path()).ok()? != *text
        {
            return None;
        }
        let (program, written) = (modules.parse(file.path(), &text), &text[span]);
        let spliced = program.splice(
            &Str::verbatim(written, span.start, span),
            &TextEdit::replace(Span::of(written), change.text),
        )?;
        let reader = ProgramReader {
            modules: Rc::new(modules.with_text(&file, &spliced.applied_to(&text))),
            ..self.reader.clone()
        };
        let edits = Some(vec![spliced]).filter(|edits| program.still_compiles_after(edits))?;
        Some((FileEdit { file, edits }, reader.read(&self.program.text.source)))
    }

    fn users(&self, definition: &Definition) -> Option<Vec<(FileId, Vec<Span>)>> {
        let (modules, name) =
            (&self.reader.modules, Some(&*definition.name).filter(|name| !name.is_empty())?);
        let own = self.program.bindings().mentions(&self.program.text.source, name)?;
        let mut users = vec![(modules.own.clone(), own)];
        // A fix is proven anew each time, so no result rests on these files.
        let sources = modules.sources.unwatched();
        for path in
            project::program_files(&sources, &modules.own).iter().filter(|path| *path != modules.own.path())
        {
            let text = sources.read(path).unwrap_or_default();
            // A member that is read by its name in a string is no mention.
            if ["\"]", "']", "\")", "')"]
                .iter()
                .any(|end| text.contains(&format!("{}{name}{end}", &end[..1])))
            {
                return None;
            }
            if has_word(&text, name) {
                let module = modules.read(path).filter(|module| module.is_whole())?;
                users.push((FileId::new(path), module.names().mentions(module.source(), name)?));
            }
        }
        Some(users)
    }
}
