//! Finds exact Python versions in `uv.lock`, `poetry.lock`, `Pipfile.lock` and a virtual environment.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::answer::Answer;
use super::files::{Lock, VersionFiles};
use super::json::{LockEntry, WantedEntries};
use super::project::PackageProject;

#[derive(Deserialize)]
struct TomlLockFile {
    package: Vec<TomlLockEntry>,
}

#[derive(Deserialize)]
struct TomlLockEntry {
    name: String,
    version: Option<String>,
    source: Option<PackageSource>,
}

#[derive(Deserialize)]
struct PackageSource {
    /// uv sets this key for a package from an index.
    registry: Option<IgnoredAny>,
    /// Poetry sets this key to `legacy` for a package from an index other than PyPI.
    r#type: Option<String>,
}

/// uv and Poetry write a table for each version, and may lock several versions for different platforms.
struct PythonLock(Vec<LockedPackage>);

struct LockedPackage {
    name: String,
    /// The version is `None` for a fork or a local build, whose number says nothing about the provider.
    version: Option<String>,
}

impl Lock for PythonLock {
    fn parse(text: &str) -> Option<Self> {
        let is_index = |source: PackageSource| {
            source.registry.is_some() || source.r#type.is_some_and(|kind| kind == "legacy")
        };
        let entries = toml::from_str::<TomlLockFile>(text).ok()?.package.into_iter();
        let packages = entries.filter(|entry| entry.name.starts_with("pulumi")).filter_map(|entry| {
            let version = Some(entry.version?).filter(|_| entry.source.is_none_or(is_index));
            Some(LockedPackage { name: entry.name, version })
        });
        Some(Self(packages.collect()))
    }
}

pub fn locked(files: VersionFiles, file: &Path, package: &str) -> Answer {
    files.lock::<PythonLock>(file).map_or(Answer::Silent, |lock| answer(&lock.0, file, package))
}

#[derive(Deserialize)]
struct PipenvEntry {
    version: Option<String>,
    git: Option<IgnoredAny>,
    path: Option<IgnoredAny>,
    file: Option<IgnoredAny>,
}

impl LockEntry for PipenvEntry {
    fn is_wanted(&self, name: &str) -> bool {
        name.starts_with("pulumi")
    }
}

/// A section is a category of packages, or the file's `_meta`, which has another shape.
#[derive(Deserialize)]
struct PipenvSection<'a>(#[serde(borrow)] &'a RawValue);

impl LockEntry for PipenvSection<'_> {
    fn is_wanted(&self, _: &str) -> bool {
        self.0.get().contains("pulumi")
    }
}

struct PipenvLock(Vec<LockedPackage>);

impl Lock for PipenvLock {
    fn parse(text: &str) -> Option<Self> {
        let sections: WantedEntries<PipenvSection> = serde_json::from_str(text).ok()?;
        let mut packages = Vec::new();
        for (_, section) in sections.entries {
            let category: WantedEntries<PipenvEntry> =
                serde_json::from_str(section.0.get()).unwrap_or_default();
            for (name, entry) in category.entries {
                let is_from_an_index = entry.git.or(entry.path).or(entry.file).is_none();
                let pinned = entry.version.as_deref().and_then(|pin| pin.strip_prefix("=="));
                packages.push(LockedPackage {
                    name,
                    version: pinned.filter(|_| is_from_an_index).map(str::to_owned),
                });
            }
        }
        Some(Self(packages))
    }
}

pub fn locked_by_pipenv(files: VersionFiles, file: &Path, package: &str) -> Answer {
    files.lock::<PipenvLock>(file).map_or(Answer::Silent, |lock| answer(&lock.0, file, package))
}

fn answer(packages: &[LockedPackage], file: &Path, package: &str) -> Answer {
    let own = packages.iter().filter(|locked| is_named(&locked.name, package));
    own.map(|locked| locked.version.as_ref().map_or(Answer::Unclear, |version| Answer::exact(version, file)))
        .collect()
}

pub fn installed(project: &PackageProject, root: &Path, package: &str) -> Answer {
    let sources = project.files.sources;
    let environments = match project.pulumi.and_then(|pulumi| pulumi.virtualenv.clone()) {
        Some(named) => vec![named],
        None => vec![root.join(".venv"), root.join("venv")],
    };
    let mut answers = Vec::new();
    for environment in environments.iter().filter(|environment| sources.exists(environment)) {
        let lib = environment.join("lib");
        let pythons = sources.list(&lib).into_iter().filter(|name| name.starts_with("python"));
        for folder in pythons.map(|name| lib.join(name)).chain([environment.join("Lib")]) {
            let names = sources.list(&folder.join("site-packages"));
            let found = names.iter().filter_map(|name| name.strip_suffix(".dist-info")?.rsplit_once('-'));
            let ours = found.filter(|(name, _)| is_named(name, package));
            answers.extend(ours.map(|(_, version)| Answer::exact(version, environment)));
        }
    }
    answers.into_iter().collect()
}

/// Returns whether `name` is a spelling of `package`, by PEP 503.
pub fn is_named(name: &str, package: &str) -> bool {
    name.to_ascii_lowercase().split(['-', '_', '.']).filter(|word| !word.is_empty()).eq(package.split('-'))
}
