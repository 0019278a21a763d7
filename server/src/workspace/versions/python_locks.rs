//! Exact Python versions: `uv.lock`, `poetry.lock` and a virtual environment.

use std::path::Path;

use toml::Value;

use super::answer::Answer;
use super::project::{Files, Project};
use super::python::is_named;

const HEADING: &str = "[[package]]\n";

/// Both tools write a table for each version, and may lock several for different platforms.
pub fn locked(files: Files, file: &Path, package: &str) -> Answer {
    let Some(lock) = files.excerpt(file, pulumi_tables) else { return Answer::Silent };
    let tables = lock.split(HEADING).filter_map(|table| toml::from_str::<Value>(table).ok());
    tables
        .filter(|table| table.get("name").and_then(Value::as_str).is_some_and(|name| is_named(name, package)))
        .map(|table| match table.get("version").and_then(Value::as_str) {
            Some(version) if is_from_an_index(&table) => Answer::exact(version, file),
            Some(_) => Answer::Unclear,
            None => Answer::Silent,
        })
        .collect()
}

fn pulumi_tables(text: &str) -> Option<String> {
    let is_ours = |table: &&str| table.lines().any(|line| line.starts_with("name = \"pulumi"));
    Some(text.split(HEADING).skip(1).filter(is_ours).collect::<Vec<_>>().join(HEADING))
}

fn is_from_an_index(table: &Value) -> bool {
    let of_uv = table.get("source");
    let of_poetry = table.get("package").and_then(|package| package.get("source")?.get("type")?.as_str());
    of_uv.is_none_or(|source| source.get("registry").is_some())
        && of_poetry.is_none_or(|kind| kind == "legacy")
}

pub fn installed(project: &Project, root: &Path, package: &str) -> Answer {
    let disk = project.files.disk;
    let environments = match project.pulumi.and_then(|pulumi| pulumi.virtualenv.clone()) {
        Some(named) => vec![named],
        None => vec![root.join(".venv"), root.join("venv")],
    };
    let mut answers = Vec::new();
    for environment in environments.iter().filter(|environment| disk.exists(environment)) {
        let lib = environment.join("lib");
        let pythons = disk.list(&lib).into_iter().filter(|name| name.starts_with("python"));
        for folder in pythons.map(|name| lib.join(name)).chain([environment.join("Lib")]) {
            let names = disk.list(&folder.join("site-packages"));
            let found = names.iter().filter_map(|name| name.strip_suffix(".dist-info")?.rsplit_once('-'));
            let ours = found.filter(|(name, _)| is_named(name, package));
            answers.extend(ours.map(|(_, version)| Answer::exact(version, environment)));
        }
    }
    answers.into_iter().collect()
}
