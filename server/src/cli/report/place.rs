//! Files and ranges, as the formats name them.

use serde::{Serialize, Serializer};

use crate::engine::Names;
use crate::ide::File;
use crate::source::{FileId, Sources, repository};
use crate::text::{ColumnUnit, Position, Span};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileName {
    /// This is the path as the user would write it.
    pub typed: String,
    /// This is the path from the repository's root. Outside a repository, it is the path as typed.
    pub from_root: String,
}

impl FileName {
    pub fn new(file: &FileId, names: &Names, sources: &Sources) -> Self {
        let typed = names.of(file);
        // A link from outside may lead into the repository.
        let linked = || from_root(&FileId::new(&file.path().canonicalize().ok()?), sources);
        Self { from_root: from_root(file, sources).or_else(linked).unwrap_or_else(|| typed.clone()), typed }
    }
}

/// Returns the path from the repository's root. A submodule's files are named from the repository that the command runs
/// in.
fn from_root(file: &FileId, sources: &Sources) -> Option<String> {
    let current = std::env::current_dir().ok()?;
    let inside = [&*current, file.folder()]
        .into_iter()
        .find_map(|folder| file.path().strip_prefix(repository(folder, sources)?).ok())?;
    Some(inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

impl Serialize for FileName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.typed)
    }
}

/// A range whose lines and columns start at 1. Columns count characters, and the end is not part of the range.
#[derive(Clone, Copy, Serialize)]
pub struct Range {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Range {
    pub fn new(file: &File, span: Span) -> Self {
        Self::between([span.start, span.end].map(|at| file.position(at, ColumnUnit::Character)))
    }

    pub fn between([start, end]: [Position; 2]) -> Self {
        Self {
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
        }
    }
}
