//! Finds versions from a `package.json`, its workspace, and the packages that are installed for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::answer::Answer;
use super::files::VersionFiles;
use super::node_locks::{self, NodeDependency, SECTIONS};
use super::project::{PackageProject, WorkspaceMembers};
use crate::source::Sources;
use crate::syntax::data;

pub const MANIFEST: &str = "package.json";
const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

struct PackageJson {
    folder: PathBuf,
    json: Value,
}

/// A workspace is read once for all its members.
struct NodeWorkspace {
    root: Arc<PackageJson>,
    members: WorkspaceMembers,
}

pub fn find(project: &PackageProject, provider: &str) -> Answer {
    let (files, package) = (project.files, format!("@pulumi/{provider}"));
    let Some(own) = PackageJson::read(files, project.folder) else { return Answer::Silent };
    let workspace = workspace(files, project.folder);
    let root = workspace.as_ref().unwrap_or(&own);
    // A member can import what its root asks for. What a sibling asks for is there only by chance.
    let mut wanted = own.dependencies(&package);
    if wanted.is_empty() {
        wanted = root.dependencies(&package);
    }
    if wanted.is_empty() && workspace.is_none() && own.json["workspaces"].is_null() {
        // The copy that came with another package, such as @pulumi/eks, is the one that an import finds.
        let hoisted = NodeDependency { folder: project.folder, name: &package, specifier: "" };
        return node_locks::npm(files, project.folder, &hoisted)
            .or_else(|| installed(files, project.folder, &hoisted));
    }
    wanted.iter().map(|dependency| resolve(files, root, dependency, &package)).collect()
}

fn resolve(files: VersionFiles, root: &PackageJson, dependency: &NodeDependency, package: &str) -> Answer {
    let range = unaliased(dependency.specifier, package).unwrap_or(dependency.specifier);
    if range.contains([':', '/']) && !range.starts_with("catalog:") {
        // The number of a fork or a local build says nothing about the provider.
        return Answer::Unclear;
    }
    let declared = if root.overrides(files, package) {
        Answer::Unclear
    } else {
        Answer::constraint(range, &dependency.folder.join(MANIFEST))
    };
    let locked_in = |folder: &Path| -> Answer {
        let locks = [node_locks::npm, node_locks::yarn, node_locks::pnpm, node_locks::bun];
        locks.iter().map(|lock| lock(files, folder, dependency).unless_stale(&declared)).collect()
    };
    locked_in(dependency.folder)
        .or_else(|| locked_in(&root.folder))
        .or_else(|| installed(files, &root.folder, dependency).unless_stale(&declared))
        .or_else(|| declared.clone())
}

/// Returns the range in a specifier such as `npm:@pulumi/aws@^6`.
fn unaliased<'a>(specifier: &'a str, package: &str) -> Option<&'a str> {
    specifier.strip_prefix("npm:")?.strip_prefix(package)?.strip_prefix('@')
}

fn installed(files: VersionFiles, root: &Path, dependency: &NodeDependency) -> Answer {
    let mut folders = dependency.folder.ancestors().take_while(|folder| folder.starts_with(root));
    let found = folders.find_map(|folder| {
        let copy = PackageJson::read(files, &folder.join("node_modules").join(dependency.name))?;
        Some(Answer::exact(copy.json["version"].as_str()?, &copy.folder.join(MANIFEST)))
    });
    found.unwrap_or_default()
}

/// Returns the root of the workspace that lists `folder` as a member.
fn workspace(files: VersionFiles, folder: &Path) -> Option<Arc<PackageJson>> {
    files.ancestors(folder).skip(1).find_map(|root| {
        let found =
            files.sources.derived(root, |sources| NodeWorkspace::read(VersionFiles { sources }, root));
        Option::as_ref(&found).filter(|found| found.members.include(folder)).map(|found| found.root.clone())
    })
}

impl NodeWorkspace {
    fn read(files: VersionFiles, folder: &Path) -> Option<Self> {
        let without_manifest = || Arc::new(PackageJson { folder: folder.to_owned(), json: Value::Null });
        let root = PackageJson::read(files, folder).unwrap_or_else(without_manifest);
        let pnpm =
            files.text(&folder.join(PNPM_WORKSPACE)).and_then(|text| data::read(&text, false).0.to_json());
        let (pnpm, listed) = (pnpm.unwrap_or_default(), &root.json["workspaces"]);
        let globs = [&pnpm["packages"], listed, &listed["packages"]].into_iter().find_map(Value::as_array)?;
        let members = WorkspaceMembers::new(folder, globs.iter().filter_map(Value::as_str));
        Some(Self { root, members })
    }
}

impl PackageJson {
    fn read(files: VersionFiles, folder: &Path) -> Option<Arc<Self>> {
        let parse = |sources: &Sources| {
            let json = serde_json::from_str(&VersionFiles { sources }.text(&folder.join(MANIFEST))?).ok()?;
            Some(Arc::new(Self { folder: folder.to_owned(), json }))
        };
        Option::clone(&files.sources.derived(folder, parse))
    }

    fn dependencies(&self, package: &str) -> Vec<NodeDependency<'_>> {
        let listed_in = |sections: &[&str]| -> Vec<_> {
            let entries = sections.iter().filter_map(|section| self.json[section].as_object()).flatten();
            entries
                .filter_map(|(name, specifier)| {
                    Some(NodeDependency { folder: &self.folder, name, specifier: specifier.as_str()? })
                })
                .filter(|found| found.name == package || unaliased(found.specifier, package).is_some())
                .collect()
        };
        let direct = listed_in(&SECTIONS);
        if direct.is_empty() { listed_in(&["peerDependencies"]) } else { direct }
    }

    /// Returns whether the version may be forced outside the range that was asked for.
    fn overrides(&self, files: VersionFiles, package: &str) -> bool {
        let names_package = |key: &str| key.ends_with(package) || key.contains(&format!("{package}@"));
        let tables = [&self.json["overrides"], &self.json["resolutions"], &self.json["pnpm"]["overrides"]];
        tables.into_iter().filter_map(Value::as_object).flatten().any(|(key, _)| names_package(key))
            || pnpm_overrides(files, &self.folder).0.iter().any(|key| names_package(key))
    }
}

/// `PnpmOverrides` holds the keys of `overrides` in a `pnpm-workspace.yaml`.
struct PnpmOverrides(Vec<String>);

fn pnpm_overrides(files: VersionFiles, folder: &Path) -> Arc<PnpmOverrides> {
    files.sources.derived(folder, |sources| {
        let text = VersionFiles { sources }.text(&folder.join(PNPM_WORKSPACE)).unwrap_or_default();
        let (root, _) = data::read(&text, false);
        PnpmOverrides(root.entries_at(&["overrides"]).map(|entry| entry.key.to_string()).collect())
    })
}
