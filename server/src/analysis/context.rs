use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{Language, Selection, Severities, Severity};
use crate::catalog::UserSchemas;
use crate::model::jsonpath::Query;
use crate::model::{Gvk, Item, Object, VersionRange};
use crate::source::{FileId, FileSpan, Sources, remote_names, repository, repository_name};

/// The context holds all that a rule knows besides the item that it checks.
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
    /// This is the outermost folder around the file that the editor has open, or that the command was run on or in.
    pub workspace_folder: Option<PathBuf>,

    /// `schemas` is set, so a provider may have attributes of any name.
    pub lists_schemas: bool,
    /// Edits are compared with a revision that the user named, and not just with `HEAD`.
    pub has_chosen_base: bool,
    pub history: Option<History>,
    /// The file is read only for a proof or to be masked, so the migrations of its findings are not worked out.
    pub skips_migrations: bool,
}

/// A history returns the files around a path as git has them, or `None` if there are none or they are not opened yet.
/// Only a result that asks for them goes stale with a commit.
pub type History = Arc<dyn Fn(&Path, &Sources) -> Option<Sources> + Send + Sync>;

/// The index holds what a search of the whole workspace has found.
pub trait WorkspaceIndex: UserSchemas {
    /// Returns whether the workspace has a Pulumi project, or `None` outside any workspace.
    fn has_pulumi_project(&self) -> Option<bool>;

    /// Returns a class's API group, from the class's own file, or else from the one definition or bundled kind that
    /// fits.
    fn group_of(&self, class: &GeneratedClass) -> Option<String>;

    /// Returns the workspace's kinds that have this singular or plural name in lower case. The kinds have no version.
    fn kinds_called(&self, name: &str) -> Vec<Gvk>;

    /// Returns the Crossplane functions that the workspace installs, if there are any.
    fn functions(&self) -> Option<Arc<[InstalledFunction]>>;

    /// Returns whether every definition of a composite's kind is one that only Crossplane 2 serves.
    fn needs_crossplane_2(&self, gvk: &Gvk) -> bool;

    /// Returns the places where the definitions of a kind declare the field at `path`.
    fn declarations_of(&self, gvk: &Gvk, path: &Query) -> Vec<FileSpan>;
}

pub struct InstalledFunction {
    /// A step's `functionRef` has this name.
    pub name: String,
    /// This is the last part of the package's path. It is empty if the package is templated.
    pub package: String,
    pub releases: VersionRange,
}

/// A generated SDK names a custom kind by such a class, which has only the first label of the kind's group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GeneratedClass {
    pub module: String,
    pub version: String,
    pub kind: String,
}

impl GeneratedClass {
    /// Returns the class, or `None` if `version` is not an API version such as `v1beta1`.
    pub fn new(module: &str, version: &str, kind: &str) -> Option<Self> {
        let version = version.to_lowercase();
        let major = version.strip_prefix('v')?.split(['a', 'b']).next()?;
        major.parse::<u8>().ok()?;
        Some(Self { module: Self::plain(module), version, kind: kind.to_owned() })
    }

    /// Returns a name in lower case and without punctuation, since case and punctuation differ between languages.
    pub fn plain(name: &str) -> String {
        name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }

    pub fn is_in(&self, group: &str) -> bool {
        Self::plain(group.split('.').next().unwrap_or_default()) == self.module
    }
}

/// A proposal is a feature that no released runtime has.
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

/// A pin gives the versions of a package that may be in use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub range: VersionRange,
    pub written: String,
    /// This names the file or setting that pins the versions.
    pub source: String,
}

impl Proposal {
    /// Returns the name that the `proposals` setting uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::SkipAwaitModes => "skip-await-modes",
            Self::UpjetTimeouts => "upjet-timeouts",
        }
    }
}

impl Package {
    /// Returns the name that the `[versions]` table uses.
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

    /// Returns the package that has this name in a type token.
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
    /// Returns a context with no settings, versions or schemas.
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
            skips_migrations: false,
        }
    }

    /// Returns the rule's severity for this file: `None` if none is configured, and `Some(None)` if the rule is off.
    pub fn configured_severity(&self, rule: &str) -> Option<Option<Severity>> {
        self.severities.of(rule, self.file.path())
    }

    /// Returns the files that the current edit is compared with.
    pub fn base(&self) -> Option<Sources> {
        self.history.as_ref()?(self.file.path(), &self.sources)
    }

    /// Returns the context of `file` in `base`. Settings and versions stay as they are now.
    pub fn in_base(&self, base: &Sources, file: &FileId) -> Self {
        let language = Language::of_path(file.path()).filter(|_| *file != self.file).unwrap_or(self.language);
        Self { file: file.clone(), language, sources: base.clone(), history: None, ..self.clone() }
    }

    pub fn user_schemas(&self) -> Option<&dyn UserSchemas> {
        Some(self.index.as_deref()?)
    }

    /// Returns whether a kustomization beside or above this file may change the file, or use it as a patch.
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

/// An `ObjectSubject` pairs an object with its context.
#[derive(Clone, Copy)]
pub struct ObjectSubject<'a> {
    pub object: &'a Object,
    pub context: &'a Context,
}

impl<'a> ObjectSubject<'a> {
    /// Returns the subject, or `None` if the item is not a Kubernetes object.
    pub fn of(item: &'a Item, context: &'a Context) -> Option<Self> {
        Some(Self { object: item.as_object()?, context })
    }
}

/// `ReleaseInUse` gives the releases of a package that may deploy something. It displays as a phrase that says how they
/// are known.
#[derive(Clone, Copy)]
pub struct ReleaseInUse<'a> {
    pub package: &'static str,
    pub range: VersionRange,
    /// This holds the version as it is written, and where. It is `None` if the newest release is assumed.
    pub source: Option<(&'a str, &'a str)>,
}

impl ReleaseInUse<'_> {
    /// Returns whether exactly one release is known to be in use.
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
