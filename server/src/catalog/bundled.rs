//! Looks up popular custom kinds. The release that is installed is not known, so their schemas are open.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use super::table::{Cache, Table, cached, row_name};
use super::{KindFacts, KindModel, Schema};
use crate::model::Gvk;

/// Each row has the schema of a kind's status, or refers to a row with the same one.
static TABLE: Table = Table(include_str!("../../../schemas/data/custom-kinds.tsv"));

static FACTS: LazyLock<HashMap<String, KindFacts>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../schemas/data/custom-kinds.toml"))
        .expect("the embedded custom-kinds.toml is tested")
});

/// Returns the model of a bundled kind. If `gvk` has no version, the model admits what any version does.
pub fn kind(gvk: &Gvk) -> Option<Arc<KindModel>> {
    static KINDS: Cache<KindModel> = LazyLock::new(Mutex::default);
    let name = row_name(gvk);
    cached(&KINDS, &name, || {
        let versions = kinds()
            .filter(|one| one.id() == gvk.id() && (gvk.version.is_empty() || one.version == gvk.version));
        let root = |version: Gvk| {
            let row = TABLE.schema(&row_name(&version))?;
            let status = row["$ref"].as_str().and_then(|same| TABLE.schema(same)).unwrap_or(row);
            Some(Arc::new(Schema::open_object_with(&status)))
        };
        let roots = Some(versions.filter_map(root).collect::<Vec<_>>()).filter(|roots| !roots.is_empty())?;
        let name = format!("{}.{}", gvk.kind, gvk.group);
        let listed = FACTS.get(&format!("{name}/{}", gvk.version)).or_else(|| FACTS.get(&name));
        let facts = KindFacts { open: true, ..listed.cloned().unwrap_or_default() };
        Some(KindModel { roots, facts }.with_known_values())
    })
}

pub fn kinds() -> impl Iterator<Item = Gvk> {
    TABLE.kinds()
}

#[cfg(test)]
mod tests;
