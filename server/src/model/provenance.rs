//! Records where a program's values are written, when that is not where they are used.

use std::collections::BTreeSet;

use super::{Node, Value};
use crate::text::{Nested, Span};

/// A helper, a field, or a constant of another file, from which a value was taken.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValueDefinition {
    pub name: String,
    pub span: Span,
}

/// A name or a call, and the value that it stands for.
#[derive(Clone, Debug)]
pub struct ValueReference {
    pub span: Span,
    pub value: Node,
}

#[derive(Default)]
pub struct Provenance {
    definitions: Nested<ValueDefinition>,
    /// An inner reference comes before the references around it.
    references: Vec<ValueReference>,
    /// The index of each reference, by its span.
    references_by_span: Nested<usize>,
}

impl Provenance {
    pub fn new(definitions: BTreeSet<ValueDefinition>, references: Vec<ValueReference>) -> Self {
        Self {
            definitions: definitions.into_iter().map(|one| (one.span, one)).collect(),
            references_by_span: references.iter().enumerate().map(|(index, one)| (one.span, index)).collect(),
            references,
        }
    }

    /// Returns the references inside `span`, the inner ones first.
    fn references_in(&self, span: Span) -> impl Iterator<Item = &ValueReference> {
        let mut indexes: Vec<_> = self.references_by_span.inside(span).collect();
        indexes.sort();
        indexes.into_iter().map(|&index| &self.references[index])
    }

    /// Returns the innermost definition that holds `written`, and does not also hold `user`.
    pub fn definition_of(&self, written: Span, user: Span) -> Option<&ValueDefinition> {
        self.definitions.around(written).find(|one| !one.span.covers(user.at_start()))
    }

    /// Returns the references that bring in the text at `written`, outermost last.
    pub fn uses_of(&self, written: Span) -> impl Iterator<Item = Span> {
        self.references.iter().filter(move |one| one.value.is_partly_at(written)).map(|one| one.span)
    }

    /// Returns the reference through which the text at `written` reaches the declaration at `user`.
    pub fn use_of(&self, written: Span, user: Span) -> Option<Span> {
        let mut inside = self.references_in(user).filter(|one| one.value.is_partly_at(written));
        inside.next().map(|one| one.span).or_else(|| self.uses_of(written).next())
    }
}

impl Node {
    /// Tells whether `span` is a part of the text that spells this value.
    fn is_partly_at(&self, span: Span) -> bool {
        self.span.covers(span)
            || match &self.value {
                Value::Str(text) => text.offsets.sources().any(|run| run.overlaps(span)),
                Value::Computed(computed) => {
                    computed.ending.as_ref().is_some_and(|text| text.contents().covers(span))
                }
                Value::List(nodes) | Value::Either(nodes) => nodes.iter().any(|node| node.is_partly_at(span)),
                Value::Map(map) => map.entries.iter().any(|entry| {
                    entry.span.covers(span) || entry.key.span.covers(span) || entry.value.is_partly_at(span)
                }),
                _ => false,
            }
    }
}
