use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::ProjectView;
use super::diagnostics::checked::Checked;
use super::diagnostics::committed::Committed;
use super::diagnostics::current_edit::CurrentEdit;
use super::secrets::pieces::SecretPieces;
use crate::analysis::{Context, Document, IGNORE_PREFIX, Note, Reader, View};
use crate::limits;
use crate::source::{FileId, Sources};
use crate::text::{ColumnUnit, LineIndex, Position, Span};
use crate::tools::TOOLBOX;

/// One version of a file. Documents are parsed and checked on first use, and shared with later versions.
pub struct File {
    text: Arc<str>,
    context: Rc<Context>,
    /// These are the files as git has them, if this file is compared with them.
    pub(super) base: Option<Sources>,
    pub(super) reader: Rc<dyn Reader>,
    pub(super) parts: Vec<FilePart>,
    /// The limit that the file has passed, if any. Such a file has no parts.
    pub(super) limit_passed: Option<String>,
    /// This is `None` until the engine has related the file to its project.
    pub(super) project: Option<Rc<ProjectView>>,
    lines: OnceCell<LineIndex>,
    pub(super) secrets: OnceCell<Vec<Span>>,
    pub(super) hidden: OnceCell<Vec<Span>>,
    pub(super) secret_pieces: OnceCell<SecretPieces>,
    committed: Rc<OnceCell<Committed>>,
    /// Caches the other files that this file's findings and fixes lead to.
    pub(super) other_files: Rc<RefCell<HashMap<FileId, Rc<File>>>>,
    /// The last reading of a file that is one document, which makes the next reading quicker.
    earlier: RefCell<Option<Rc<OnceCell<Document>>>>,
}

#[derive(Clone)]
pub(super) struct FilePart {
    pub span: Span,
    document: Rc<OnceCell<Document>>,
    checked: Rc<OnceCell<Checked>>,
}

impl FilePart {
    fn reuse(&mut self, same: &Self) {
        (self.document, self.checked) = (same.document.clone(), same.checked.clone());
    }
}

impl File {
    pub fn new(text: impl Into<Arc<str>>, context: impl Into<Rc<Context>>, base: Option<Sources>) -> Self {
        let (text, context) = (text.into(), context.into());
        let reader = TOOLBOX.reader(&context, &text);
        Self::with_reader(text, context, base, reader)
    }

    fn with_reader(
        text: Arc<str>,
        context: Rc<Context>,
        base: Option<Sources>,
        reader: Rc<dyn Reader>,
    ) -> Self {
        let (spans, limit_passed) = match split(&*reader, &text) {
            Ok(spans) => (spans, None),
            Err(limit) => (Vec::new(), Some(limit)),
        };
        let parts =
            spans.into_iter().map(|span| FilePart { span, document: Rc::default(), checked: Rc::default() });
        Self {
            parts: parts.collect(),
            limit_passed,
            text,
            context,
            base,
            reader,
            project: None,
            lines: OnceCell::new(),
            secrets: OnceCell::new(),
            hidden: OnceCell::new(),
            secret_pieces: OnceCell::new(),
            committed: Rc::default(),
            other_files: Rc::default(),
            earlier: RefCell::default(),
        }
    }

    /// Returns the next version, which keeps the work done on every document that did not change.
    pub fn with_text(&self, text: impl Into<Arc<str>>) -> Self {
        let text = text.into();
        if !self.reader.suits(&text) {
            let next = Self::new(text, self.context.clone(), self.base.clone());
            return Self { project: self.project.clone(), ..next };
        }
        let (context, base) = (self.context.clone(), self.base.clone());
        let mut next = Self {
            committed: self.committed.clone(),
            other_files: self.other_files.clone(),
            project: self.project.clone(),
            ..Self::with_reader(text, context, base, self.reader.clone())
        };
        if let ([only], [_]) = (&self.parts[..], &next.parts[..]) {
            next.earlier = only
                .document
                .get()
                .map(|_| only.document.clone())
                .or_else(|| self.earlier.borrow().clone())
                .into();
        }
        next.reuse_unchanged_parts(self);
        next
    }

    /// Takes over the work on the documents before and after the edit.
    fn reuse_unchanged_parts(&mut self, old_file: &Self) {
        let is_same = |(new, old): &(&FilePart, &FilePart)| self.text[new.span] == old_file.text[old.span];
        let leading = self.parts.iter().zip(&old_file.parts).take_while(is_same).count();
        let (new_rest, old_rest) = (&self.parts[leading..], &old_file.parts[leading..]);
        let trailing = new_rest.iter().rev().zip(old_rest.iter().rev()).take_while(is_same).count();
        for (new, old) in self.parts.iter_mut().zip(&old_file.parts).take(leading) {
            new.reuse(old);
        }
        for (new, old) in self.parts.iter_mut().rev().zip(old_file.parts.iter().rev()).take(trailing) {
            new.reuse(old);
        }
    }

