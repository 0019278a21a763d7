//! Looks up the embedded Kubernetes schemas.

use std::sync::{Arc, LazyLock, Mutex};

use super::Schema;
use super::table::{Cache, Table, cached};
use crate::model::Gvk;

static TABLE: Table = Table(include_str!("../../../schemas/data/kubernetes.tsv"));

pub fn definition(name: &str) -> Option<Arc<Schema>> {
    static DEFINITIONS: Cache<Schema> = LazyLock::new(Mutex::default);
    cached(&DEFINITIONS, name, || Some(Schema::read(&TABLE.schema(name)?)))
}

/// Returns the definition that `schema` refers to, or else `schema` itself.
pub fn resolved(schema: &Arc<Schema>) -> Arc<Schema> {
    match &schema.reference {
        Some(name) => definition(name).unwrap_or_else(Schema::any),
        None => schema.clone(),
    }
}

/// Returns the stable built-in kind of this name, in its newest version. Returns `None` if two groups have such a kind.
pub fn built_in_named(kind: &str) -> Option<Gvk> {
    let stable: Vec<_> =
        built_in_kinds().filter(|gvk| gvk.kind == kind && !gvk.version.contains('a')).collect();
    stable.last().filter(|last| last.group == stable[0].group).copied().cloned()
}

pub fn built_in_kinds() -> impl Iterator<Item = &'static Gvk> {
    static KINDS: LazyLock<Vec<Gvk>> = LazyLock::new(|| TABLE.kinds().collect());
    KINDS.iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_and_every_kind_counts_as_built_in() {
        for line in TABLE.0.lines() {
            assert!(definition(line.split_once('\t').unwrap().0).is_some(), "{line}");
        }
        assert!(built_in_kinds().count() > 60);
        assert_eq!(built_in_kinds().filter(|gvk| !gvk.is_built_in()).collect::<Vec<_>>(), [] as [&Gvk; 0]);
    }
}
