//! What is known about each kind. Knows nothing of the files being edited.

mod built_in;
pub mod custom;
mod facts;
mod kind_model;
mod lookup;
pub mod managed;
mod release_runs;
mod schema;
mod schema_set;
mod trace;
pub mod write_only;

#[cfg(test)]
pub use built_in::built_in_kinds;
pub use facts::{KindFacts, ReadyMade};
pub use kind_model::KindModel;
pub use lookup::UserSchemas;
pub use schema::{Schema, Type};
pub use schema_set::{CONDITION_STATUSES, KnownField, SchemaSet};
pub use trace::{Trace, TraceStep};
