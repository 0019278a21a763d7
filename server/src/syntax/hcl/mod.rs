//! HCL, and its JSON form. Both are lowered to [`Block`]s.

mod align;
pub mod json;
mod native;
mod term;
mod write;

pub use native::parse_blocks;
pub use term::{Block, Derivation, Field, Flow, Step, Term, TermKind, Word};
pub use write::Hcl;
