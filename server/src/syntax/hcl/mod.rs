//! HCL, and its JSON form. Both are lowered to [`Block`]s.

mod address;
mod align;
mod expression;
pub mod json;
mod native;
mod outline;
mod paths;
mod scanner;
mod template;
mod term;
#[cfg(test)]
mod tests;
mod write;

pub use address::{address_end, address_start};
pub use native::parse_blocks;
pub use outline::top_level_blocks;
pub use paths::{path_around, values_by_path};
pub use term::{Block, Derivation, Field, Flow, Term, TermKind, TraversalStep, Word};
pub use write::Hcl;
