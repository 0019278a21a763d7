//! The lock files of npm, Yarn and pnpm. Each is cut down to its Pulumi entries before it is searched.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::answer::{Answer, relative};
use super::node::Dependency;
use super::project::Files;
use crate::readers::data;

const SCOPE: &str = "@pulumi/";

#[derive(Deserialize)]
struct NpmLock<'a> {
    /// From lockfileVersion 2, by path.
    #[serde(borrow, default)]
    packages: BTreeMap<Cow<'a, str>, NpmEntry<'a>>,
    /// Up to lockfileVersion 2, by name.
    #[serde(borrow, default)]
    dependencies: BTreeMap<Cow<'a, str>, NpmEntry<'a>>,
}

#[derive(Deserialize)]
struct NpmEntry<'a> {
    /// Set under an alias.
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow, default)]
    version: Cow<'a, str>,
}

pub fn npm(files: Files, root: &Path, dependency: &Dependency) -> Answer {
    let mut paths = ["npm-shrinkwrap.json", "package-lock.json"].into_iter().map(|name| root.join(name));
    let Some((lock, file)) = paths.find_map(|path| Some((files.excerpt(&path, npm_copies)?, path))) else {
        return Answer::Silent;
    };
    let mut folders = dependency.folder.ancestors().take_while(|folder| folder.starts_with(root));
    let version = folders.find_map(|folder| {
        let copy = relative(root, &folder.join("node_modules").join(dependency.name));
        lock.lines().find_map(|line| line.strip_prefix(&copy)?.strip_prefix('\t'))
    });
    version.map_or(Answer::Silent, |version| Answer::exact(version, &file))
}

/// A line for each copy: its path, a tab, and its version.
fn npm_copies(text: &str) -> Option<String> {
    let lock: NpmLock = serde_json::from_str(text).ok()?;
    let (prefix, entries) =
        if lock.packages.is_empty() { ("node_modules/", lock.dependencies) } else { ("", lock.packages) };
    let copies = entries
        .iter()
        .filter(|(path, entry)| [path, &entry.name, &entry.version].iter().any(|text| text.contains(SCOPE)));
    Some(copies.map(|(path, entry)| format!("{prefix}{path}\t{}\n", without_alias(&entry.version))).collect())
}

/// Yarn's entries are headed by the ranges that they satisfy, whoever asked for them.
pub fn yarn(files: Files, root: &Path, dependency: &Dependency) -> Answer {
    let file = root.join("yarn.lock");
    let Some(lock) = files.excerpt(&file, yarn_entries) else { return Answer::Silent };
    let Dependency { name, specifier, .. } = dependency;
    let (classic, berry) = (format!("{name}@{specifier}"), format!("{name}@npm:{specifier}"));
    let is_wanted =
        |range: &str| [&classic, &berry].iter().any(|wanted| *wanted == range.trim_matches([' ', '"']));
    let entries = lock.split("\n\n").filter_map(|entry| entry.split_once(":\n"));
    entries
        .filter(|(heading, _)| heading.split(',').any(is_wanted))
        .flat_map(|(_, body)| body.lines().filter_map(|line| line.strip_prefix("  version")))
        .map(|version| Answer::exact(version.trim_matches([':', ' ', '"']), &file))
        .collect()
}

fn yarn_entries(text: &str) -> Option<String> {
    let entries = text.split("\n\n").map(|entry| entry.trim_start_matches('\n'));
    let ours = entries.filter(|entry| entry.lines().next().is_some_and(|heading| heading.contains(SCOPE)));
    Some(ours.collect::<Vec<_>>().join("\n\n"))
}

pub fn pnpm(files: Files, root: &Path, dependency: &Dependency) -> Answer {
    let file = root.join("pnpm-lock.yaml");
    let Some(lock) = files.excerpt(&file, pnpm_imports) else { return Answer::Silent };
    let importer = Some(relative(root, dependency.folder)).filter(|path| !path.is_empty());
    let prefix = format!("{}\t{}\t", importer.as_deref().unwrap_or("."), dependency.name);
    lock.lines()
        .filter_map(|line| line.strip_prefix(&prefix))
        .map(|version| Answer::exact(version, &file))
        .collect()
}

/// A line for each direct dependency: the importer, the name and the version, with tabs between them.
fn pnpm_imports(text: &str) -> Option<String> {
    let mut lines = String::new();
    for document in text.split("\n---\n") {
        let head = document.split("\npackages:").next()?;
        let (root, _) = data::read(&pnpm_outline(head), false);
        let importers = root.entries_at(&["importers"]).map(|entry| (&*entry.key, &entry.value));
        // Before lockfileVersion 9, a lone project's dependencies are at the top.
        for (importer, sections) in importers.chain([(".", &root)]) {
            let sections = sections.entries().iter().filter(|section| section.key.ends_with("ependencies"));
            for entry in sections.flat_map(|section| section.value.entries()) {
                let Some(version) = entry.value.lookup(&["version"]).text().or(entry.value.text()) else {
                    continue;
                };
                // What follows the version names its peers.
                let version = without_alias(version.split(['(', '_']).next()?);
                lines += &format!("{importer}\t{}\t{version}\n", &*entry.key);
            }
        }
    }
    Some(lines)
}

/// Leaves out other packages' entries, which run to megabytes in a large workspace.
fn pnpm_outline(head: &str) -> String {
    let mut outline = String::new();
    let mut lines = head.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let is_field =
            |line: &&str| ["specifier:", "version:"].iter().any(|key| line.trim_start().starts_with(key));
        let fields: String = std::iter::from_fn(|| lines.next_if(is_field)).collect();
        if fields.is_empty() || line.contains(SCOPE) || fields.contains(SCOPE) {
            outline.extend([line, &fields]);
        }
    }
    outline
}

/// The version in `npm:@pulumi/aws@6.83.0`.
fn without_alias(version: &str) -> &str {
    version.rsplit_once('@').filter(|(name, _)| name.contains(SCOPE)).map_or(version, |(_, version)| version)
}
