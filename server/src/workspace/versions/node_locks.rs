//! Reads the lock files of npm, Yarn, pnpm and Bun, and keeps only their Pulumi entries.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::answer::{Answer, relative};
use super::files::{Lock, VersionFiles};
use super::json::{LockEntry, WantedEntries};
use crate::model::Version;
use crate::syntax::data;

const SCOPE: &str = "@pulumi/";
pub const SECTIONS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

pub struct NodeDependency<'a> {
    /// The `package.json` in this folder asks for the dependency.
    pub folder: &'a Path,
    /// The dependency is imported by this name, which may be an alias.
    pub name: &'a str,
    pub specifier: &'a str,
}

#[derive(Deserialize)]
struct NpmFile<'a> {
    /// From lockfileVersion 2 on, packages are listed here, by path.
    #[serde(borrow, default)]
    packages: WantedEntries<NpmEntry<'a>>,
    /// Up to lockfileVersion 2, packages are listed here, by name.
    #[serde(borrow, default)]
    dependencies: WantedEntries<NpmEntry<'a>>,
}

#[derive(Deserialize)]
struct NpmEntry<'a> {
    /// The package's real name is given only where it is installed under an alias.
    #[serde(borrow, default)]
    name: Cow<'a, str>,
    #[serde(borrow, default)]
    version: Cow<'a, str>,
}

impl LockEntry for NpmEntry<'_> {
    fn is_wanted(&self, path: &str) -> bool {
        [path, &self.name, &self.version].iter().any(|text| text.contains(SCOPE))
    }
}

/// An `NpmLock` maps the path of each installed copy to its version.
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

pub fn npm(files: VersionFiles, root: &Path, dependency: &NodeDependency) -> Answer {
    let mut paths = ["npm-shrinkwrap.json", "package-lock.json"].into_iter().map(|name| root.join(name));
    let Some((lock, file)) = paths.find_map(|path| Some((files.lock::<NpmLock>(&path)?, path))) else {
        return Answer::Silent;
    };
    let mut folders = dependency.folder.ancestors().take_while(|folder| folder.starts_with(root));
    let version = folders
        .find_map(|folder| lock.0.get(&relative(root, &folder.join("node_modules").join(dependency.name))));
    version.map_or(Answer::Silent, |version| Answer::exact(version, &file))
}

/// A `YarnLock` maps each range that any package asks for, such as `@pulumi/aws@^6`, to its version.
struct YarnLock(HashMap<String, String>);

impl Lock for YarnLock {
    fn parse(text: &str) -> Option<Self> {
        let mut versions = HashMap::new();
        let mut add = |ranges: &str, version: &str| {
            for range in ranges.split(',').filter(|range| range.contains(SCOPE)) {
                versions.insert(unquoted(range).to_owned(), unquoted(version).to_owned());
            }
        };
        if text.contains("__metadata") {
            // From Yarn 2 on, the file is YAML.
            data::visit_scalars(whole_lines(text), |path, value| match path {
                [ranges, key] if key == "version" => add(ranges, value),
                _ => {}
            })?;
        } else {
            visit_yarn_1_versions(whole_lines(text), add);
        }
        Some(Self(versions))
    }
}

