//! Defines the settings of `iac-ls.toml`. An editor's settings have the same shape.

mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
pub use write::add_proposals;

use crate::analysis::{Context, Package, Pin, Proposal, Severity};
use crate::model::VersionRange;
use crate::source::Patterns;
use crate::text::code;
use crate::tools::TOOLBOX;

pub const FILE_NAME: &str = "iac-ls.toml";

/// Settings for iac-ls. The nearest iac-ls.toml above a file applies.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "iac-ls.toml", !default))]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Unreleased features that your builds implement.
    proposals: Option<Vec<Proposal>>,
    /// Files or folders with CRDs, XRDs or Terraform provider schemas, besides those found in the workspace.
    schemas: Option<Vec<PathBuf>>,
    /// Files not to check, as .gitignore patterns.
    exclude: Option<Vec<String>>,
    /// Provider versions or ranges. They override what lock files say.
    #[cfg_attr(test, schemars(with = "BTreeMap<Package, String>"))]
    versions: BTreeMap<Package, Constraint>,
    /// A severity for a rule, or "off".
    #[cfg_attr(test, schemars(schema_with = "tests::rules_schema"))]
    rules: BTreeMap<RuleId, Level>,
    /// Other severities for some files. They outrank `rules`, and a later one outranks an earlier one.
    overrides: Vec<Override>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a table with `paths` and `rules`")]
struct Override {
    /// The files that it applies to, as .gitignore patterns.
    paths: Vec<String>,
    /// A severity for a rule, or "off".
    #[cfg_attr(test, schemars(schema_with = "tests::rules_schema"))]
    rules: BTreeMap<RuleId, Level>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Constraint(VersionRange, String);

impl TryFrom<String> for Constraint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let range = VersionRange::parse(&text)
            .ok_or_else(|| format!("{} is not a version such as \"4.18.2\"", code(&text)))?;
        Ok(Self(range, text))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RuleId(&'static str);

impl<'de> Deserialize<'de> for RuleId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        TOOLBOX
            .rule(&id)
            .map(|rule| Self(rule.id))
            .ok_or_else(|| serde::de::Error::custom(TOOLBOX.no_such_rule(&id)))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Hint => Some(Severity::Hint),
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl Config {
    fn patterns(&self, roots: &[PathBuf]) -> Result<PathSettings> {
        let overrides = self.overrides.iter().map(|each| Patterns::new(&each.paths, roots).map(Arc::new));
        Ok(PathSettings {
            exclude: self.exclude.as_ref().map(|patterns| Patterns::new(patterns, roots)).transpose()?,
            overrides: overrides.collect::<Result<_>>()?,
        })
    }
}

/// `PathSettings` holds the compiled patterns of a configuration.
#[derive(Clone, Default)]
struct PathSettings {
    exclude: Option<Patterns>,
    overrides: Vec<Arc<Patterns>>,
}

/// `Settings` pairs a configuration with the folder that its paths start from.
#[derive(Clone)]
pub struct Settings {
    config: Config,
    root: PathBuf,
    source: String,
    /// An error starts with this text, which says where the settings are written.
    pub place: String,
    patterns: PathSettings,
    /// Each error says why a setting was left out.
    pub errors: Vec<String>,
}

impl Settings {
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the proposals that are turned on, or `None` if `proposals` is not set.
    pub fn proposals(&self) -> Option<&[Proposal]> {
        self.config.proposals.as_deref()
    }

    /// Returns the listed paths, or `None` if `schemas` is not set.
    pub fn schemas(&self) -> Option<Vec<PathBuf>> {
        Some(self.config.schemas.as_ref()?.iter().map(|path| self.root.join(path)).collect())
    }

    /// Returns whether `path` is excluded, or `None` if `exclude` is not set.
    pub fn excludes(&self, path: &Path) -> Option<bool> {
        Some(self.patterns.exclude.as_ref()?.matches(path))
    }

    /// Overrides in `context` what these settings set, and leaves the rest.
    pub fn apply_to(&self, context: &mut Context) {
        if let Some(proposals) = &self.config.proposals {
            context.proposals.clone_from(proposals);
        }
        for (package, Constraint(range, written)) in &self.config.versions {
            context.versions.insert(
                *package,
                Pin { range: *range, written: written.clone(), source: self.source.clone() },
            );
        }
        let severities = |rules: &BTreeMap<RuleId, Level>| {
            rules.iter().map(|(id, level)| (id.0, level.severity())).collect()
        };
        context.severities.set(None, severities(&self.config.rules));
        for (each, paths) in self.config.overrides.iter().zip(&self.patterns.overrides) {
            context.severities.set(Some(paths.clone()), severities(&each.rules));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::TOOLBOX;

    pub fn rules_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let level = generator.subschema_for::<Level>();
        let described = TOOLBOX.rules.iter().map(|rule| {
            let mut schema = level.clone();
            schema.insert("description".into(), rule.summary.into());
            (rule.id.to_owned(), schema.to_value())
        });
        let properties: serde_json::Map<_, _> = described.collect();
        schemars::json_schema!({"type": "object", "properties": properties, "additionalProperties": false})
    }

    fn schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Config>()
            .to_value()
    }

    #[test]
    fn the_json_schema_is_current() {
        crate::testing::assert_generated("editors/vscode/iac-ls.schema.json", &format!("{:#}\n", schema()));
    }

    #[test]
    fn the_extension_has_a_setting_for_every_key() {
        let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/package.json");
        let manifest: serde_json::Value =
            serde_json::from_str(&std::fs::read_to_string(manifest).unwrap()).unwrap();
        for key in schema()["properties"].as_object().unwrap().keys() {
            assert!(
                manifest["contributes"]["configuration"]["properties"][format!("iac-ls.{key}")].is_object(),
                "{key}"
            );
        }
    }
}
