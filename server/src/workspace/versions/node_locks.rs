//! The lock files of npm, Yarn, pnpm and Bun. Only their Pulumi entries are kept.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;

use super::answer::{Answer, relative};
use super::files::{Files, Lock};
use super::json::{Entry, Wanted};

const SCOPE: &str = "@pulumi/";

pub struct NodeDependency<'a> {
    /// The folder of the `package.json` that asks for it.
    pub folder: &'a Path,
    /// What it is imported as, which may be an alias.
    pub name: &'a str,
    pub specifier: &'a str,
}

#[derive(Deserialize)]
struct NpmFile<'a> {
    /// From lockfileVersion 2, by path.
    #[serde(borrow, default)]
    packages: Wanted<NpmEntry<'a>>,
    /// Up to lockfileVersion 2, by name.
    #[serde(borrow, default)]
    dependencies: Wanted<NpmEntry<'a>>,
}

#[derive(Deserialize)]
struct NpmEntry<'a> {
    /// Set under an alias.
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow, default)]
    version: Cow<'a, str>,
}

impl Entry for NpmEntry<'_> {
    fn is_wanted(&self, path: &str) -> bool {
        [path, &self.name, &self.version].iter().any(|text| text.contains(SCOPE))
    }
}

/// The version of each copy, by its path.
struct NpmLock(HashMap<String, String>);

impl Lock for NpmLock {
    fn parse(text: &str) -> Option<Self> {
        let file: NpmFile = serde_json::from_str(text).ok()?;
        let (prefix, listed) =
            if file.packages.has_any { ("", file.packages) } else { ("node_modules/", file.dependencies) };
        let mut copies = HashMap::new();
        for (path, entry) in listed.entries {
            copies.insert(format!("{prefix}{path}"), without_alias(&entry.version).to_owned());
        }
        Some(Self(copies))
    }
}

pub fn npm(files: Files, root: &Path, dependency: &NodeDependency) -> Answer {
    let mut paths = ["npm-shrinkwrap.json", "package-lock.json"].into_iter().map(|name| root.join(name));
    let Some((lock, file)) = paths.find_map(|path| Some((files.lock::<NpmLock>(&path)?, path))) else {
        return Answer::Silent;
    };
    let mut folders = dependency.folder.ancestors().take_while(|folder| folder.starts_with(root));
    let version = folders
        .find_map(|folder| lock.0.get(&relative(root, &folder.join("node_modules").join(dependency.name))));
    version.map_or(Answer::Silent, |version| Answer::exact(version, &file))
}

/// The version for each range that was asked for, such as `@pulumi/aws@^6`, whoever asked.
struct YarnLock(HashMap<String, String>);

impl Lock for YarnLock {
    fn parse(text: &str) -> Option<Self> {
        let mut versions = HashMap::new();
        for entry in text.split("\n\n") {
            let Some((heading, body)) = entry.trim_start_matches('\n').split_once(":\n") else { continue };
            if !heading.contains(SCOPE) {
                continue;
            }
            let Some(version) = body.lines().find_map(|line| line.strip_prefix("  version")) else {
                continue;
            };
            for range in heading.split(',') {
                versions.insert(
                    range.trim_matches([' ', '"']).to_owned(),
                    version.trim_matches([':', ' ', '"']).to_owned(),
                );
            }
        }
        Some(Self(versions))
    }
}

pub fn yarn(files: Files, root: &Path, dependency: &NodeDependency) -> Answer {
    let file = root.join("yarn.lock");
    let Some(lock) = files.lock::<YarnLock>(&file) else { return Answer::Silent };
    let NodeDependency { name, specifier, .. } = dependency;
    let classic_and_berry = [format!("{name}@{specifier}"), format!("{name}@npm:{specifier}")];
    classic_and_berry
        .iter()
        .filter_map(|range| lock.0.get(range))
        .map(|version| Answer::exact(version, &file))
        .collect()
}

/// The versions of a direct dependency, by the project in the workspace and the name that it imports.
struct PnpmLock(HashMap<(String, String), Vec<String>>);

