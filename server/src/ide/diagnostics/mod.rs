//! This module runs the rules on a file, and decides which findings the file shows.

pub(super) mod checked;
mod collect;
pub(super) mod committed;
pub(super) mod current_edit;
mod diagnostic;
mod ignore;
mod old_findings;
mod project_findings;
mod signature;
mod skipped_manifests;
mod unreadable;
mod written_elsewhere;

pub use diagnostic::{Diagnostic, ProjectFinding, ProjectView, SyntaxErrors, USED_HERE};
pub use unreadable::must_report_limit;
pub use written_elsewhere::ImportedMistake;