/// Calls `visit` with the ranges and the version of each entry. Yarn 1 has a format of its own.
fn visit_yarn_1_versions(text: &str, mut visit: impl FnMut(&str, &str)) {
    let (mut ranges, mut field_indent) = ("", None);
    for line in text.lines().map(str::trim_end) {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        if indent == 0 {
            (ranges, field_indent) = (content.trim_end_matches(':'), None);
        } else if indent == *field_indent.get_or_insert(indent)
            && let Some(version) = content.strip_prefix("version ")
        {
            visit(ranges, version);
        }
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_matches([' ', '"'])
}

/// Leaves out a last line that an install is still writing. `version: 4.1` is valid, though it is cut short.
fn whole_lines(text: &str) -> &str {
    let start = text.rfind('\n').map_or(0, |end| end + 1);
    let last_word =
        text[start..].split_whitespace().next_back().unwrap_or_default().trim_matches(['"', '\'']);
    let is_whole = last_word.ends_with(['}', ']']) || Version::parse(last_word).is_some();
    if is_whole { text } else { &text[..start] }
}

pub fn yarn(files: VersionFiles, root: &Path, dependency: &NodeDependency) -> Answer {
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

/// A `PnpmLock` maps a project of the workspace, and the name of a direct dependency, to that dependency's versions.
struct PnpmLock(HashMap<(String, String), Vec<String>>);

impl Lock for PnpmLock {
    fn parse(text: &str) -> Option<Self> {
        let mut versions = HashMap::<_, Vec<_>>::new();
        data::visit_scalars(whole_lines(text), |path, value| {
            let (importer, inside) = match path {
                [top, importer, inside @ ..] if top == "importers" => (&**importer, inside),
                // Before lockfileVersion 9, a lone project's dependencies are at the top.
                inside => (".", inside),
            };
            let (section, name) = match inside {
                [section, name] => (section, name),
                [section, name, key] if key == "version" => (section, name),
                _ => return,
            };
            if SECTIONS.contains(&&**section) && (name.contains(SCOPE) || value.contains(SCOPE)) {
                // The text after the version names its peers.
                let version = without_alias(value.split(['(', '_']).next().unwrap_or_default());
                versions.entry((importer.to_owned(), name.to_string())).or_default().push(version.to_owned());
            }
        })?;
        Some(Self(versions))
    }
}

pub fn pnpm(files: VersionFiles, root: &Path, dependency: &NodeDependency) -> Answer {
    let file = root.join("pnpm-lock.yaml");
    let Some(lock) = files.lock::<PnpmLock>(&file) else { return Answer::Silent };
    let folder = relative(root, dependency.folder);
    let importer = if folder.is_empty() { ".".to_owned() } else { folder };
    let own = lock.0.get(&(importer, dependency.name.to_owned())).into_iter().flatten();
    own.map(|version| Answer::exact(version, &file)).collect()
}

#[derive(Deserialize)]
struct BunLock {
    /// The members of the workspace are listed by folder.
    #[serde(default)]
    workspaces: HashMap<String, BunMember>,
    /// A package's key is the name that is imported. It follows a member's name if that member has a copy of its own.
    packages: WantedEntries<BunPackage>,
}

#[derive(Deserialize)]
struct BunMember {
    name: Option<String>,
}

/// A package is a list whose first item is `name@version`.
#[derive(Deserialize)]
struct BunPackage(Value);

impl BunPackage {
    fn name_and_version(&self) -> &str {
        self.0[0].as_str().unwrap_or_default()
    }
}

impl LockEntry for BunPackage {
    fn is_wanted(&self, _: &str) -> bool {
        self.name_and_version().starts_with(SCOPE)
    }
}

impl Lock for BunLock {
    fn parse(text: &str) -> Option<Self> {
        jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
    }
}

pub fn bun(files: VersionFiles, root: &Path, dependency: &NodeDependency) -> Answer {
    let file = root.join("bun.lock");
    let Some(lock) = files.lock::<BunLock>(&file) else { return Answer::Silent };
    let package = |key: &str| lock.packages.entries.iter().find(|(listed, _)| listed == key);
    let folder = Some(relative(root, dependency.folder)).filter(|folder| !folder.is_empty());
    let member = folder.and_then(|folder| lock.workspaces.get(&folder)?.name.as_ref());
    let own_copy = member.and_then(|member| package(&format!("{member}/{}", dependency.name)));
    own_copy
        .or_else(|| package(dependency.name))
        .map_or(Answer::Silent, |(_, found)| Answer::exact(without_alias(found.name_and_version()), &file))
}

/// Returns the version in a text such as `npm:@pulumi/aws@6.83.0`.
fn without_alias(version: &str) -> &str {
    version.rsplit_once('@').filter(|(name, _)| name.contains(SCOPE)).map_or(version, |(_, version)| version)
}
