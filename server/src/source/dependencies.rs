//! This module records what each result was computed from, and whether any of that has changed since.
//!
//! A change is passed on to the results that depend on it. So the cost of asking whether a result is stale does not
//! grow with what the result has read.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use super::lock;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dependency {
    /// The result depends on a file's text, on the names in a folder, or on whether the path exists.
    Path(PathBuf),
    /// The result depends on what git has for the repository at this root.
    Committed(PathBuf),
    /// The result depends on the providers' versions for the files of a folder.
    Versions(PathBuf),
    /// The result depends on what the search of the workspace has found.
    Index,
    /// The result depends on the first answer to one question about the workspace. The number is the question's hash.
    IndexAnswer(u64),
}

/// `Reads` records what one computation has read. Clones add to the same record, and the default records nothing.
#[derive(Clone, Default)]
pub struct Reads(Option<ReadRecord>);

#[derive(Clone, Default)]
struct ReadRecord {
    /// This map holds each dependency that has been read since it last changed. All records share the map.
    dependencies: Arc<Mutex<HashMap<Dependency, Arc<DependencyNode>>>>,
    own: Arc<DependencyNode>,
}

/// A node stands for a dependency or a computation. Its links are `None` once it is stale.
struct DependencyNode(Mutex<Option<Links>>);

#[derive(Default)]
struct Links {
    /// The inputs are keyed by address. They are kept alive, since a change arrives through them.
    inputs: HashMap<usize, Arc<DependencyNode>>,
    readers: Vec<Weak<DependencyNode>>,
}

impl Default for DependencyNode {
    fn default() -> Self {
        Self(Mutex::new(Some(Links::default())))
    }
}

impl DependencyNode {
    fn depend_on(self: &Arc<Self>, input: &Arc<Self>) {
        let is_new =
            |links: &mut Links| links.inputs.insert(Arc::as_ptr(input).addr(), input.clone()).is_none();
        let is_new = lock(&self.0).as_mut().is_some_and(is_new);
        if is_new && !input.add_reader(self) {
            self.clone().make_stale();
        }
    }

    /// Adds a reader, or returns false if this node is already stale.
    fn add_reader(&self, reader: &Arc<Self>) -> bool {
        let Some(Links { readers, .. }) = &mut *lock(&self.0) else { return false };
        // Dropped readers are cleared out whenever the list would have to grow.
        if readers.len() == readers.capacity() {
            readers.retain(|reader| reader.strong_count() > 0);
            readers.reserve(readers.len());
        }
        readers.push(Arc::downgrade(reader));
        true
    }

    fn make_stale(self: Arc<Self>) {
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            let links = lock(&node.0).take().unwrap_or_default();
            pending.extend(links.readers.iter().filter_map(Weak::upgrade));
        }
    }
}

impl Reads {
    pub fn recording() -> Self {
        Self(Some(ReadRecord::default()))
    }

    pub fn is_recording(&self) -> bool {
        self.0.is_some()
    }

    /// Returns an empty record for another computation.
    pub fn start_another(&self) -> Self {
        Self(
            self.0
                .as_ref()
                .map(|record| ReadRecord { dependencies: record.dependencies.clone(), own: Arc::default() }),
        )
    }

    /// Records a dependency. Call this before reading, or a change in between is missed.
    pub fn add(&self, dependency: Dependency) {
        let Some(record) = &self.0 else { return };
        let input = lock(&record.dependencies).entry(dependency).or_default().clone();
        record.own.depend_on(&input);
    }

    pub fn add_all(&self, other: &Self) {
        if let (Some(record), Some(other)) = (&self.0, &other.0) {
            record.own.depend_on(&other.own);
        }
    }

    /// Makes every record that holds `dependency` stale.
    pub fn invalidate(&self, dependency: Dependency) {
        let Some(record) = &self.0 else { return };
        let changed = lock(&record.dependencies).remove(&dependency);
        if let Some(changed) = changed {
            changed.make_stale();
        }
    }

    pub fn is_stale(&self) -> bool {
        self.0.as_ref().is_some_and(|record| lock(&record.own.0).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_reaches_a_reader_through_a_result_that_was_dropped() {
        let root = Reads::recording();
        let [outer, inner, other] = [(); 3].map(|()| root.start_another());
        inner.add(Dependency::Index);
        outer.add_all(&inner);
        other.add(Dependency::IndexAnswer(1));
        drop(inner);
        root.invalidate(Dependency::Index);
        assert_eq!([outer.is_stale(), other.is_stale()], [true, false]);
    }

    #[test]
    fn a_result_that_changed_while_it_was_computed_makes_its_reader_stale() {
        let root = Reads::recording();
        let [outer, inner, later] = [(); 3].map(|()| root.start_another());
        inner.add(Dependency::Index);
        root.invalidate(Dependency::Index);
        outer.add_all(&inner);
        later.add(Dependency::Index);
        assert_eq!([outer.is_stale(), later.is_stale()], [true, false]);
    }
}
