use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{Language, Selection, Severities, Severity};
use crate::catalog::UserSchemas;
use crate::model::jsonpath::Query;
use crate::model::{Gvk, Item, Object, VersionRange};
use crate::source::{FileId, FileSpan, Sources, remote_names, repository, repository_name};

/// All that a rule knows besides the item that it checks.
#[derive(Clone)]
pub struct Context {
    pub file: FileId,
    pub language: Language,
    pub sources: Sources,
    pub proposals: Vec<Proposal>,
    pub versions: BTreeMap<Package, Pin>,
    pub severities: Severities,
    pub selection: Arc<Selection>,
    pub index: Option<Arc<dyn WorkspaceIndex>>,
    /// The outermost folder around the file that the editor has open, or that the command was run on or in.
    pub workspace_folder: Option<PathBuf>,

    /// `schemas` is set, so a provider may have attributes of any name.
    pub lists_schemas: bool,
    /// Edits are compared with a revision that the user named, and not just with `HEAD`.
    pub has_chosen_base: bool,
    pub history: Option<History>,
    /// The file is read as git has it, and so are those that it is read with.
    pub is_past: bool,
    /// The file is read only for a proof or to be masked, so the migrations of its findings are not worked out.
    pub skips_migrations: bool,
}

/// The text that git has of a file. `None` if it has none, or that has not been read yet.
pub type History = Arc<dyn Fn(&Path, &Sources) -> Option<Arc<str>> + Send + Sync>;

/// What a search of the whole workspace has found.
pub trait WorkspaceIndex: UserSchemas {
    /// `None` outside any workspace.
    fn has_pulumi_project(&self) -> Option<bool>;

    /// From the class's own file, or else from the one definition or bundled kind that fits.
    fn group_of(&self, class: &GeneratedClass) -> Option<String>;

    /// The kinds that the workspace defines under a singular or plural name in lower case. They have no version.
    fn kinds_called(&self, name: &str) -> Vec<Gvk>;

    /// Where the definitions of a kind declare the field at `path`.
    fn declarations_of(&self, gvk: &Gvk, path: &Query) -> Vec<FileSpan>;
}

/// A custom kind as a generated SDK names it, with only the first label of its group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GeneratedClass {
    pub module: String,
    pub version: String,
    pub kind: String,
}

impl GeneratedClass {
    /// `None` unless `version` is one of an API.
    pub fn new(module: &str, version: &str, kind: &str) -> Option<Self> {
        let version = version.to_lowercase();
        let major = version.strip_prefix('v')?.split(['a', 'b']).next()?;
        major.parse::<u8>().ok()?;
        Some(Self { module: Self::plain(module), version, kind: kind.to_owned() })
    }

    /// A name without what differs between languages.
    pub fn plain(name: &str) -> String {
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }

    pub fn is_in(&self, group: &str) -> bool {
        Self::plain(group.split('.').next().unwrap_or_default()) == self.module
    }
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
pub enum Package {
    PulumiKubernetes,
    PulumiAws,
    PulumiGcp,
    PulumiAzure,
    PulumiPostgresql,
    PulumiVault,
    Kubectl,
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
    /// As `[versions]` lists it.
    pub fn name(self) -> &'static str {
        match self {
            Self::PulumiKubernetes => "pulumi-kubernetes",
            Self::PulumiAws => "pulumi-aws",
            Self::PulumiGcp => "pulumi-gcp",
            Self::PulumiAzure => "pulumi-azure",
            Self::PulumiPostgresql => "pulumi-postgresql",
            Self::PulumiVault => "pulumi-vault",
            Self::Kubectl => "kubectl",
        }
    }

    /// By its name in a type token.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "kubernetes" => Self::PulumiKubernetes,
            "aws" => Self::PulumiAws,
            "gcp" => Self::PulumiGcp,
            "azure" => Self::PulumiAzure,
            "postgresql" => Self::PulumiPostgresql,
            "vault" => Self::PulumiVault,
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
            severities: Severities::default(),
            selection: Arc::default(),
            index: None,
            workspace_folder: None,
            lists_schemas: false,
            has_chosen_base: false,
            history: None,
            is_past: false,
            skips_migrations: false,
        }
    }

    /// `None` if the configuration sets none for this file, and `Some(None)` if it turns the rule off.
    pub fn configured_severity(&self, rule: &str) -> Option<Option<Severity>> {
        self.severities.of(rule, self.file.path())
    }

    pub fn user_schemas(&self) -> Option<&dyn UserSchemas> {
        Some(self.index.as_deref()?)
    }

    /// Whether a kustomization stands beside or above this file, and so may change it, or use it as a patch.
    pub fn may_be_kustomized(&self) -> bool {
        let names = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
        let has_one = |folder: &Path| names.iter().any(|name| self.sources.is_file(&folder.join(name)));
        self.language == Language::Yaml && self.file.folder().ancestors().any(has_one)
    }

    /// Returns the folder from which Argo CD's and Flux's paths start.
    pub fn repository_root(&self) -> Option<&Path> {
        repository(self.file.folder(), &self.sources).or(self.workspace_folder.as_deref())
    }

    /// Returns whether `url` names the repository around this file, or `None` if that has no remote to compare with.
    /// Only the last part of the address counts, so that a fork or a mirror is the same repository.
    pub fn is_own_repository(&self, url: &str) -> Option<bool> {
        let names = remote_names(repository(self.file.folder(), &self.sources)?, &self.sources);
        (!names.is_empty()).then(|| names.contains(&repository_name(url)))
    }

    pub fn has(&self, proposal: Proposal) -> bool {
        self.proposals.contains(&proposal)
    }
}

/// An object, with all that is known around it.
#[derive(Clone, Copy)]
pub struct ObjectSubject<'a> {
    pub object: &'a Object,
    pub context: &'a Context,
}

impl<'a> ObjectSubject<'a> {
    /// `None` for an item that is no Kubernetes object.
    pub fn of(item: &'a Item, context: &'a Context) -> Option<Self> {
        Some(Self { object: item.as_object()?, context })
    }
}

/// The releases of a package that may deploy something. It displays as a phrase that says how that is known.
#[derive(Clone, Copy)]
pub struct ReleaseInUse<'a> {
    pub package: &'static str,
    pub range: VersionRange,
    /// The version as it is written, and where. `None` where the newest is assumed.
    pub source: Option<(&'a str, &'a str)>,
}

impl ReleaseInUse<'_> {
    /// Whether one release is known to be the one.
    pub fn is_exact(&self) -> bool {
        self.source.is_some() && self.range == VersionRange::exactly(self.range.from)
    }
}

impl std::fmt::Display for ReleaseInUse<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.source {
            Some((written, source)) => write!(f, "{} {written} (from {source})", self.package),
            None => write!(f, "{} {} (assumed)", self.package, self.range.from),
        }
    }
}
