//! Says what upjet's providers do with Terraform's write-only attributes.

use std::borrow::Cow;
use std::rc::Rc;

use crate::analysis::{Omission, Slot, WriteOnlyHandling};
use crate::catalog::managed;
use crate::catalog::write_only::{Attribute, CATALOG};
use crate::model::{Gvk, Object};

/// The providers offer the write-only attributes of these Terraform resources as plain fields. Each resource is listed
/// with its group. All their other write-only attributes are offered as references to a Secret.
const PLAIN_FIELDS: [(&str, &str); 8] = [
    ("acm.aws", "aws_acm_certificate"),
    ("docdb.aws", "aws_docdb_cluster"),
    ("redshiftserverless.aws", "aws_redshiftserverless_namespace"),
    ("dbformysql.azure", "azurerm_mysql_flexible_server"),
    ("dbforpostgresql.azure", "azurerm_postgresql_flexible_server"),
    ("dbforpostgresql.azure", "azurerm_postgresql_server"),
    ("keyvault.azure", "azurerm_key_vault_secret"),
    ("sql.azure", "azurerm_mssql_job_credential"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum InUpjet {
    PlainField,
    Omitted,
}

/// Says what a managed resource of this group does with the write-only attributes of `terraform_resource`.
fn in_upjet(gvk: &Gvk, terraform_resource: &str) -> Option<InUpjet> {
    let group = gvk.group.strip_suffix(".upbound.io")?;
    match group.trim_end_matches(".m") {
        group if group.ends_with(".gcp") => {
            terraform_resource.starts_with("google_").then_some(InUpjet::Omitted)
        }
        group => PLAIN_FIELDS.contains(&(group, terraform_resource)).then_some(InUpjet::PlainField),
    }
}

pub fn slots(object: &Object) -> Vec<Slot<'_>> {
    let Some(gvk) = object.gvk() else { return Vec::new() };
    if !managed::is_upjet(object) {
        return Vec::new();
    }
    let parameters = ["forProvider", "initProvider"].map(|part| object.body.all_at(&["spec", part])).concat();
    let mut slots = Vec::new();
    for attribute in &CATALOG.attributes {
        let Some(treatment) = in_upjet(gvk, &attribute.resource) else { continue };
        for root in &parameters {
            slots.extend(Slot::all_under(
                root,
                Cow::Borrowed(attribute),
                attribute.names.in_camel_case(),
                Rc::new(treatment),
            ));
        }
    }
    slots
}

impl WriteOnlyHandling for InUpjet {
    fn has(&self, _: &Attribute, _: &str) -> Option<bool> {
        Some(*self == Self::PlainField)
    }

    fn stored_anyway(&self, _: &Attribute, name: &str) -> Option<String> {
        Some(format!(
            "`{name}` is stored in this object's spec, where anyone who can read the object can see it. Use the attribute that refers to a Secret."
        ))
    }

    fn omission(&self, _: &Attribute) -> Option<Omission> {
        Some(Omission {
            provider: "provider-upjet-gcp (as of 3.0.0)".to_owned(),
            instead: Some("the ordinary attribute's Secret reference"),
        })
    }

    fn fate(&self, _: &Attribute, exists: bool) -> Option<String> {
        let fate = if exists {
            "The value **is stored** in this object's spec, where anyone who can read the object can see it."
        } else {
            "**left out** of provider-upjet-gcp"
        };
        Some(fate.to_owned())
    }
}
