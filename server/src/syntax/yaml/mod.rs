//! YAML and JSON, read as Kubernetes reads them.
//!
//! The parser never sees the real text. It gets a copy of the same length in which template actions,
//! broken lines and non-ASCII bytes are masked, so its offsets are byte offsets into the source.

mod actions;
mod cursor;
mod entries;
mod parser_text;
mod repair;
mod scalar;
mod scan;
mod schemas;
mod split;
mod template;
mod tree;
mod write;

pub use actions::{Definitions, GoTemplate};
pub use repair::parse;
pub use scalar::ScalarRules;
pub use split::split;
pub use template::is_template;
pub use write::Yaml;

#[cfg(test)]
mod tests;
