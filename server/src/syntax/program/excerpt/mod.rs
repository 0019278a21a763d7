//! The few statements of a program that an edit concerns, as a program of their own.

mod graph;
mod selection;
mod statements;

pub use graph::StatementGraph;
pub use selection::Selection;

use crate::text::{Span, TextEdit};

/// Whole lines of a program, in their order.
#[derive(Default)]
pub struct Excerpt {
    pieces: Vec<Piece>,
}

struct Piece {
    /// In the program.
    span: Span,
    /// In the excerpt.
    start: usize,
    /// The edit may change its findings. Otherwise it is only there for what it gives to the others.
    is_affected: bool,
}

impl Excerpt {
    fn push(&mut self, span: Span, is_affected: bool) {
        match self.pieces.last_mut() {
            Some(last) if last.span.end == span.start && last.is_affected == is_affected => {
                last.span.end = span.end;
            }
            last => {
                let start = last.map_or(0, |last| last.start + last.span.len());
                self.pieces.push(Piece { span, start, is_affected });
            }
        }
    }

    /// The same lines after `edit`, which lies in affected ones.
    pub fn after(&self, edit: &TextEdit) -> Self {
        let mut moved = Self::default();
        for piece in &self.pieces {
            moved.push(edit.stretched(piece.span).unwrap_or(piece.span), piece.is_affected);
        }
        moved
    }

    pub fn text(&self, program: &str) -> String {
        self.pieces.iter().map(|piece| &program[piece.span]).collect()
    }

    /// The last piece that starts at or before an offset of the program.
    fn piece_before(&self, offset: usize) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.span.start <= offset)].last()
    }

    pub fn holds(&self, offset: usize) -> bool {
        self.piece_before(offset).is_some_and(|piece| offset < piece.span.end)
    }

    pub fn is_affected(&self, offset: usize) -> bool {
        self.piece_before(offset).is_some_and(|piece| piece.is_affected && offset < piece.span.end)
    }

    /// An offset in lines that are left out gives the place where they would be.
    pub fn offset_of(&self, offset: usize) -> usize {
        let inside = |piece: &Piece| piece.start + offset.min(piece.span.end) - piece.span.start;
        self.piece_before(offset).map_or(0, inside)
    }

    fn span_of(&self, span: Span) -> Span {
        Span::new(self.offset_of(span.start), self.offset_of(span.end))
    }

    /// Where a span of the excerpt is in the program.
    pub fn span_in_program(&self, span: Span) -> Span {
        if span.is_in_another_file() {
            return span;
        }
        let outward = |offset: usize| {
            let before = &self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)];
            before.last().map_or(0, |piece| piece.span.start + offset - piece.start)
        };
        let start = outward(span.start);
        Span::new(start, if span.is_empty() { start } else { outward(span.end - 1) + 1 })
    }
}
