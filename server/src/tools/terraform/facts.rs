//! What Terraform does with write-only attributes, beyond what a provider's schema says.

use crate::model::Version;

/// The first release of Terraform, and of OpenTofu, that has them.
pub const TERRAFORM_SINCE: Version = Version(1, 11, 0);

/// The provider release that brought an ephemeral resource, where that is known.
pub fn ephemeral_since(type_name: &str) -> Option<Version> {
    (type_name == "random_password").then_some(Version(3, 7, 0))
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