    pub fn shared_text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: usize, unit: ColumnUnit) -> Position {
        self.lines.get_or_init(|| LineIndex::new(&self.text)).position(&self.text, offset, unit)
    }

    pub fn offset(&self, position: Position, unit: ColumnUnit) -> usize {
        self.lines.get_or_init(|| LineIndex::new(&self.text)).offset(&self.text, position, unit)
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Returns a copy of `part` for one use. In a large file of many documents, the document that is read through the
    /// copy is dropped with it, to save memory.
    pub(super) fn temporary_part(&self, part: &FilePart) -> FilePart {
        let is_kept = self.text.len() <= limits::WHOLE_DOCUMENT_BYTES
            || self.parts.len() == 1
            || part.document.get().is_some();
        if is_kept { part.clone() } else { FilePart { document: Rc::default(), ..part.clone() } }
    }

    pub(super) fn document<'a>(&self, part: &'a FilePart) -> &'a Document {
        let source = &self.text[part.span];
        part.document.get_or_init(|| {
            let updated =
                self.earlier.take().and_then(|earlier| Some(earlier.get()?.reading.next_version(source)));
            updated.unwrap_or_else(|| self.reader.read(source))
        })
    }

    pub(super) fn checked<'a>(&self, part: &'a FilePart) -> &'a Checked {
        part.checked.get_or_init(|| {
            let source = &self.text[part.span];
            if self.reader.may_hold_items(source) || source.contains(IGNORE_PREFIX) {
                self.check(self.document(&self.temporary_part(part)))
            } else {
                Checked::default()
            }
        })
    }

    pub(super) fn check(&self, document: &Document) -> Checked {
        let context = self.context();
        let changes = self.project.as_ref().map(|view| &view.changes).filter(|changes| !changes.is_empty());
        // A closed file that is as git has it gets no base, though a value that it imports may have changed.
        let base = self.base.clone().or_else(|| changes.and_then(|_| context.base()));
        let committed = base.map(|base| self.committed.get_or_init(|| Committed::new(base, context)));
        let edit = committed.map(|committed| CurrentEdit { committed, changes });
        Checked::new(document, &*self.reader, context, edit.as_ref())
    }

    /// Makes each document be checked again.
    pub(super) fn forget_checks(&mut self) {
        for part in &mut self.parts {
            part.checked = Rc::default();
        }
    }

    pub(super) fn is_in_base(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base.is_file(self.context.file.path()))
    }

    pub(super) fn views<'a>(&self, part: &'a FilePart) -> Vec<View<'a>> {
        View::all(self.document(part), part.span.start)
    }

    pub(super) fn view<'a>(&self, part: &'a FilePart, index: usize) -> View<'a> {
        View::nth(self.document(part), part.span.start, index)
    }

    /// Returns the tools' notes on a part, with spans in the file.
    pub(super) fn notes(&self, part: &FilePart) -> Vec<Note> {
        if !self.reader.may_hold_items(&self.text[part.span]) {
            return Vec::new();
        }
        let notes = TOOLBOX.tools.iter().flat_map(|tool| tool.notes(self.document(part), self.context()));
        notes.map(|note| Note { span: note.span.shifted(part.span.start), ..note }).collect()
    }

    pub(super) fn part_at(&self, offset: usize) -> Option<&FilePart> {
        let index = self.parts.partition_point(|part| part.span.end < offset);
        self.parts.get(index).filter(|part| part.span.touches(offset))
    }

    /// Returns the documents that hold `offset`, innermost first, each with the offset converted to that document.
    pub(super) fn views_at(&self, offset: usize) -> impl Iterator<Item = (View<'_>, usize)> {
        let views = self
            .part_at(offset)
            .filter(|part| self.reader.may_hold_items(&self.text[part.span]))
            .map(|part| self.views(part))
            .unwrap_or_default();
        views.into_iter().rev().filter_map(move |view| view.offset_of(offset).map(|inner| (view, inner)))
    }
}

fn split(reader: &dyn Reader, text: &str) -> Result<Vec<Span>, String> {
    if text.len() > limits::FILE_BYTES {
        return Err(limits::too_large());
    }
    Some(reader.split(text))
        .filter(|spans| spans.len() <= limits::DOCUMENTS)
        .ok_or_else(|| format!("it has more than {} documents", limits::DOCUMENTS))
}

#[cfg(test)]
mod tests {
    use crate::ide::SyntaxErrors;
    use crate::testing::Fixture;

    #[test]
    fn an_edit_reads_only_the_document_it_touches() {
        let document = "annotations:\n  pulumi.com/patchForce: 'true'\n";
        let before = Fixture::named("a.yaml", &[document, document, document].join("---\n")).file();
        before.diagnostics(SyntaxErrors::Report);
        let after = before.with_text([document, "annotations: {}\n", document].join("---\n"));
        let is_read: Vec<_> = after.parts.iter().map(|part| part.checked.get().is_some()).collect();
        assert_eq!(is_read, [true, false, true]);
    }

    #[test]
    fn a_document_that_can_hold_no_item_is_not_parsed() {
        let file = Fixture::named("a.go", "package main\n// annotations\nvar KindAPIVersion = 1\n").file();
        file.diagnostics(SyntaxErrors::Report);
        assert!(file.parts[0].document.get().is_none());
    }
}
