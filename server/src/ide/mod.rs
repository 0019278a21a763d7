//! Diagnostics, fixes and editor features for one file. This layer knows neither the protocol nor any one tool.

mod completion;
mod definition;
mod deployers;
mod diagnostics;
mod file;
mod fixes;
mod hover;
mod inlay_hints;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod live_name;
mod other_files;
mod place;
mod positions;
#[cfg(test)]
mod properties;
#[cfg(any(test, fuzzing))]
pub mod random_text;
mod references;
mod schedule;
mod secrets;
mod summary;
mod typing;

pub use completion::{Completion, CompletionKind, CompletionList, Trigger};
pub use diagnostics::{
    Diagnostic, ImportedMistake, ProjectFinding, ProjectView, SyntaxErrors, USED_HERE, must_report_limit,
};
pub use file::File;
pub use fixes::{Action, ActionKind, FixScope, MadeFix, MigrationBatch, next_migrations};
pub use schedule::schedule;
