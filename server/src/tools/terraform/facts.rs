//! What Terraform does with write-only attributes, beyond what a provider's schema says.

use crate::catalog::write_only::CATALOG;
use crate::catalog::write_only::provider_of;
use crate::model::{Requirements, Version, VersionRange};

/// The first release of Terraform, and of OpenTofu, that has them.
pub const TERRAFORM_SINCE: Version = Version(1, 11, 0);

/// The releases of `provider`, which makes `type_name`, that a module may run with. `None` if it allows none.
/// `terraform init` takes the newest that is allowed, so older ones count only where the catalog's newest is not.
pub fn provider_releases(
    requirements: &Requirements,
    provider: &str,
    type_name: &str,
) -> Option<VersionRange> {
    let mut bounds = requirements.providers.iter().filter(|(name, _)| name == provider);
    let allowed = bounds.try_fold(VersionRange::ANY, |allowed, (_, bound)| allowed.intersect(*bound))?;
    let newest = CATALOG.examined_in(type_name).map(|from| VersionRange { from, ..VersionRange::ANY });
    newest.and_then(|newest| allowed.intersect(newest)).or(Some(allowed))
}

/// Whether this function gives text that does not convert to a number.
pub fn is_never_numeric(function: &str) -> bool {
    const DIGESTS: [&str; 6] = ["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"];
    DIGESTS.contains(&function.strip_prefix("file").unwrap_or(function))
        || matches!(function, "bcrypt" | "uuid" | "uuidv5" | "timestamp" | "plantimestamp")
}

/// Whether an attribute of a resource or data source is plainly a secret, and not just a name or an address.
pub fn is_secret(type_name: &str, attribute: &str) -> bool {
    const SECRET_ENDINGS: [&str; 8] = [
        "password",
        "secret",
        "secret_string",
        "secret_data",
        "secret_binary",
        "token",
        "private_key",
        "private_key_pem",
    ];
    matches!((type_name, attribute), ("random_password", "result") | ("azurerm_key_vault_secret", "value"))
        || SECRET_ENDINGS.iter().any(|ending| attribute.ends_with(ending))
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
