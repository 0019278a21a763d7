//! A class is in the file of its name, in the folder of its package.

use std::path::PathBuf;

use super::{Search, line_after};

pub fn files(search: &Search) -> Vec<PathBuf> {
    let own = package(search.text).filter(|_| !search.path.is_empty());
    let depth = own.map_or(0, |name| name.split('.').count());
    let root = search.folder().ancestors().nth(depth).filter(|_| search.name.starts_with(char::is_uppercase));
    let name = format!("{}.java", search.name);
    let folder = root.map(|root| root.join(search.path.join("/")));
    folder
        .filter(|folder| search.names_in(folder).0.contains(&name))
        .map(|folder| folder.join(name))
        .into_iter()
        .collect()
}

pub fn package(text: &str) -> Option<&str> {
    line_after(text, "package ")
}
