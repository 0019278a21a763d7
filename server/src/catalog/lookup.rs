//! Finds the model of a kind.

use std::sync::{Arc, LazyLock, Mutex};

use super::built_in::definition;
use super::table::{Cache, cached, row_name};
use super::{KindFacts, KindModel, ProviderSchemas, bundled, managed};
use crate::model::{CONDITION, Gvk};

/// `UserSchemas` gives the schemas in the user's own files.
pub trait UserSchemas: Send + Sync {
    /// Returns the model of a kind, or `None` if no definition of it has been read yet.
    fn find(&self, gvk: &Gvk) -> Option<Arc<KindModel>>;

    /// Returns the Terraform provider schemas that the `schemas` setting lists.
    fn provider_schemas(&self) -> Option<Arc<ProviderSchemas>>;
}

impl KindModel {
    pub fn of(gvk: &Gvk, is_managed: bool, custom: Option<&dyn UserSchemas>) -> Option<Arc<Self>> {
        if gvk.is_built_in() {
            return built_in_kind(gvk);
        }
        let defined = custom.and_then(|custom| custom.find(gvk));
        defined.or_else(|| bundled::kind(gvk)).or_else(|| is_managed.then(managed::model))
    }
}

fn built_in_kind(gvk: &Gvk) -> Option<Arc<KindModel>> {
    static KINDS: Cache<KindModel> = LazyLock::new(Mutex::default);
    let name = row_name(gvk);
    cached(&KINDS, &name, || {
        let mut model = KindModel::new(definition(&name)?, KindFacts::built_in(gvk));
        // The facts are for every version of a kind, but `autoscaling/v1` shows no conditions.
        if model.conditions().is_empty() {
            model.facts.conditions.clear();
            model.facts.waits.retain(|wait| !wait.expression.starts_with(CONDITION));
        }
        Some(model)
    })
}
