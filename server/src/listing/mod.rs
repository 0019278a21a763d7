//! This layer shows a schedule: as a tree of lines, and as a picture.

mod graph;
mod mermaid;
mod picture;
mod tree;
mod words;

pub use mermaid::as_mermaid;
pub use tree::as_lines;

use crate::source::FileId;

/// This function gives the path by which the output names a file.
pub type FileNames<'a> = dyn Fn(&FileId) -> String + 'a;
