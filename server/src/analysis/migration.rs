//! Fixes that change several files together.

use std::collections::HashSet;

use crate::model::ValueAtPath;
use crate::source::{FileEdit, FileId};

/// Edits of several files, which are made all together or not at all.
#[derive(Clone, Debug)]
pub struct Migration {
    /// Many findings may call for one migration. They give it the same id.
    pub id: String,
    pub edits: Vec<FileEdit>,
    /// The insertions among the edits must add these values.
    pub additions: Vec<Addition>,
    /// A migration without a footprint may affect any other, so it is made alone.
    pub footprint: Option<Footprint>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Addition {
    pub file: FileId,
    /// The offset at which the value's text is inserted.
    pub offset: usize,
    pub value: ValueAtPath,
}

/// The names that a migration concerns. If two footprints do not overlap, making both migrations at once gives the
/// same files as making one and then working out the other.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// The migration changes or declares the things with these names.
    pub changes: HashSet<String>,
    /// The migration might do harm if the things with these names changed.
    pub relies_on: HashSet<String>,
}

impl Footprint {
    pub fn overlaps(&self, other: &Self) -> bool {
        !(self.changes.is_disjoint(&other.changes)
            && self.changes.is_disjoint(&other.relies_on)
            && self.relies_on.is_disjoint(&other.changes))
    }

    pub fn add(&mut self, other: &Self) {
        self.changes.extend(other.changes.iter().cloned());
        self.relies_on.extend(other.relies_on.iter().cloned());
    }
}
