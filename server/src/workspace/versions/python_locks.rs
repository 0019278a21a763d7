//! Exact Python versions: `uv.lock`, `poetry.lock`, `Pipfile.lock` and a virtual environment.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use toml::Value;

use super::answer::Answer;
use super::files::{Files, Lock};
use super::json::{Entry, Wanted};
use super::project::Project;

const HEADING: &str = "[[package]]\n";

/// Both tools write a table for each version, and may lock several for different platforms.
struct PythonLock(Vec<LockedPackage>);

struct LockedPackage {
    name: String,
    /// `None` for a fork or a local build, whose number says nothing about the provider.
    version: Option<String>,
}

impl Lock for PythonLock {
    fn parse(text: &str) -> Option<Self> {
        let mut packages = Vec::new();
        for table in text.split(HEADING).skip(1) {
            if !table.lines().any(|line| line.starts_with("name = \"pulumi")) {
                continue;
            }
            let Ok(table) = toml::from_str::<Value>(table) else { continue };
            let field = |key| table.get(key).and_then(Value::as_str).map(str::to_owned);
            if let (Some(name), Some(version)) = (field("name"), field("version")) {
                packages.push(LockedPackage { name, version: is_from_an_index(&table).then_some(version) });
            }
        }
        Some(Self(packages))
    }
}

pub fn locked(files: Files, file: &Path, package: &str) -> Answer {
    files.lock::<PythonLock>(file).map_or(Answer::Silent, |lock| answer(&lock.0, file, package))
}

#[derive(Deserialize)]
struct PipenvEntry {
    version: Option<String>,
    git: Option<IgnoredAny>,
    path: Option<IgnoredAny>,
    file: Option<IgnoredAny>,
}

impl Entry for PipenvEntry {
    fn is_wanted(&self, name: &str) -> bool {
        name.starts_with("pulumi")
    }
}

/// A category of packages, or the file's `_meta`, which has another shape.
#[derive(Deserialize)]
struct PipenvSection<'a>(#[serde(borrow)] &'a RawValue);

impl Entry for PipenvSection<'_> {
    fn is_wanted(&self, _: &str) -> bool {
        self.0.get().contains("pulumi")
    }
}

struct PipenvLock(Vec<LockedPackage>);

impl Lock for PipenvLock {
    fn parse(text: &str) -> Option<Self> {
        let sections: Wanted<PipenvSection> = serde_json::from_str(text).ok()?;
        let mut packages = Vec::new();
        for (_, section) in sections.entries {
            let category: Wanted<PipenvEntry> = serde_json::from_str(section.0.get()).unwrap_or_default();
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

pub fn locked_by_pipenv(files: Files, file: &Path, package: &str) -> Answer {
    files.lock::<PipenvLock>(file).map_or(Answer::Silent, |lock| answer(&lock.0, file, package))
}

fn answer(packages: &[LockedPackage], file: &Path, package: &str) -> Answer {
    let own = packages.iter().filter(|locked| is_named(&locked.name, package));
    own.map(|locked| locked.version.as_ref().map_or(Answer::Unclear, |version| Answer::exact(version, file)))
        .collect()
}

fn is_from_an_index(table: &Value) -> bool {
    let of_uv = table.get("source");
    let of_poetry = table.get("package").and_then(|package| package.get("source")?.get("type")?.as_str());
    of_uv.is_none_or(|source| source.get("registry").is_some())
        && of_poetry.is_none_or(|kind| kind == "legacy")
}

pub fn installed(project: &Project, root: &Path, package: &str) -> Answer {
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

/// Whether `name` is a spelling of `package`, by PEP 503.
pub fn is_named(name: &str, package: &str) -> bool {
    name.to_ascii_lowercase().split(['-', '_', '.']).filter(|word| !word.is_empty()).eq(package.split('-'))
}
