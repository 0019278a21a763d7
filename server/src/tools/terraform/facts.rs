//! These facts say what Terraform does with write-only attributes, beyond what a provider's schema says.

use crate::catalog::write_only::CATALOG;
use crate::catalog::write_only::provider_of;
use crate::model::{Version, VersionRange};

/// This is the first release of Terraform, and of OpenTofu, that has write-only attributes.
pub const TERRAFORM_SINCE: Version = Version(1, 11, 0);

/// Returns the releases of `provider`, which makes `type_name`, that the constraints allow, or `None` if they allow no
/// release. `terraform init` takes the newest allowed release, so older releases count only if the catalog's newest is
/// not allowed.
pub fn provider_releases<'a>(
    constraints: impl IntoIterator<Item = &'a (String, VersionRange)>,
    provider: &str,
    type_name: &str,
) -> Option<VersionRange> {
    let mut bounds = constraints.into_iter().filter(|(name, _)| name == provider);
    let allowed = bounds.try_fold(VersionRange::ANY, |allowed, (_, bound)| allowed.intersect(*bound))?;
    let newest = CATALOG.examined_in(type_name).map(|from| VersionRange { from, ..VersionRange::ANY });
    newest.and_then(|newest| allowed.intersect(newest)).or(Some(allowed))
}

/// Returns whether the provider sends an update of another argument without the write-only value, unless the version
/// changes too. Helm then removes the value, and a parameter is given an empty value.
pub fn drops_value_on_update(type_name: &str) -> bool {
    matches!(type_name, "helm_release" | "aws_ssm_parameter")
}

/// Returns whether the provider replaces the resource when the attribute is first used, or when its version changes. A
/// plan against a state with the twin shows that, in aws 6.46, google 7.33 and azurerm 4.74.
pub fn is_replaced_by_switch(type_name: &str) -> bool {
    const RESOURCES: [&str; 7] = [
        "aws_kms_ciphertext",
        "aws_transfer_host_key",
        "google_compute_region_ssl_certificate",
        "google_compute_ssl_certificate",
        "google_compute_vpn_tunnel",
        "google_monitoring_uptime_check_config",
        "google_secret_manager_secret_version",
    ];
    RESOURCES.contains(&type_name)
}

/// Returns whether a switch to the attribute is known to update the resource in place.
pub fn is_updated_by_switch(type_name: &str, attribute: &str) -> bool {
    sets_a_login(type_name, attribute) || type_name == "azurerm_key_vault_secret"
}

/// Returns whether the attribute sets the password of a database's login, on an update as well.
pub fn sets_a_login(type_name: &str, attribute: &str) -> bool {
    const RESOURCES: [&str; 13] = [
        "aws_db_instance",
        "aws_docdb_cluster",
        "aws_rds_cluster",
        "aws_redshift_cluster",
        "aws_redshiftserverless_namespace",
        "azurerm_mssql_server",
        "azurerm_mysql_flexible_server",
        "azurerm_postgresql_flexible_server",
        "azurerm_postgresql_server",
        "google_alloydb_user",
        "google_sql_database_instance",
        "google_sql_user",
        "postgresql_role",
    ];
    RESOURCES.contains(&type_name) && attribute.contains("password")
}

pub fn is_kubernetes_secret(type_name: &str) -> bool {
    matches!(type_name, "kubernetes_secret" | "kubernetes_secret_v1")
}

/// Returns whether this function gives text that does not convert to a number.
pub fn is_never_numeric(function: &str) -> bool {
    const DIGESTS: [&str; 6] = ["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"];
    DIGESTS.contains(&function.strip_prefix("file").unwrap_or(function))
        || matches!(function, "bcrypt" | "uuid" | "uuidv5" | "timestamp" | "plantimestamp")
}

/// Returns whether a resource only makes up a value. Its ephemeral form makes a new value on each run.
pub fn is_generated(type_name: &str) -> bool {
    type_name.starts_with("random_")
        || matches!(type_name, "tls_private_key" | "aws_secretsmanager_random_password")
}

/// Returns whether all the write-only attributes of this type's provider are known to end in `_wo`. Some of Vault's do
/// not.
pub fn names_every_write_only_attribute(type_name: &str) -> bool {
    const PROVIDERS: [&str; 12] = [
        "aws",
        "azuread",
        "azurerm",
        "google",
        "helm",
        "kubernetes",
        "local",
        "null",
        "postgresql",
        "random",
        "time",
        "tls",
    ];
    PROVIDERS.contains(&provider_of(type_name))
}
