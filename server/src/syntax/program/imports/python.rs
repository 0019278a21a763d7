//! Relative imports, and packages in the folders above a file or in their `src`.

use std::path::{Path, PathBuf};

use super::Search;
use crate::source::disk::absolute;
use crate::source::repository;

pub fn files(search: &Search) -> Vec<PathBuf> {
    let root = match search.path.first().map(String::as_str) {
        None => None,
        Some(".") => Some(search.folder().to_owned()),
        Some(package) => root_holding(search, package),
    };
    let Some(place) = root.map(|root| absolute(&root, Path::new(&search.path.join("/")))) else {
        return Vec::new();
    };
    [place.join("__init__.py"), place.with_extension("py")]
        .into_iter()
        .find(|path| search.is_file(path))
        .into_iter()
        .collect()
}

/// The nearest folder on the way up that may be on `sys.path`, and has `package`.
fn root_holding(search: &Search, package: &str) -> Option<PathBuf> {
    let has = |folder: &Path, name: &str| search.names_in(folder).0.iter().any(|own| own == name);
    let is_entry = |folder: &Path| has(folder, "Pulumi.yaml") || has(folder, "__main__.py");
    let has_package = |folder: &Path| has(folder, package) || has(folder, &format!("{package}.py"));
    let top = repository(search.folder(), search.sources)
        .or_else(|| search.folder().ancestors().find(|folder| search.is_file(&folder.join("Pulumi.yaml"))));
    for folder in search.folder().ancestors().filter(|folder| !has(folder, "__init__.py") || is_entry(folder))
    {
        if has_package(folder) {
            return Some(folder.to_owned());
        }
        if has(folder, "src") && has_package(&folder.join("src")) {
            return Some(folder.join("src"));
        }
        if top.is_none_or(|top| top.starts_with(folder)) {
            break;
        }
    }
    None
}
