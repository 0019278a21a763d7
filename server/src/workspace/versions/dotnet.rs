//! Finds versions from MSBuild projects, the `Directory.*.props` files that they import, and NuGet's lock file.

use std::path::{Path, PathBuf};

use roxmltree::Node;
use serde::Deserialize;

use super::answer::Answer;
use super::files::{Lock, VersionFiles};
use super::json::{LockEntry, WantedEntries};
use super::project::PackageProject;
use super::xml;

const EXTENSIONS: [&str; 3] = [".csproj", ".fsproj", ".vbproj"];
const IMPORTED: [&str; 2] = ["Directory.Packages.props", "Directory.Build.props"];

pub fn project_files(files: VersionFiles, folder: &Path) -> Vec<PathBuf> {
    let names = files.sources.list(folder).into_iter();
    names
        .filter(|name| EXTENSIONS.iter().any(|end| name.ends_with(end)))
        .map(|name| folder.join(name))
        .collect()
}

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let package = format!("Pulumi.{provider}");
    let declared: Answer = project_files(project.files, project.folder)
        .into_iter()
        .map(|file| find_in(project, file, &package))
        .collect();
    locked(project, &package).unless_stale(&declared).or_else(|| declared.clone())
}

#[derive(Deserialize)]
struct NugetFile {
    /// The entries are listed by target framework, and then by package.
    dependencies: WantedEntries<WantedEntries<NugetEntry>>,
}

#[derive(Deserialize)]
struct NugetEntry {
    resolved: Option<String>,
}

impl LockEntry for NugetEntry {
    fn is_wanted(&self, name: &str) -> bool {
        name.to_ascii_lowercase().starts_with("pulumi")
    }
}

/// A `NugetLock` holds each package and its version, for every target framework. A reference to another project has no
/// version.
struct NugetLock(Vec<(String, String)>);

impl Lock for NugetLock {
    fn parse(text: &str) -> Option<Self> {
        let file: NugetFile = serde_json::from_str(text).ok()?;
        let packages = file.dependencies.entries.into_iter().flat_map(|(_, framework)| framework.entries);
        Some(Self(packages.map(|(name, entry)| (name, entry.resolved.unwrap_or_default())).collect()))
    }
}

fn locked(project: &PackageProject, package: &str) -> Answer {
    let file = project.folder.join("packages.lock.json");
    let Some(lock) = project.files.lock::<NugetLock>(&file) else { return Answer::Silent };
    let own = lock.0.iter().filter(|(name, _)| name.eq_ignore_ascii_case(package));
    own.map(|(_, version)| Answer::exact(version, &file)).collect()
}

fn find_in(project: &PackageProject, file: PathBuf, package: &str) -> Answer {
    let own = project.files.text(&file).map(|text| (file, text));
    let imported = IMPORTED.iter().filter_map(|name| project.files.nearest(project.folder, name));
    let texts: Vec<_> = own.into_iter().chain(imported).collect();
    let documents: Vec<_> = texts.iter().filter_map(|(file, text)| Some((file, xml::parse(text)?))).collect();
    let elements = || {
        documents.iter().flat_map(|(file, document)| document.descendants().map(move |node| (*file, node)))
    };
    // Conditions are not evaluated: every item counts, and a property only if it has one value.
    let items =
        |kind| elements().filter(move |(_, node)| xml::is_named(*node, kind) && is_about(*node, package));
    let property = |name: &str| {
        let is_property =
            |node: Node| node.parent().is_some_and(|group| xml::is_named(group, "PropertyGroup"));
        xml::agreed_text(
            elements().map(|(_, node)| node).filter(|node| xml::is_named(*node, name) && is_property(*node)),
        )
    };
    let version = |(file, item): (&PathBuf, Node)| {
        let field = |name| item.attribute(name).or_else(|| xml::child_text(item, name));
        let Some(written) =
            field("VersionOverride").or_else(|| field("Version")).or_else(|| field("version"))
        else {
            return Answer::Silent;
        };
        xml::expand(written, ("$(", ')'), property)
            .map_or(Answer::Unclear, |text| Answer::interval(&text, file))
    };
    let central = || items("PackageVersion").map(version).collect::<Answer>();
    items("PackageReference").map(|item| version(item).or_else(central)).collect()
}

fn is_about(item: Node, package: &str) -> bool {
    let names = item.attribute("Include").or(item.attribute("Update")).unwrap_or_default();
    names.split(';').any(|name| name.trim().eq_ignore_ascii_case(package))
}
