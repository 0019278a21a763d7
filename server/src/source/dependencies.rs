//! What a result was computed from, and whether any of that has changed since.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::lock;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dependency {
    /// A file's text, a folder's names, or whether either exists.
    Path(PathBuf),
    /// A file's text in git.
    Committed(PathBuf),
    /// What the search of the workspace has found.
    Index,
}

/// The revision at which each dependency last changed.
#[derive(Default)]
struct Changes {
    revision: u64,
    changed_at: HashMap<Dependency, u64>,
}

/// What one computation has read. Its clones add to the same record. The default records nothing.
#[derive(Clone, Default)]
pub struct Reads(Option<Arc<Record>>);

struct Record {
    changes: Arc<Mutex<Changes>>,
    started_at: u64,
    dependencies: Mutex<HashSet<Dependency>>,
}

impl Reads {
    pub fn recording() -> Self {
        Self::starting_now(&Arc::default())
    }

    fn starting_now(changes: &Arc<Mutex<Changes>>) -> Self {
        let started_at = lock(changes).revision;
        Self(Some(Arc::new(Record { changes: changes.clone(), started_at, dependencies: Mutex::default() })))
    }

    pub fn is_recording(&self) -> bool {
        self.0.is_some()
    }

    /// An empty record for another computation.
    pub fn start_another(&self) -> Self {
        self.0.as_ref().map(|record| Self::starting_now(&record.changes)).unwrap_or_default()
    }

    pub fn add(&self, dependency: Dependency) {
        if let Some(record) = &self.0 {
            lock(&record.dependencies).insert(dependency);
        }
    }

    pub fn add_all(&self, other: &Self) {
        if let (Some(record), Some(other)) = (&self.0, &other.0) {
            let added = lock(&other.dependencies).clone();
            lock(&record.dependencies).extend(added);
        }
    }

    /// Makes every record that holds `dependency` stale.
    pub fn invalidate(&self, dependency: Dependency) {
        let Some(record) = &self.0 else { return };
        let mut changes = lock(&record.changes);
        changes.revision += 1;
        let revision = changes.revision;
        changes.changed_at.insert(dependency, revision);
    }

    pub fn is_stale(&self) -> bool {
        let Some(record) = &self.0 else { return false };
        let (changes, dependencies) = (lock(&record.changes), lock(&record.dependencies));
        changes
            .changed_at
            .iter()
            .any(|(changed, &at)| at > record.started_at && dependencies.contains(changed))
    }
}
