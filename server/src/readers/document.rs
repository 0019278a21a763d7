use std::rc::Rc;

use crate::model::{Edit, Entry, Literal, Resource, Str};
use crate::text::{Span, TextEdit};

/// A piece of a file that is read on its own: one YAML document, or a whole program.
/// Its spans point into `source`.
pub struct Document {
    pub source: Rc<str>,
    pub resources: Vec<Resource>,
    pub comments: Vec<Span>,
    pub faults: Vec<Fault>,
    pub embedded: Vec<Embedded>,
    pub includes: Vec<Include>,
    pub syntax: Box<dyn Syntax>,
}

/// A document inside a string of another, such as a Kustomize patch.
pub struct Embedded {
    pub host: Str,
    /// Where it starts in the decoded string.
    pub start: usize,
    pub document: Document,
}

/// A manifest in another file, which this document applies with `skipAwait`.
pub struct Include {
    /// From the project's folder.
    pub path: String,
    pub skipped_by: Span,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Span,
    pub reason: String,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The language's own tools reject it too.
    Syntax,
    /// It was not understood here, but may be valid, as anything in a template may.
    Doubt,
    Limit,
}

/// Text to add around a cursor so that half-typed code parses:
/// `lead`, the `unquoted` bytes before the cursor, `filler`, the source up to `at`, `closing`, `scaffold`.
/// A completion keeps `lead` and `closing`, and replaces `filler`.
#[derive(Clone, Debug, Default)]
pub struct Mend {
    pub lead: String,
    pub unquoted: usize,
    pub filler: &'static str,
    pub at: usize,
    pub closing: String,
    pub scaffold: String,
    /// What a key that has no value yet goes on with at `at`: the text before the value, and the text after it.
    pub around_value: Option<(String, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Exposure {
    Private,
    /// Other files of the project can use this name, though nothing says that they do.
    Visible(String),
    Exported,
}

/// How a document's language spells things. Each method gives `None` where it cannot do so correctly.
pub trait Syntax {
    /// Reads a variant of the same document. Where it has errors, the result may differ from a first reading.
    fn reread(&self, source: &str) -> Document;

    /// Reads the document after an edit, with the result that a first reading would give.
    fn next_version(&self, source: &str) -> Document {
        self.reread(source)
    }

    fn spell(&self, document: &Document, edit: &Edit) -> Option<Vec<TextEdit>>;

    /// `edits`, with whatever else keeps formatted text formatted.
    fn keep_layout(&self, edits: Vec<TextEdit>) -> Vec<TextEdit> {
        edits
    }

    /// Who else can use the value that is written at `span`.
    fn exposure(&self, _document: &Document, _span: Span) -> Exposure {
        Exposure::Private
    }

    /// Makes `change`, whose span is in the decoded `text`, in the literal that spells it.
    fn splice(&self, document: &Document, text: &Str, change: &TextEdit) -> Option<TextEdit>;

    /// The text that adds another entry right after `after`, for a completion that brings one along.
    fn next_entry(&self, _after: &Entry, _key: &str, _value: &Literal) -> Option<String> {
        None
    }

    /// What starts a comment, if the language has comments.
    fn comment_marker(&self, document: &Document) -> Option<&'static str>;

    /// `offset`, or the start of the multi-line string that holds it, since no comment can stand in one.
    fn comment_anchor(&self, document: &Document, offset: usize) -> usize;

    /// The mends worth trying at `cursor`, most likely first.
    fn mends(&self, document: &Document, cursor: usize) -> Vec<Mend>;
}

/// A document, and the way from its offsets to those of the file.
#[derive(Clone)]
pub struct View<'a> {
    pub document: &'a Document,
    /// Its place in [`View::all`].
    pub index: usize,
    start: usize,
    /// The documents around it, outermost first, each with the string that holds the next.
    hosts: Vec<(&'a Document, &'a Embedded)>,
}

impl<'a> View<'a> {
    /// `document`, which starts at `start` in its file, and then every document inside it.
    pub fn all(document: &'a Document, start: usize) -> Vec<Self> {
        let mut views = vec![Self { document, index: 0, start, hosts: Vec::new() }];
        let mut next = 0;
        while let Some(outer) = views.get(next).cloned() {
            for inner in &outer.document.embedded {
                let hosts = [&outer.hosts[..], &[(outer.document, inner)]].concat();
                views.push(Self { document: &inner.document, index: views.len(), start, hosts });
            }
            next += 1;
        }
        views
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
            outer.syntax.splice(
                outer,
                &inner.host,
                &TextEdit::replace(edit.span.shifted(inner.start), edit.text),
            )
        })?;
        Some(TextEdit::replace(edit.span.shifted(self.start), edit.text))
    }

    pub fn spell(&self, edits: &[Edit]) -> Option<Vec<TextEdit>> {
        let (syntax, mut spelled) = (&self.document.syntax, Vec::new());
        for edit in edits {
            for text_edit in syntax.spell(self.document, edit)? {
                if !spelled.contains(&text_edit) {
                    spelled.push(text_edit);
                }
            }
        }
        syntax.keep_layout(spelled).into_iter().map(|edit| self.edit_in_file(edit)).collect()
    }
}
