//! Which managed resources are upjet's, and its deadline.

use super::duration::HOUR;
use super::kind::Gvk;

/// Released upjet gives every asynchronous create, update and delete this long.
pub const DEADLINE: i64 = HOUR;

/// The API groups of providers that upjet generates, without the service before them.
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

fn is_in(gvk: &Gvk, providers: &[&str]) -> bool {
    // Namespaced resources have an `m` in their group.
    let group = format!(".{}", gvk.group.replace(".m.", "."));
    providers
        .iter()
        .any(|provider| group.strip_suffix(provider).is_some_and(|service| service.ends_with('.')))
}

/// `None` where that is not known.
pub fn manages(gvk: &Gvk) -> Option<bool> {
    if gvk.is_built_in() || is_in(gvk, &WRITTEN_BY_HAND) {
        return Some(false);
    }
    is_in(gvk, &GENERATED).then(|| !is_provider_configuration(gvk))
}

fn is_provider_configuration(gvk: &Gvk) -> bool {
    matches!(&*gvk.kind, "ProviderConfig" | "ClusterProviderConfig" | "ProviderConfigUsage" | "StoreConfig")
}

/// A resource written against the plugin SDK's oldest interface never sees the deadline. Only this one is known.
pub fn ignores_deadline(gvk: &Gvk) -> bool {
    gvk.kind == "Instance" && is_in(gvk, &["filestore.gcp.upbound.io"])
}
