//! Finds the folder of a package that is part of the same npm, Yarn or pnpm workspace, or is linked by its path.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::ImportLookup;
use crate::source::Sources;
use crate::source::disk::absolute;

const MANIFEST: &str = "package.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson {
    name: String,
    dependencies: HashMap<String, String>,
    dev_dependencies: HashMap<String, String>,
    workspaces: Option<serde_json::Value>,
}

/// This maps the name of each package below a workspace's root to the folders that have that name.
struct Members(HashMap<String, Vec<PathBuf>>);

fn package_in(sources: &Sources, folder: &Path) -> Arc<PackageJson> {
    sources.derived(folder, |sources| {
        let text = sources.read(&folder.join(MANIFEST)).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    })
}

/// Returns the places in a local package's sources that an import may mean.
pub fn places(lookup: &ImportLookup) -> Option<Vec<PathBuf>> {
    let (name, inner) =
        lookup.path.split_at_checked(if lookup.path.first()?.starts_with('@') { 2 } else { 1 })?;
    let name = name.join("/");
    let own = lookup.folder().ancestors().find(|folder| lookup.is_file(&folder.join(MANIFEST)))?;
    let package = package_in(lookup.sources, own);
    let wanted = package.dependencies.get(&name).or(package.dev_dependencies.get(&name))?;
    let folder = match wanted.split_once(':') {
        Some(("file" | "link", path)) => absolute(own, Path::new(path)),
        Some(("workspace", _)) => member(lookup.sources, own, &name)?,
        None if wanted == "*" => member(lookup.sources, own, &name)?,
        _ => return None,
    };
    let inner = if inner.is_empty() { "index".to_owned() } else { inner.join("/") };
    Some(vec![folder.join("src").join(&inner), folder.join(inner)])
}

fn member(sources: &Sources, own: &Path, name: &str) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        package_in(sources, folder).workspaces.is_some()
            || sources.is_file(&folder.join("pnpm-workspace.yaml"))
    };
    let root = own.ancestors().find(is_root)?;
    let members = sources.derived(root, |sources| {
        let mut members = HashMap::<_, Vec<_>>::new();
        for folder in
            sources.files_under(root, |path| path.ends_with(MANIFEST)).iter().filter_map(|file| file.parent())
        {
            members.entry(package_in(sources, folder).name.clone()).or_default().push(folder.to_owned());
        }
        Members(members)
    });
    match &members.0.get(name)?[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}
