//! Finds which provider versions a file is deployed with, from the lock and project files around it.

mod answer;
mod dotnet;
mod ecosystem;
mod files;
mod go;
mod gradle;
mod gradle_catalog;
mod json;
mod lookups;
mod maven;
mod node;
mod node_locks;
mod package_managers;
mod project;
mod pulumi;
mod python;
mod python_locks;
#[cfg(test)]
mod tests;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use ecosystem::Ecosystem;
use files::VersionFiles;
pub use lookups::Lookups;
use project::PackageProject;
use pulumi::PulumiProject;

use crate::analysis::{Package, Pin};
use crate::source::{Memo, Sources};

type PinnedVersions = BTreeMap<Package, Pin>;
/// Versions are remembered by an ecosystem, the folder of that ecosystem's project, and the Pulumi project's folder.
type PinsKey = (Option<Ecosystem>, Option<PathBuf>, Option<PathBuf>);

/// Each package is paired with its provider's name, from which every registry's name for the package is made.
const PROVIDERS: [(Package, &str); 6] = [
    (Package::PulumiKubernetes, "kubernetes"),
    (Package::PulumiAws, "aws"),
    (Package::PulumiGcp, "gcp"),
    (Package::PulumiAzure, "azure"),
    (Package::PulumiPostgresql, "postgresql"),
    (Package::PulumiVault, "vault"),
];

#[derive(Default)]
pub struct Versions {
    pulumi_projects: Memo<PathBuf, Option<Arc<PulumiProject>>>,
    project_folders: Memo<(Ecosystem, PathBuf), Option<PathBuf>>,
    pins: Memo<PinsKey, PinnedVersions>,
}

impl Versions {
    /// Returns the versions for a file in `folder`. `program` is the file's ecosystem, or `None` for a manifest.
    fn find(&self, sources: &Sources, folder: &Path, program: Option<Ecosystem>) -> PinnedVersions {
        if !folder.is_absolute() {
            return PinnedVersions::new();
        }
        let files = VersionFiles { sources };
        let pulumi = self
            .pulumi_project(files, folder)
            .filter(|pulumi| program.is_none() || pulumi.runtime == program);
        let (ecosystem, start) = match (program, &pulumi) {
            (Some(_), _) => (program, folder),
            (None, Some(pulumi)) => (pulumi.runtime, pulumi.main.as_path()),
            (None, None) => return PinnedVersions::new(),
        };
        let own = ecosystem.and_then(|ecosystem| self.project_folder(files, ecosystem, start));
        let key = (ecosystem, own.clone(), pulumi.as_ref().map(|pulumi| pulumi.folder.clone()));
        sources.remember(&self.pins, &key, |sources| {
            pins(VersionFiles { sources }, ecosystem.zip(own.as_deref()), pulumi.as_deref())
        })
    }

    fn pulumi_project(&self, files: VersionFiles, folder: &Path) -> Option<Arc<PulumiProject>> {
        files.sources.remember(&self.pulumi_projects, folder, |sources| {
            let files = VersionFiles { sources };
            let own = PulumiProject::read(files, folder).map(Arc::new);
            own.or_else(|| self.pulumi_project(files, files.parent(folder)?))
        })
    }

    /// Returns the nearest folder with one of the ecosystem's project files.
    fn project_folder(&self, files: VersionFiles, ecosystem: Ecosystem, folder: &Path) -> Option<PathBuf> {
        files.sources.remember(&self.project_folders, &(ecosystem, folder.to_owned()), |sources| {
            let files = VersionFiles { sources };
            if ecosystem.has_project_in(files, folder) {
                return Some(folder.to_owned());
            }
            let above = self.project_folder(files, ecosystem, files.parent(folder)?)?;
            let leaves_pulumi_project =
                self.pulumi_project(files, folder).is_some_and(|pulumi| pulumi.folder == folder);
            (!leaves_pulumi_project || ecosystem.serves_projects_below(files, &above)).then_some(above)
        })
    }
}

fn pins(
    files: VersionFiles,
    own: Option<(Ecosystem, &Path)>,
    pulumi: Option<&PulumiProject>,
) -> PinnedVersions {
    let Some(base) = pulumi.map(|pulumi| pulumi.folder.as_path()).or(own.map(|(_, folder)| folder)) else {
        return PinnedVersions::new();
    };
    let pin = |provider| {
        let of_sdk = own
            .map(|(ecosystem, folder)| ecosystem.find(&PackageProject { files, folder, pulumi }, provider));
        let of_plugin = || pulumi.map(|pulumi| pulumi.find(provider)).unwrap_or_default();
        of_sdk.unwrap_or_default().or_else(of_plugin).into_pin(base)
    };
    PROVIDERS.into_iter().filter_map(|(package, provider)| Some((package, pin(provider)?))).collect()
}
