//! Says which kinds are Crossplane's managed resources, and which of those kinds upjet generates.

use std::sync::{Arc, LazyLock};

use serde_json::json;

use super::{KindFacts, KindModel, Schema, custom};
use crate::model::{Gvk, Object};

/// These are the API groups of providers that upjet generates, without the service before them.
const GENERATED: [&str; 7] = [
    "aws.upbound.io",
    "azure.upbound.io",
    "azuread.upbound.io",
    "gcp.upbound.io",
    "vault.upbound.io",
    "keycloak.crossplane.io",
    "openstack.crossplane.io",
];
const WRITTEN_BY_HAND: [&str; 5] = [
    "helm.crossplane.io",
    "kubernetes.crossplane.io",
    "sql.crossplane.io",
    "tf.upbound.io",
    "opentofu.upbound.io",
];

pub fn is_in_provider(gvk: &Gvk, providers: &[&str]) -> bool {
    // Namespaced resources have an `m` in their group.
    let group = format!(".{}", gvk.group.replace(".m.", "."));
    providers
        .iter()
        .any(|provider| group.strip_suffix(provider).is_some_and(|service| service.ends_with('.')))
}

/// Returns whether upjet generates the kind, or `None` if that is not known.
pub fn is_generated(gvk: &Gvk) -> Option<bool> {
    if gvk.is_built_in() || is_in_provider(gvk, &WRITTEN_BY_HAND) {
        return Some(false);
    }
    is_in_provider(gvk, &GENERATED).then(|| !is_provider_configuration(gvk))
}

fn is_provider_configuration(gvk: &Gvk) -> bool {
    matches!(&*gvk.kind, "ProviderConfig" | "ClusterProviderConfig" | "ProviderConfigUsage" | "StoreConfig")
}

pub fn is_upjet(object: &Object) -> bool {
    object.gvk().and_then(is_generated) == Some(true)
}

pub fn has_for_provider(object: &Object) -> bool {
    !object.body.all_at(&["spec", "forProvider"]).is_empty()
}

pub fn is_managed(object: &Object) -> bool {
    has_for_provider(object) || is_upjet(object)
}

/// Returns the model that every managed resource fits.
pub fn model() -> Arc<KindModel> {
    static MODEL: LazyLock<Arc<KindModel>> = LazyLock::new(|| {
        let fields = json!({
            "atProvider": {"type": "object", "description": "What the provider last saw of the external resource."},
            "conditions": custom::crossplane_conditions(),
            "observedGeneration": {"type": "integer"},
        });
        let root = Schema::open_object_with(&json!({"type": "object", "properties": fields}));
        Arc::new(KindModel::new(Arc::new(root), KindFacts::crossplane()))
    });
    MODEL.clone()
}
