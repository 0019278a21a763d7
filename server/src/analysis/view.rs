use super::{Document, Embedded};
use crate::model::{Edit, Str};
use crate::text::{Span, TextEdit};

/// Holds a document, and maps offsets between that document and its file.
#[derive(Clone)]
pub struct View<'a> {
    pub document: &'a Document,
    /// This is the view's position in [`View::all`].
    pub index: usize,
    start: usize,
    /// These documents enclose this document, outermost first. Each comes with the string that holds the next.
    hosts: Vec<(&'a Document, &'a Embedded)>,
}

impl<'a> View<'a> {
    /// Lists `document`, which starts at `start` in its file, and then every document inside it.
    pub fn all(document: &'a Document, start: usize) -> Vec<Self> {
        let mut views = vec![Self { document, index: 0, start, hosts: Vec::new() }];
        let mut next = 0;
        while let Some(outer) = views.get(next).cloned() {
            for (_, inner) in outer.inner_views() {
                views.push(Self { index: views.len(), ..inner });
            }
            next += 1;
        }
        views
    }

    /// Returns the view at `index` in [`Self::all`].
    pub fn nth(document: &'a Document, start: usize, index: usize) -> Self {
        let Some(inner) = index.checked_sub(1) else {
            return Self { document, index, start, hosts: Vec::new() };
        };
        match document.embedded.get(inner) {
            Some(inner) => Self { document: &inner.document, index, start, hosts: vec![(document, inner)] },
            None => Self::all(document, start).swap_remove(index),
        }
    }

    /// Returns the view of the document whose string holds this document. Its `index` is always 0.
    pub fn outer(&self) -> Option<Self> {
        let (&(document, _), hosts) = self.hosts.split_last()?;
        Some(Self { document, index: 0, start: self.start, hosts: hosts.to_vec() })
    }

    /// Returns the documents in this document's strings, each with its string. They have no `index` of their own.
    pub fn inner_views(&self) -> impl Iterator<Item = (&'a Str, Self)> {
        self.document.embedded.iter().map(|inner| {
            let hosts = [&self.hosts[..], &[(self.document, inner)]].concat();
            (&inner.host, Self { document: &inner.document, index: self.index, start: self.start, hosts })
        })
    }

    pub fn span_in_file(&self, span: Span) -> Span {
        let outward =
            |span: Span, (_, inner): &(_, &Embedded)| inner.host.offsets.to_source(span.shifted(inner.start));
        self.hosts.iter().rfold(span, outward).shifted(self.start)
    }

    pub fn offset_of(&self, offset_in_file: usize) -> Option<usize> {
        let inward =
            |offset, (_, inner): &(_, &Embedded)| inner.host.offset_of(offset)?.checked_sub(inner.start);
        let offset = self.hosts.iter().try_fold(offset_in_file.checked_sub(self.start)?, inward)?;
        self.document.source.is_char_boundary(offset).then_some(offset)
    }

    pub fn edit_in_file(&self, edit: TextEdit) -> Option<TextEdit> {
        let edit = self.hosts.iter().try_rfold(edit, |edit, (outer, inner)| {
            outer.syntax().splice(&inner.host, &TextEdit::replace(edit.span.shifted(inner.start), edit.text))
        })?;
        Some(TextEdit::replace(edit.span.shifted(self.start), edit.text))
    }

    /// Spells edits of this document's values as edits of the file's text.
    pub fn spell(&self, edits: &[Edit]) -> Option<Vec<TextEdit>> {
        let mut spelled = Vec::new();
        for edit in edits {
            for text_edit in self.document.reading.spell(self.document, edit)? {
                if !spelled.contains(&text_edit) {
                    spelled.push(text_edit);
                }
            }
        }
        self.document.syntax().keep_layout(spelled).into_iter().map(|edit| self.edit_in_file(edit)).collect()
    }
}
