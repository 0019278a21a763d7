//! Looks up write-only attributes in the embedded catalog.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::release_runs::{Release, ReleaseRuns};
use crate::model::{Version, VersionRange};
use crate::text::camel_case;

/// `schemas/README.md` says where the catalog's facts come from.
#[derive(Deserialize)]
pub struct Catalog {
    /// Each Terraform provider maps to its releases that were read, oldest first.
    providers: HashMap<String, Vec<Release>>,
    ephemeral: HashMap<String, ReleaseRuns<Ephemeral>>,
    pub attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
pub struct Ephemeral {
    /// These are all the names that can be read.
    pub attributes: Vec<String>,
    /// These are all the names that can be set.
    pub arguments: Vec<String>,
    pub required: Vec<String>,
}

impl Catalog {
    /// Returns the newest release that was read of the provider of the resource `type_name`.
    pub fn examined_in(&self, type_name: &str) -> Option<Version> {
        Some(self.providers.get(provider_of(type_name))?.last()?.0)
    }

    /// Returns the ephemeral resource of this name, release by release.
    pub fn ephemeral_releases(&self, type_name: &str) -> Option<&ReleaseRuns<Ephemeral>> {
        self.ephemeral.get(type_name)
    }

    /// Returns the ephemeral resource of this name, if it is the same in every release in `range`.
    pub fn ephemeral(&self, type_name: &str, range: VersionRange) -> Option<&Ephemeral> {
        let runs = self.ephemeral.get(type_name)?;
        match runs.facts(range)[..] {
            [form] if runs.has(range)? => Some(form),
            _ => None,
        }
    }
}

pub fn provider_of(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or_default()
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schemas/data/write-only.json"))
        .expect("the embedded catalog is tested")
});

/// Each attribute that has been applied in its twin's place maps to what happened. The key is the attribute's resource,
/// blocks and name, joined by hyphens.
static SWITCHES: LazyLock<HashMap<String, ReleaseRuns<Switch>>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schemas/data/write-only-switches.json"))
        .expect("the embedded catalog is tested")
});

#[derive(Deserialize)]
struct Switch {
    keeps_twin: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub resource: String,
    #[serde(flatten)]
    pub names: AttributeNames,
    pub twin_is_sensitive: bool,
    /// A value can move between the attribute and its twin without conversion.
    pub twin_has_same_type: bool,
    pub is_required: bool,
    /// An attribute outside the catalog has no runs.
    pub releases: ReleaseRuns<Pairing>,
    pub pulumi: Option<Bridged>,
}

/// A `Pairing` says what a provider demands of an attribute, its version and its twin. A `false` may also be a fact
/// that is not known.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pairing {
    /// The type is `None` if the attribute has no version.
    pub version_type: Option<VersionType>,
    pub version_is_whole: bool,
    pub version_is_positive: bool,
    pub value_needs_version: bool,
    pub version_needs_value: bool,
    /// These attributes and blocks are refused beside the attribute, whatever their values. The twin is usually one of
    /// them.
    pub conflicts: Vec<String>,
    /// The provider accepts the value alone, and never sends it.
    pub is_dropped_without_version: bool,
    pub is_dropped_at_zero: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VersionType {
    Number,
    String,
}

impl Pairing {
    /// Returns the demands that both pairings make.
    fn shared_with(mut self, other: &Self) -> Self {
        if self.version_type != other.version_type {
            self.version_type = None;
        }
        self.version_is_whole &= other.version_is_whole;
        self.version_is_positive &= other.version_is_positive;
        self.value_needs_version &= other.value_needs_version;
        self.version_needs_value &= other.version_needs_value;
        self.conflicts.retain(|name| other.conflicts.contains(name));
        self.is_dropped_without_version &= other.is_dropped_without_version;
        self.is_dropped_at_zero &= other.is_dropped_at_zero;
        self
    }
}

/// `AttributeNames` holds the names of an attribute and its companions, in one tool's spelling.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct AttributeNames {
    /// The attribute is nested in these blocks.
    pub blocks: Vec<String>,
    pub name: String,
    /// The twin is the ordinary attribute, whose value is stored in the state.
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
    releases: HashMap<String, Vec<SdkReleaseRun>>,
}

/// An `SdkReleaseRun` is a run of releases that all have, or all lack, a property.
#[derive(Clone, Debug, Deserialize)]
struct SdkReleaseRun {
    from: String,
    to: Option<String>,
    present: bool,
}

impl SdkReleaseRun {
    fn covers(&self, range: VersionRange) -> bool {
        let is_within = |to: &String| {
            Version::parse(to).is_some_and(|to| range.before <= VersionRange::exactly(to).before)
        };
        Version::parse(&self.from).is_some_and(|from| range.all_from(from))
            && self.to.as_ref().is_none_or(is_within)
    }
}

impl Bridged {
    /// Returns whether every release in `range` has the property, or `None` if that is not certain. Without a range,
    /// the newest release decides.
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

    pub fn is_catalogued(&self) -> bool {
        self.releases.newest().is_some()
    }

    /// Returns whether the state keeps the twin's last value after a switch to this attribute, in every release in
    /// `range` that has the attribute.
    pub fn keeps_twin(&self, range: VersionRange) -> bool {
        let path = [&self.resource].into_iter().chain(&self.names.blocks).chain([&self.names.name]);
        let key = path.map(String::as_str).collect::<Vec<_>>().join("-");
        let switches = SWITCHES.get(&key).map(|runs| runs.facts(range)).unwrap_or_default();
        !switches.is_empty() && switches.iter().all(|switch| switch.keeps_twin)
    }

    /// Returns what is demanded by every release in `range` that has the attribute, or `None` if that is not known.
    pub fn pairing(&self, range: VersionRange) -> Option<Pairing> {
        let all = self.releases.facts(range);
        let (&first, rest) = all.split_first()?;
        Some(rest.iter().copied().fold(first.clone(), Pairing::shared_with))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ephemeral_form_is_that_of_the_release() {
        let form = |version| CATALOG.ephemeral("aws_ssm_parameter", VersionRange::parse(version).unwrap());
        assert!(form("5.75.1").is_none());
        assert_eq!(form("5.100.0").unwrap().arguments, ["arn", "with_decryption"]);
        assert_eq!(form("6.46.0").unwrap().arguments, ["arn", "region", "with_decryption"]);
        assert_eq!(form("6.46.0").unwrap().required, ["arn"]);
    }

    #[test]
    fn only_the_data_of_a_kubernetes_secret_is_known_to_stay() {
        let newest =
            |attribute: &Attribute| VersionRange::exactly(CATALOG.examined_in(&attribute.resource).unwrap());
        let kept = CATALOG.attributes.iter().filter(|attribute| attribute.keeps_twin(newest(attribute)));
        let names: Vec<_> = kept.map(|attribute| (&*attribute.resource, &*attribute.names.name)).collect();
        // The finding's advice is for a Secret, so another attribute here needs its own.
        assert_eq!(names, [("kubernetes_secret", "data_wo"), ("kubernetes_secret_v1", "data_wo")]);
    }

    #[test]
    fn a_range_has_only_the_rules_that_all_its_releases_share() {
        let user =
            CATALOG.attributes.iter().find(|attribute| attribute.resource == "google_sql_user").unwrap();
        let pairing = user.pairing(VersionRange::parse(">= 6.30, < 7.5").unwrap()).unwrap();
        assert!(pairing.version_needs_value && !pairing.value_needs_version);
        assert_eq!(pairing.conflicts, ["password"]);
    }
}
