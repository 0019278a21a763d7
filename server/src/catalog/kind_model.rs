use std::sync::Arc;

use super::{KindFacts, Schema, SchemaSet};

/// What an object of one kind and version can hold.
#[derive(Clone, Debug)]
pub struct KindModel {
    /// More than one where the workspace defines the kind more than once. A path may fit any.
    pub(super) roots: Vec<Arc<Schema>>,
    pub facts: KindFacts,
}

impl KindModel {
    /// Of a kind about which only what every object has is known.
    pub fn unknown() -> Self {
        Self { roots: vec![Schema::any_object()], facts: KindFacts { open: true, ..KindFacts::default() } }
    }

    pub fn root(&self) -> SchemaSet {
        SchemaSet::root(self.roots.clone())
    }

    /// The items of `status.conditions`. Empty if the kind has none.
    pub fn conditions(&self) -> SchemaSet {
        self.root().field("status").field("conditions").items()
    }
}
