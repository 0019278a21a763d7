use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::Severity;
use crate::catalog::UserSchemas;
use crate::runtime::releases;
use crate::runtime::version::VersionRange;

/// All that a rule knows besides the resource.
#[derive(Clone, Default)]
pub struct Context {
    pub proposals: Vec<Proposal>,
    pub versions: BTreeMap<Package, Pin>,
    /// `None` turns a rule off.
    pub severities: BTreeMap<&'static str, Option<Severity>>,
    pub user_schemas: Option<Arc<dyn UserSchemas>>,
    pub project_files: Option<Arc<dyn ProjectFiles>>,
    /// `schemas` is set, so a provider may have attributes of any name.
    pub lists_schemas: bool,
    /// Edits are compared with a revision that the user named, and not just with `HEAD`.
    pub has_chosen_base: bool,
}

/// The other files of the project that a file belongs to.
pub trait ProjectFiles: Send + Sync {
    fn read(&self, relative_path: &str) -> Option<String>;

    /// Whether a file other than `own_name` may use `name`, which that file declares at its top level.
    fn is_used_elsewhere(&self, own_name: &str, name: &str) -> bool;

    /// Whether there is one around the file, or elsewhere in its workspace. `None` outside any workspace.
    fn has_pulumi_project(&self) -> Option<bool>;
}

/// A feature that no released runtime has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Proposal {
    SkipAwaitModes,
    UpjetTimeouts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "they are the keys of `[versions]`")]
pub enum Package {
    PulumiKubernetes,
    PulumiAws,
    PulumiGcp,
    PulumiAzure,
}

/// The versions of a package that may be in use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub range: VersionRange,
    pub written: String,
    /// The file or setting that says so.
    pub source: String,
}

impl Proposal {
    /// As `proposals` lists it.
    pub fn name(self) -> &'static str {
        match self {
            Self::SkipAwaitModes => "skip-await-modes",
            Self::UpjetTimeouts => "upjet-timeouts",
        }
    }
}

impl Package {
    /// By its name in a type token.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "kubernetes" => Self::PulumiKubernetes,
            "aws" => Self::PulumiAws,
            "gcp" => Self::PulumiGcp,
            "azure" => Self::PulumiAzure,
            _ => return None,
        })
    }
}

impl Context {
    pub fn has(&self, proposal: Proposal) -> bool {
        self.proposals.contains(&proposal)
    }

    /// The releases of pulumi-kubernetes that may be in use.
    pub fn provider(&self) -> VersionRange {
        let pin = self.versions.get(&Package::PulumiKubernetes);
        pin.map_or(VersionRange::exactly(releases::NEWEST), |pin| pin.range)
    }

    /// Those releases and where they were found, for a sentence.
    pub fn provider_name(&self) -> String {
        match self.versions.get(&Package::PulumiKubernetes) {
            Some(pin) => format!("{} {} (from {})", releases::PACKAGE, pin.written, pin.source),
            None => format!("{} {} (assumed)", releases::PACKAGE, releases::NEWEST),
        }
    }
}