impl Lock for PnpmLock {
    /// pnpm gives each key one line. A YAML tree of a large workspace would take many times the file's size.
    fn parse(text: &str) -> Option<Self> {
        let mut versions = HashMap::<_, Vec<_>>::new();
        let (mut indents, mut keys) = (Vec::new(), Vec::new());
        for line in text.lines() {
            let entry = line.trim_start();
            let Some((key, value)) = entry.split_once(": ").or_else(|| Some((entry.strip_suffix(':')?, "")))
            else {
                continue;
            };
            let indent = line.len() - entry.len();
            let depth = indents.partition_point(|outer| *outer < indent);
            indents.truncate(depth);
            indents.push(indent);
            keys.truncate(depth);
            keys.push(unquoted(key));
            let (importer, inside) = match &keys[..] {
                ["importers", importer, inside @ ..] => (*importer, inside),
                // Before lockfileVersion 9, a lone project's dependencies are at the top.
                inside => (".", inside),
            };
            let ([section, name] | [section, name, "version"]) = inside else { continue };
            let is_ours = name.contains(SCOPE) || value.contains(SCOPE);
            if is_ours && section.ends_with("ependencies") && !unquoted(value).is_empty() {
                // What follows the version names its peers.
                let version = without_alias(unquoted(value).split(['(', '_']).next()?);
                versions
                    .entry((importer.to_owned(), (*name).to_owned()))
                    .or_default()
                    .push(version.to_owned());
            }
        }
        Some(Self(versions))
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches([' ', '\'', '"'])
}

pub fn pnpm(files: Files, root: &Path, dependency: &NodeDependency) -> Answer {
    let file = root.join("pnpm-lock.yaml");
    let Some(lock) = files.lock::<PnpmLock>(&file) else { return Answer::Silent };
    let folder = relative(root, dependency.folder);
    let importer = if folder.is_empty() { ".".to_owned() } else { folder };
    let own = lock.0.get(&(importer, dependency.name.to_owned())).into_iter().flatten();
    own.map(|version| Answer::exact(version, &file)).collect()
}

struct BunLock {
    /// The name of each member of the workspace, by its folder.
    members: HashMap<String, String>,
    /// By the name that is imported, after a member's name where that member has a copy of its own.
    versions: HashMap<String, String>,
}

impl Lock for BunLock {
    /// It is JSON with trailing commas, in which Bun gives each package one line.
    fn parse(text: &str) -> Option<Self> {
        let (workspaces, packages) = text.split_once("\n  \"packages\": {")?;
        let mut lock = Self { members: HashMap::new(), versions: HashMap::new() };
        let mut folder = "";
        for line in workspaces.lines() {
            let mut strings = line.split('"').skip(1).step_by(2);
            if line.starts_with("    \"") {
                folder = strings.next()?;
            } else if line.starts_with("      \"name\": \"") && !folder.is_empty() {
                lock.members.insert(folder.to_owned(), strings.nth(1)?.to_owned());
            }
        }
        for line in packages.lines().filter(|line| line.contains(SCOPE)) {
            let mut strings = line.split('"').skip(1).step_by(2);
            if let (Some(key), Some(resolved)) = (strings.next(), strings.next())
                && resolved.starts_with(SCOPE)
            {
                lock.versions.insert(key.to_owned(), without_alias(resolved).to_owned());
            }
        }
        Some(lock)
    }
}

pub fn bun(files: Files, root: &Path, dependency: &NodeDependency) -> Answer {
    let file = root.join("bun.lock");
    let Some(lock) = files.lock::<BunLock>(&file) else { return Answer::Silent };
    let member = lock.members.get(&relative(root, dependency.folder));
    let own_copy = member.and_then(|member| lock.versions.get(&format!("{member}/{}", dependency.name)));
    own_copy
        .or(lock.versions.get(dependency.name))
        .map_or(Answer::Silent, |version| Answer::exact(version, &file))
}

/// The version in `npm:@pulumi/aws@6.83.0`.
fn without_alias(version: &str) -> &str {
    version.rsplit_once('@').filter(|(name, _)| name.contains(SCOPE)).map_or(version, |(_, version)| version)
}
