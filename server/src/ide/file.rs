use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::committed::Committed;
use super::diagnostics::Checked;
use crate::readers::{Document, Language, Reader, Siblings, View, limits, may_have_findings};
use crate::rules::Context;
use crate::text::{ColumnUnit, LineIndex, Position, Span};

/// What is known about a file besides its text.
#[derive(Clone)]
pub struct Environment {
    pub language: Language,
    /// It lies under a `Chart.yaml`.
    pub in_chart: bool,
    /// The rest of its Terraform module.
    pub siblings: Siblings,
    /// Its text in git, where an edit of it can be a risk.
    pub committed: Option<Arc<str>>,
    pub context: Arc<Context>,
}

/// One version of a file. Documents are parsed and checked on first use, and shared with later versions.
pub struct File {
    text: String,
    pub(super) environment: Environment,
    reader: Reader,
    pub(super) pieces: Vec<Piece>,
    lines: OnceCell<LineIndex>,
    pub(super) secrets: OnceCell<Vec<Span>>,
    committed: Rc<OnceCell<Committed>>,
    /// The last reading of a file that is one document, which makes the next one quicker.
    earlier: RefCell<Option<Rc<OnceCell<Document>>>>,
}

pub(super) struct Piece {
    pub span: Span,
    document: Rc<OnceCell<Document>>,
    checked: Rc<OnceCell<Checked>>,
}

impl File {
    pub fn new(text: String, environment: Environment) -> Self {
        let reader = Reader::new(environment.language, &text, environment.in_chart, &environment.siblings);
        let spans = if text.len() > limits::FILE_BYTES { Vec::new() } else { reader.split(&text) };
        let pieces =
            spans.into_iter().map(|span| Piece { span, document: Rc::default(), checked: Rc::default() });
        Self {
            pieces: pieces.collect(),
            text,
            environment,
            reader,
            lines: OnceCell::new(),
            secrets: OnceCell::new(),
            committed: Rc::default(),
            earlier: RefCell::default(),
        }
    }

    /// The next version, which keeps the work done on every document that did not change.
    pub fn with_text(&self, text: String) -> Self {
        let mut next = Self::new(text, self.environment.clone());
        if next.reader != self.reader {
            return next;
        }
        next.committed = self.committed.clone();
        if let ([only], [_]) = (&self.pieces[..], &next.pieces[..]) {
            next.earlier = only
                .document
                .get()
                .map(|_| only.document.clone())
                .or_else(|| self.earlier.borrow().clone())
                .into();
        }
        let reuse = |(new, old): (&mut Piece, &Piece)| {
            let is_same = next.text[new.span] == self.text[old.span];
            if is_same {
                (new.document, new.checked) = (old.document.clone(), old.checked.clone());
            }
            is_same
        };
        let leading = next.pieces.iter_mut().zip(&self.pieces).map(reuse).take_while(|&same| same).count();
        let trailing = next.pieces[leading..].iter_mut().rev().zip(self.pieces[leading..].iter().rev());
        trailing.map(reuse).take_while(|&same| same).for_each(drop);
        next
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

    pub(super) fn context(&self) -> &Context {
        &self.environment.context
    }

    pub(super) fn document<'a>(&self, piece: &'a Piece) -> &'a Document {
        let source = &self.text[piece.span];
        piece.document.get_or_init(|| {
            let updated =
                self.earlier.take().and_then(|earlier| Some(earlier.get()?.syntax.next_version(source)));
            updated.unwrap_or_else(|| self.reader.read(source))
        })
    }

    pub(super) fn checked<'a>(&self, piece: &'a Piece) -> &'a Checked {
        piece.checked.get_or_init(|| {
            // An edit that removes the last mention of a setting may still be at risk from it.
            let is_relevant =
                self.environment.committed.is_some() || self.may_have_findings(&self.text[piece.span]);
            if is_relevant { self.check(self.document(piece)) } else { Checked::default() }
        })
    }

    pub(super) fn may_have_findings(&self, source: &str) -> bool {
        may_have_findings(self.environment.language, source.as_bytes(), self.context().lists_schemas)
    }

    pub(super) fn check(&self, document: &Document) -> Checked {
        let Environment { language, in_chart, siblings, committed, context } = &self.environment;
        let read = |text: &Arc<str>| Committed::new(&Reader::new(*language, text, *in_chart, siblings), text);
        Checked::new(
            document,
            context,
            self.committed.get_or_init(|| committed.as_ref().map(read).unwrap_or_default()),
        )
    }

    pub(super) fn views<'a>(&self, piece: &'a Piece) -> Vec<View<'a>> {
        View::all(self.document(piece), piece.span.start)
    }

    pub(super) fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let index = self.pieces.partition_point(|piece| piece.span.end < offset);
        self.pieces.get(index).filter(|piece| piece.span.touches(offset))
    }

    /// The documents that hold `offset`, innermost first, each with the offset in its own terms.
    pub(super) fn views_at(&self, offset: usize) -> impl Iterator<Item = (View<'_>, usize)> {
        let views = self
            .piece_at(offset)
            .filter(|piece| self.reader.may_hold_resources(&self.text[piece.span]))
            .map(|piece| self.views(piece))
            .unwrap_or_default();
        views.into_iter().rev().filter_map(move |view| view.offset_of(offset).map(|inner| (view, inner)))
    }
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
        let is_read: Vec<_> = after.pieces.iter().map(|piece| piece.checked.get().is_some()).collect();
        assert_eq!(is_read, [true, false, true]);
    }

    #[test]
    fn a_document_that_mentions_nothing_is_not_parsed() {
        let file = Fixture::named("a.yaml", "apiVersion: v1\nkind: Service\n").file();
        file.diagnostics(SyntaxErrors::Report);
        assert!(file.pieces[0].document.get().is_none());
    }
}
