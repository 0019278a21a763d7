use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::Language;
use crate::catalog::UserSchemas;
use crate::rules::Severity;
use crate::runtime::releases;
use crate::runtime::version::VersionRange;
use crate::source::{FileId, Sources};

/// All that a rule knows besides the resource.
#[derive(Clone)]
pub struct Context {
    pub file: FileId,
    pub language: Language,
    pub sources: Sources,
    pub proposals: Vec<Proposal>,
    pub versions: BTreeMap<Package, Pin>,
    /// `None` turns a rule off.
    pub severities: BTreeMap<&'static str, Option<Severity>>,
    pub index: Option<Arc<dyn WorkspaceIndex>>,

    /// `schemas` is set, so a provider may have attributes of any name.
    pub lists_schemas: bool,
    /// Edits are compared with a revision that the user named, and not just with `HEAD`.
    pub has_chosen_base: bool,
}

/// What a search of the whole workspace has found.
pub trait WorkspaceIndex: UserSchemas {
    /// `None` outside any workspace.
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
    /// With no settings, versions or schemas.
    pub fn new(file: FileId, language: Language, sources: Sources) -> Self {
        Self {
            file,
            language,
            sources,
            proposals: Vec::new(),
            versions: BTreeMap::new(),
            severities: BTreeMap::new(),
            index: None,
            lists_schemas: false,
            has_chosen_base: false,
        }
    }

    pub fn user_schemas(&self) -> Option<&dyn UserSchemas> {
        Some(self.index.as_deref()?)
    }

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
