//! This layer holds what is known about each kind and resource. It knows nothing of the files being edited.

mod built_in;
pub mod bundled;
pub mod custom;
mod facts;
mod kind_model;
mod lookup;
pub mod managed;
pub mod names;
mod provider_schemas;
mod release_runs;
mod schema;
mod schema_set;
mod table;
pub mod timeouts;
mod trace;
pub mod write_only;

pub use built_in::built_in_kinds;
pub use built_in::built_in_named;
pub use facts::{KindFacts, ReadyMade, Trap};
pub use kind_model::{KindModel, Unreported};
pub use lookup::UserSchemas;
pub use provider_schemas::ProviderSchemas;
pub use schema::{Schema, Type};
pub use schema_set::{CONDITION_STATUSES, KnownField, SchemaSet};
pub use trace::{Trace, TraceStep};
