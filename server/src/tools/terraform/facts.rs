//! What Terraform does with write-only attributes, beyond what a provider's schema says.

use crate::catalog::write_only::CATALOG;
use crate::catalog::write_only::provider_of;
use crate::model::{Version, VersionRange};
use crate::text::snake_case;

/// The first release of Terraform, and of OpenTofu, that has them.
pub const TERRAFORM_SINCE: Version = Version(1, 11, 0);

/// The releases of `provider`, which makes `type_name`, that these constraints allow. `None` if they allow none.
/// `terraform init` takes the newest that is allowed, so older ones count only where the catalog's newest is not.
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

/// Whether the provider sends an update of another argument without the write-only value, unless the version changes
/// too. Helm then removes the value, and a parameter is given an empty one.
pub fn drops_value_on_update(type_name: &str) -> bool {
    matches!(type_name, "helm_release" | "aws_ssm_parameter")
}

/// Whether the provider replaces the resource when the attribute is first used, or when its version changes.
/// A plan against a state with the twin shows that, in aws 6.46, google 7.33 and azurerm 4.74.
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

/// Whether a switch to the attribute is known to update the resource in place.
pub fn is_updated_by_switch(type_name: &str, attribute: &str) -> bool {
    sets_a_login(type_name, attribute) || type_name == "azurerm_key_vault_secret"
}

/// Whether the attribute sets the password of a database's login, on an update as well.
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

/// Whether this function gives text that does not convert to a number.
pub fn is_never_numeric(function: &str) -> bool {
    const DIGESTS: [&str; 6] = ["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"];
    DIGESTS.contains(&function.strip_prefix("file").unwrap_or(function))
        || matches!(function, "bcrypt" | "uuid" | "uuidv5" | "timestamp" | "plantimestamp")
}

/// Whether an attribute of a resource or data source is plainly a secret, and not just a name or an address.
pub fn is_secret(type_name: &str, attribute: &str) -> bool {
    let is_content = match type_name {
        "random_password" => attribute == "result",
        "random_bytes" => matches!(attribute, "base64" | "hex"),
        "azurerm_key_vault_secret" => attribute == "value",
        "local_sensitive_file" => matches!(attribute, "content" | "content_base64"),
        "vault_generic_secret" | "vault_kv_secret" | "vault_kv_secret_v2" => attribute == "data_json",
        _ => false,
    };
    is_content || is_secret_name(attribute)
}

/// Whether the name of a key, a variable or an attribute says that it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    const ENDINGS: [&str; 16] = [
        "password",
        "passphrase",
        "secret",
        "secretstring",
        "secretdata",
        "secretbinary",
        "secretkey",
        "secretaccesskey",
        "token",
        "apikey",
        "privatekey",
        "privatekeypem",
        "privatekeyopenssh",
        "kubeconfig",
        "kubeconfigraw",
        "connectionstring",
    ];
    let letters = name.to_lowercase().replace(['_', '-', '.'], "");
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
}

/// Whether some word of a name is one that people use for a secret, in the singular or the plural.
pub fn has_secret_word(name: &str) -> bool {
    const WORDS: [&str; 6] = ["credential", "key", "pass", "passwd", "pw", "pwd"];
    let is_one = |word: &str| is_secret_name(word) || WORDS.contains(&word);
    let words = if name.contains(char::is_lowercase) { snake_case(name) } else { name.to_lowercase() };
    is_secret_name(name)
        || words
            .split(|c: char| !c.is_alphabetic())
            .any(|word| is_one(word) || word.strip_suffix('s').is_some_and(is_one))
}

/// Whether the last word of a name says that it holds an address or an identifier.
pub fn is_plain_name(name: &str) -> bool {
    const WORDS: [&str; 27] = [
        "address",
        "arn",
        "bucket",
        "database",
        "dbname",
        "domain",
        "email",
        "endpoint",
        "engine",
        "environment",
        "fqdn",
        "host",
        "hostname",
        "id",
        "location",
        "login",
        "name",
        "namespace",
        "port",
        "region",
        "stage",
        "tenant",
        "uri",
        "url",
        "user",
        "username",
        "zone",
    ];
    let words = if name.contains(char::is_lowercase) { snake_case(name) } else { name.to_lowercase() };
    words.rsplit(['_', '-', '.']).next().is_some_and(|last| WORDS.contains(&last))
}

/// Whether a resource only makes up a value. Its ephemeral form makes another on each run.
pub fn is_generated(type_name: &str) -> bool {
    type_name.starts_with("random_")
        || matches!(type_name, "tls_private_key" | "aws_secretsmanager_random_password")
}

/// Whether the name of each of its write-only attributes is known to end in `_wo`. Vault has others.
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
