//! Spelling fixes, proving them, and offering or applying them.

mod actions;
mod bulk;
mod cross_file;
pub(super) mod halving;
mod insertions;
mod migration;
mod proof;
mod shared_values;

pub use actions::{Action, ActionKind};
pub use bulk::{FixScope, MadeFix};
pub use migration::{MigrationBatch, next_migrations};
