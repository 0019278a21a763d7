//! One reader a language: text to resources, and edits back to text. Knows nothing of rules.

pub mod data;
mod document;
mod language;
mod layout;
mod manifest;
mod mentions;
mod program;
mod pulumi;
mod syntax_tree;
mod terraform;
mod values;
mod yaml;

pub use document::{Document, Embedded, Exposure, Fault, FaultKind, Include, Mend, Syntax, View};
pub use language::{Language, Reader};
pub use mentions::{may_have_findings, mentions_for_certain, mentions_risk, mentions_write_only};
pub use pulumi::project::{is_used_elsewhere, project_root};
