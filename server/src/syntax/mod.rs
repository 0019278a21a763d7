//! This layer reads text as spanned values, and spells edits of those values as text. It knows no tool.

pub mod data;
mod error;
pub mod hcl;
pub mod kcl;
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
