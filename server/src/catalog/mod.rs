//! What is known about each kind. Knows nothing of the files being edited.

mod built_in;
pub mod custom;
mod facts;
pub mod managed;
mod schema;
mod schema_set;
mod trace;
pub mod write_only;

use std::sync::Arc;

#[cfg(test)]
pub use built_in::built_in_kinds;
pub use facts::{KindFacts, ReadyMade};
pub use schema::{Schema, Type};
pub use schema_set::{CONDITION_STATUSES, KnownField, SchemaSet};
pub use trace::{Trace, TraceStep};

use crate::model::Gvk;

/// What an object of one kind and version can hold.
#[derive(Clone, Debug)]
pub struct KindModel {
    /// More than one where the workspace defines the kind more than once. A path may fit any.
    roots: Vec<Arc<Schema>>,
    pub facts: KindFacts,
}

/// The schemas in the user's own files.
pub trait UserSchemas: Send + Sync {
    /// `None` if there is no definition, or none has been read yet.
    fn find(&self, gvk: &Gvk) -> Option<Arc<KindModel>>;

    /// From the Terraform provider schemas under `schemas`.
    fn write_only_attributes(&self) -> Option<Arc<[write_only::Attribute]>>;
}

impl KindModel {
    pub fn of(gvk: &Gvk, is_managed: bool, custom: Option<&dyn UserSchemas>) -> Option<Arc<Self>> {
        if gvk.is_built_in() {
            return built_in::kind(gvk);
        }
        let managed = || Arc::new(Self { roots: vec![Schema::any()], facts: KindFacts::crossplane() });
        custom.and_then(|custom| custom.find(gvk)).or_else(|| is_managed.then(managed))
    }

    pub fn root(&self) -> SchemaSet {
        SchemaSet::root(self.roots.clone())
    }

    /// The items of `status.conditions`. Empty if the kind has none.
    pub fn conditions(&self) -> SchemaSet {
        self.root().field("status").field("conditions").items()
    }
}
