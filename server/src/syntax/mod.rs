//! Text to spanned values, and edits back to text. Knows no tool.

pub mod data;
mod error;
pub mod hcl;
pub mod layout;
mod markdown;
pub mod program;
pub mod shell;
mod spelling;
pub mod syntax_tree;
pub mod values;
pub mod yaml;

pub use error::{ParseError, ParseErrorKind};
pub use spelling::{Commented, CursorFill, Keywords, Syntax};
