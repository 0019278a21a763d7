//! The embedded Kubernetes schemas. Each definition is decoded when it is first asked for.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::Schema;
use crate::model::Gvk;
use crate::text::{line_end, line_start};

/// Lines of a name, a tab and a schema, sorted by name.
static TABLE: &str = include_str!("../../../schemas/data/kubernetes.tsv");

pub type Cache<T> = LazyLock<Mutex<HashMap<String, Option<Arc<T>>>>>;

pub fn cached<T>(cache: &Cache<T>, name: &str, decode: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache.get(name) {
        return known.clone();
    }
    cache.entry(name.to_owned()).or_insert(decode().map(Arc::new)).clone()
}

pub fn definition(name: &str) -> Option<Arc<Schema>> {
    static DEFINITIONS: Cache<Schema> = LazyLock::new(Mutex::default);
    cached(&DEFINITIONS, name, || Some(Schema::read(&serde_json::from_str(row(name)?).ok()?)))
}

/// What `schema` refers to, if it is a reference.
pub fn resolved(schema: &Arc<Schema>) -> Arc<Schema> {
    match &schema.reference {
        Some(name) => definition(name).unwrap_or_else(Schema::any),
        None => schema.clone(),
    }
}

/// A binary search, which touches only a few pages of the table.
fn row(name: &str) -> Option<&'static str> {
    let mut rows = TABLE;
    while !rows.is_empty() {
        let start = line_start(rows, rows.floor_char_boundary(rows.len() / 2));
        let end = line_end(rows, start);
        let (found, schema) = rows[start..end].split_once('\t')?;
        rows = match name.cmp(found) {
            std::cmp::Ordering::Equal => return Some(schema),
            std::cmp::Ordering::Less => &rows[..start],
            std::cmp::Ordering::Greater => rows.get(end + 1..)?,
        };
    }
    None
}

/// The stable built-in kind of this name, in its newest version. `None` if two groups have one.
pub fn built_in_named(kind: &str) -> Option<Gvk> {
    let stable: Vec<_> =
        built_in_kinds().filter(|gvk| gvk.kind == kind && !gvk.version.contains('a')).collect();
    stable.last().filter(|last| last.group == stable[0].group).cloned()
}

pub fn built_in_kinds() -> impl Iterator<Item = Gvk> {
    let names = TABLE.lines().filter_map(|line| line.split_once('\t')?.0.rsplit_once('/'));
    names.map(|(api_version, kind)| Gvk::new(api_version, kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_and_every_kind_counts_as_built_in() {
        for line in TABLE.lines() {
            assert!(definition(line.split_once('\t').unwrap().0).is_some(), "{line}");
        }
        assert!(built_in_kinds().count() > 60);
        assert_eq!(built_in_kinds().filter(|gvk| !gvk.is_built_in()).collect::<Vec<_>>(), []);
    }
}
