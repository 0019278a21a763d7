//! Resolves Python's relative imports, and packages in the folders above a file, in a local dependency, or in their `src`.

use std::path::{Path, PathBuf};

use super::ImportLookup;
use super::python_workspace::local_packages;
use crate::source::disk::absolute;
use crate::source::repository;

pub fn files(lookup: &ImportLookup) -> Vec<PathBuf> {
    let root = match lookup.path.first().map(String::as_str) {
        None => None,
        Some(".") => Some(lookup.folder().to_owned()),
        Some(package) => root_holding(lookup, package),
    };
    let Some(place) = root.map(|root| absolute(&root, Path::new(&lookup.path.join("/")))) else {
        return Vec::new();
    };
    [place.join("__init__.py"), place.with_extension("py")]
        .into_iter()
        .find(|path| lookup.is_file(path))
        .into_iter()
        .collect()
}

/// Returns the nearest folder that may be on `sys.path`, and has `package`.
fn root_holding(lookup: &ImportLookup, package: &str) -> Option<PathBuf> {
    let has = |folder: &Path, name: &str| lookup.folder_has(folder, name);
    let is_entry = |folder: &Path| has(folder, lookup.layout.project_file) || has(folder, "__main__.py");
    let has_package = |folder: &Path| has(folder, package) || has(folder, &format!("{package}.py"));
    let holder_in = |folder: &Path| {
        if has_package(folder) {
            return Some(folder.to_owned());
        }
        (has(folder, "src") && has_package(&folder.join("src"))).then(|| folder.join("src"))
    };
    let top = repository(lookup.folder(), lookup.sources)
        .or_else(|| lookup.layout.root_of(lookup.sources, lookup.from));
    for folder in lookup.folder().ancestors().filter(|folder| !has(folder, "__init__.py") || is_entry(folder))
    {
        if let found @ Some(_) = holder_in(folder) {
            return found;
        }
        if top.is_none_or(|top| top.starts_with(folder)) {
            break;
        }
    }
    local_packages(lookup.sources, lookup.folder())?.0.iter().find_map(|folder| holder_in(folder))
}
