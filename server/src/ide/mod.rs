//! Diagnostics, fixes, completion and hover for one file. Knows nothing of LSP or I/O.

mod actions;
mod checked;
mod committed;
mod completion;
mod cross_file_fixes;
mod definition;
mod diagnostic;
mod diagnostics;
mod file;
mod fixes;
mod halving;
mod hover;
mod ignore;
mod insertions;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod migration;
mod old_findings;
mod other_files;
mod place;
mod positions;
mod project_findings;
mod proof;
#[cfg(test)]
mod properties;
#[cfg(any(test, fuzzing))]
pub mod random_text;
mod secret_pieces;
mod secrets;
mod shared_values;
mod signature;
mod skipped_manifests;
mod summary;
mod typing;
mod unreadable;
mod waits;
mod written_elsewhere;

pub use actions::{Action, ActionKind};
pub use completion::{Completion, CompletionKind, Trigger};
pub use diagnostic::{Diagnostic, ProjectFinding, SyntaxErrors, USED_HERE};
pub use file::File;
pub use fixes::{FixScope, MadeFix};
pub use migration::{MigrationBatch, next_migrations};
pub use waits::ObjectWaits;
pub use written_elsewhere::ImportedMistake;
