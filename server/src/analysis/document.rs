use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crate::limits;
use crate::model::{Edit, Item, Node, Object, Provenance, Str, ValueId};
use crate::source::{FileEdit, FileSpan, Sources};
use crate::syntax::{Commented, ParseError, Syntax};
use crate::text::{Span, TextEdit};

/// A document is a part of a file that is read on its own: one YAML document, or a whole program. Its spans point into
/// `source`.
pub struct Document {
    pub source: Rc<str>,
    pub comments: Rc<[Span]>,
    pub errors: Vec<ParseError>,
    /// The root holds the values of a YAML or JSON document.
    pub root: Option<Node>,
    pub items: Vec<Item>,
    /// The file's calls of functions and components declare these resources. Each stands at its call.
    pub instances: Vec<Item>,
    pub embedded: Vec<Embedded>,
    pub skipped_manifests: Vec<SkippedManifest>,
    /// A program reads the `status` of the value with each id, at each span.
    pub status_reads: Vec<(ValueId, Span)>,
    pub provenance: Provenance,
    pub reading: Box<dyn Reading>,
}

impl Document {
    pub fn new(reading: impl Reading + 'static, items: Vec<Item>, errors: Vec<ParseError>) -> Self {
        let Commented { source, comments } = reading.syntax().text().clone();
        Self {
            source,
            comments,
            errors,
            root: None,
            items,
            instances: Vec::new(),
            embedded: Vec::new(),
            skipped_manifests: Vec::new(),
            status_reads: Vec::new(),
            provenance: Provenance::default(),
            reading: Box::new(reading),
        }
    }

    pub fn fits_in_memory_twice(&self) -> bool {
        self.source.len() <= limits::EDITED_BYTES
            && self.root.as_ref().is_none_or(|root| root.count() <= limits::EDITED_VALUES)
    }

    /// Reads a variant of this document, unless the two would not fit in memory.
    pub fn reread(&self, source: &str) -> Option<Self> {
        self.fits_in_memory_twice().then(|| self.reading.reread(source))
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.items.iter().filter_map(Item::as_object)
    }

    pub fn items_and_instances(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().chain(&self.instances)
    }

    pub fn syntax(&self) -> &dyn Syntax {
        self.reading.syntax()
    }
}

/// A reader is a tool's way to read the documents of one file.
pub trait Reader {
    fn split(&self, text: &str) -> Vec<Span> {
        vec![Span::of(text)]
    }

    fn read(&self, source: &str) -> Document;

    /// Returns whether another version of the file would get the same reader.
    fn suits(&self, _text: &str) -> bool {
        true
    }

    /// Returns whether `read` could find any item in `source`. A text for which this is false is not parsed.
    ///
    /// The answer follows from what the reader can find, and never from what a rule looks for.
    fn may_hold_items(&self, _source: &str) -> bool {
        true
    }

    /// Returns whether `source` is plainly of this reader's kind, so that the user is told if it is past a limit.
    fn plainly_holds_items(&self, _source: &str) -> bool {
        true
    }
}

/// A reading holds a document's syntax, and what the document's tool knows about changing it.
pub trait Reading: std::any::Any {
    fn syntax(&self) -> &dyn Syntax;

    /// Reads a variant of the same document. Where it has errors, the result may differ from a first reading.
    fn reread(&self, source: &str) -> Document;

    /// Reads the document after an edit, with the result that a first reading would give.
    fn next_version(&self, source: &str) -> Document {
        self.reread(source)
    }

    /// Returns the text edits for `edit`, or `None` if the edit cannot be written or would disturb other code.
    fn spell(&self, _document: &Document, edit: &Edit) -> Option<Vec<TextEdit>> {
        self.syntax().spell(edit)
    }

    /// Returns whether the document is a script, or a file of which only the scripts are read.
    fn holds_only_commands(&self) -> bool {
        false
    }

    /// Returns whether another file may use the value that is written at `span`.
    fn is_used_by_other_files(&self, _document: &Document, _span: Span) -> bool {
        false
    }

    /// Returns the related files, if this syntax can take values from other files.
    fn other_files(&self) -> Option<&dyn OtherFiles> {
        None
    }
}

/// `OtherFiles` reaches the files that a document takes values from, and the files that use the same values.
pub trait OtherFiles {
    /// Returns the place of a span that is in another file, and that file's text as it was read.
    fn locate(&self, span: Span) -> Option<(FileSpan, Arc<str>)>;

    /// Spells edits of strings in other files.
    fn spell_each(&self, edits: &[&Edit]) -> Vec<Option<FileEdit>>;

    /// Returns the document as it would be after `edits`, or `None` if the edits overlap.
    fn read_after(&self, edits: &[&FileEdit]) -> Option<Document>;

    /// Returns the places where this version of the document uses `name`, or `None` if they cannot all be found.
    fn own_uses(&self, name: &str) -> Option<&[Span]>;

    /// Returns whether `test` holds for each other file that uses `name`. A file fails if its uses cannot all be found.
    /// Answers are shared between files, by `name` and `test_id`, so the id must cover all that `test` captures.
    fn all_other_users(&self, name: &str, test_id: &str, test: &UserTest) -> bool;
}

/// A `UserTest` judges a file and the places where it uses a name. The test reads only through the given `Sources`.
pub type UserTest<'a> = dyn Fn(&Sources, &Path, &[Span]) -> bool + 'a;

/// An embedded document lies inside a string of another document, as a Kustomize patch does.
pub struct Embedded {
    pub host: Str,
    /// The document starts at this offset in the decoded string.
    pub start: usize,
    pub document: Document,
}

/// A skipped manifest is another file that this document applies without waiting.
pub struct SkippedManifest {
    /// The path is relative to the project's folder.
    pub path: String,
    pub skipped_by: Span,
}
