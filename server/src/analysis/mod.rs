//! What tools, rules and editor features have in common. Knows no tool.

mod context;
mod document;
mod language;
mod mentions;
mod view;

pub use context::{Context, Package, Pin, Proposal, WorkspaceIndex};
pub use document::{Document, Embedded, Include, Reader, Reading};
pub use language::Language;
pub use mentions::{Vocabulary, may_have_findings, mentions_for_certain, mentions_risk, mentions_write_only};
pub use view::View;
