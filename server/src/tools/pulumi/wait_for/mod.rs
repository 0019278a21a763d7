//! Reads the value of `pulumi.com/waitFor`, as each of the provider's three parsers does.

mod error;
mod expression;
mod legacy;
mod list;
mod matching;
mod misread;
mod parser;
mod size;
mod split;
mod verdict;

pub use expression::parse;
pub use list::parts;
pub use matching::matches;
pub use parser::WaitParser;
pub use size::{DEEPEST, LONGEST, is_within_limits};
pub use verdict::{is_uncertain, read};
