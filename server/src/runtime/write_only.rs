//! What Terraform and upjet do with write-only attributes, beyond what a provider's schema says.

use super::kind::Gvk;
use super::version::Version;

/// The first release of Terraform, and of OpenTofu, that has them.
pub const TERRAFORM_SINCE: Version = Version(1, 11, 0);

/// The provider release that brought an ephemeral resource, where that is known.
pub fn ephemeral_since(type_name: &str) -> Option<Version> {
    (type_name == "random_password").then_some(Version(3, 7, 0))
}

/// The Terraform resources whose write-only attribute provider-upjet-aws offers as a plain field, by service.
/// It offers the others as references to a Secret.
const PLAIN_IN_UPJET_AWS: [(&str, &str); 3] = [
    ("acm", "aws_acm_certificate"),
    ("docdb", "aws_docdb_cluster"),
    ("redshiftserverless", "aws_redshiftserverless_namespace"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InUpjet {
    PlainField,
    Omitted,
}

/// What a managed resource of this group makes of a write-only attribute of a Terraform resource.
pub fn in_upjet(gvk: &Gvk, terraform_resource: &str) -> Option<InUpjet> {
    let group = gvk.group.strip_suffix(".upbound.io")?;
    match group.trim_end_matches(".m").split_once('.')? {
        (service, "aws") => {
            PLAIN_IN_UPJET_AWS.contains(&(service, terraform_resource)).then_some(InUpjet::PlainField)
        }
        (_, "gcp") => terraform_resource.starts_with("google_").then_some(InUpjet::Omitted),
        _ => None,
    }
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
