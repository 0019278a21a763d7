//! Finds the folders of the packages that a Python project takes from its own repository.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use crate::source::Sources;
use crate::source::disk::absolute;

const PYPROJECT: &str = "pyproject.toml";
const REQUIREMENTS: &str = "requirements.txt";

pub struct LocalPackages(pub Vec<PathBuf>);

/// Returns the dependencies by path of the nearest project around `folder`, and those on members of its uv workspace.
pub fn local_packages(sources: &Sources, folder: &Path) -> Option<Arc<LocalPackages>> {
    let lists_dependencies =
        |folder: &&Path| [PYPROJECT, REQUIREMENTS].iter().any(|name| sources.is_file(&folder.join(name)));
    let root = folder.ancestors().find(lists_dependencies)?;
    Some(sources.derived(root, |sources| {
        let requirements = sources.read(&root.join(REQUIREMENTS)).unwrap_or_default();
        let listed = requirements.lines().map(|line| line.trim().trim_start_matches("-e").trim());
        let mut folders: Vec<_> =
            listed.filter(|path| path.starts_with('.')).map(|path| absolute(root, Path::new(path))).collect();
        let project = pyproject(sources, root);
        let tables = [["tool", "uv", "sources"], ["tool", "poetry", "dependencies"]];
        for (name, source) in tables.iter().filter_map(|path| at(&project, path)?.as_table()).flatten() {
            if let Some(path) = source.get("path").and_then(Value::as_str) {
                folders.push(absolute(root, Path::new(path)));
            } else if source.get("workspace").is_some() {
                folders.extend(member(sources, root, name));
            }
        }
        LocalPackages(folders)
    }))
}

fn member(sources: &Sources, own: &Path, name: &str) -> Option<PathBuf> {
    let root = own
        .ancestors()
        .find(|folder| at(&pyproject(sources, folder), &["tool", "uv", "workspace"]).is_some())?;
    let has_name = |folder: &&Path| {
        at(&pyproject(sources, folder), &["project", "name"]).and_then(Value::as_str) == Some(name)
    };
    let projects = sources.files_under(root, |path| path.ends_with(PYPROJECT));
    projects.iter().filter_map(|path| path.parent()).find(has_name).map(Path::to_owned)
}

fn pyproject(sources: &Sources, folder: &Path) -> Value {
    let text = sources.read(&folder.join(PYPROJECT)).unwrap_or_default();
    Value::Table(text.parse::<Table>().unwrap_or_default())
}

fn at<'a>(root: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, key| value.get(key))
}
