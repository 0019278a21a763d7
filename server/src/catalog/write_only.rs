//! Write-only attributes: the embedded catalog, and those in a provider's own schema.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::model::{Version, VersionRange};
use crate::text::camel_case;

/// `schemas/README.md` says where these come from.
#[derive(Deserialize)]
pub struct Catalog {
    /// The release of each Terraform provider that was examined.
    providers: HashMap<String, String>,
    /// Each ephemeral resource that has a stored namesake.
    pub ephemeral: HashMap<String, Ephemeral>,
    pub attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
pub struct Ephemeral {
    /// All that can be read.
    pub attributes: Vec<String>,
    /// All that can be set.
    pub arguments: Vec<String>,
    pub required: Vec<String>,
}

impl Catalog {
    /// The release that was examined, of the provider of a resource.
    pub fn examined_in(&self, type_name: &str) -> Option<Version> {
        Version::parse(self.providers.get(provider_of(type_name))?)
    }
}

pub fn provider_of(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or_default()
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schemas/data/write-only.json"))
        .expect("the embedded catalog is tested")
});

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub resource: String,
    #[serde(flatten)]
    pub names: AttributeNames,
    pub conflicts_with_twin: bool,
    pub twin_is_sensitive: bool,
    pub version_type: Option<String>,
    pub value_needs_version: bool,
    pub version_needs_value: bool,
    pub is_required: bool,
    pub pulumi: Option<Bridged>,
}

/// An attribute and its relatives, in one tool's spelling.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AttributeNames {
    /// The blocks that it is nested in.
    pub blocks: Vec<String>,
    pub name: String,
    /// The ordinary attribute.
    pub twin: Option<String>,
    pub version: Option<String>,
    pub has_flag: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Bridged {
    pub package: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(flatten)]
    pub names: AttributeNames,
    releases: HashMap<String, Vec<ReleaseRun>>,
}

/// Releases of an SDK that all have, or all lack, a property.
#[derive(Clone, Debug, Deserialize)]
struct ReleaseRun {
    from: String,
    to: Option<String>,
    present: bool,
}

impl ReleaseRun {
    fn covers(&self, range: VersionRange) -> bool {
        let is_within = |to: &String| {
            Version::parse(to).is_some_and(|to| range.before <= VersionRange::exactly(to).before)
        };
        Version::parse(&self.from).is_some_and(|from| range.all_from(from))
            && self.to.as_ref().is_none_or(is_within)
    }
}

impl Bridged {
    /// Whether every release in `range`, or else the newest, has the property. `None` if that is not certain.
    pub fn has(&self, property: &str, range: Option<VersionRange>) -> Option<bool> {
        let runs = self.releases.get(property)?;
        range.map_or(runs.last(), |range| runs.iter().find(|run| run.covers(range))).map(|run| run.present)
    }
}

impl AttributeNames {
    pub fn in_camel_case(&self) -> Self {
        let optional = |name: &Option<String>| name.as_deref().map(camel_case);
        Self {
            blocks: self.blocks.iter().map(|block| camel_case(block)).collect(),
            name: camel_case(&self.name),
            twin: optional(&self.twin),
            version: optional(&self.version),
            has_flag: optional(&self.has_flag),
        }
    }
}

impl Attribute {
    pub fn provider(&self) -> &str {
        provider_of(&self.resource)
    }

    /// The provider release in which it is known to exist.
    pub fn examined_in(&self) -> Option<Version> {
        CATALOG.examined_in(&self.resource)
    }
}

/// The write-only attributes in the output of `terraform providers schema -json`, which says nothing of pairing.
pub fn from_provider_schemas(schemas: &Value) -> Vec<Attribute> {
    let mut found = Vec::new();
    let resources = members(&schemas["provider_schemas"])
        .flat_map(|(_, provider)| members(&provider["resource_schemas"]));
    let mut pending: Vec<_> =
        resources.map(|(resource, schema)| (resource, Vec::new(), &schema["block"])).collect();
    while let Some((resource, blocks, block)) = pending.pop() {
        for (name, attribute) in
            members(&block["attributes"]).filter(|(_, attribute)| attribute["write_only"] == true)
        {
            let names =
                AttributeNames { blocks: blocks.clone(), name: name.clone(), ..AttributeNames::default() };
            found.push(Attribute {
                resource: resource.clone(),
                names,
                is_required: attribute["required"] == true,
                ..Attribute::default()
            });
        }
        let nested_blocks = members(&block["block_types"]).map(|(name, nested)| (name, &nested["block"]));
        let nested_types =
            members(&block["attributes"]).map(|(name, attribute)| (name, &attribute["nested_type"]));
        for (name, inner) in nested_blocks.chain(nested_types).filter(|(_, inner)| inner.is_object()) {
            pending.push((resource, [&blocks[..], std::slice::from_ref(name)].concat(), inner));
        }
    }
    found
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
