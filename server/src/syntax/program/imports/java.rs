//! A Java class is in the file of its name, in the folder of its package.

use std::path::PathBuf;

use super::{ImportLookup, line_after};

pub fn files(lookup: &ImportLookup) -> Vec<PathBuf> {
    let own = package(lookup.text).filter(|_| !lookup.path.is_empty());
    let depth = own.map_or(0, |name| name.split('.').count());
    let root = lookup.folder().ancestors().nth(depth).filter(|_| lookup.name.starts_with(char::is_uppercase));
    let name = format!("{}.java", lookup.name);
    let folder = root.map(|root| root.join(lookup.path.join("/")));
    folder
        .filter(|folder| lookup.folder_has(folder, &name))
        .map(|folder| folder.join(name))
        .into_iter()
        .collect()
}

pub fn package(text: &str) -> Option<&str> {
    line_after(text, "package ")
}
