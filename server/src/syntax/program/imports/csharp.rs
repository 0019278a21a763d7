//! A class may be in any file below the folder of its `.csproj`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Declared, Search, line_after};
use crate::source::Sources;
use crate::syntax::program::ModulePath;
use crate::text::word_at;

struct ProjectFiles(BTreeSet<PathBuf>);

struct GlobalUsings(Vec<ModulePath>);

struct Classes {
    /// The file's first.
    namespace: String,
    names: Vec<String>,
}

impl Declared for Classes {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }
}

/// The folder with the `.csproj`.
fn project_root<'a>(search: &'a Search) -> Option<&'a Path> {
    struct HasProject(bool);
    search.folder().ancestors().find(|folder| {
        let look =
            |sources: &Sources| HasProject(sources.list(folder).iter().any(|name| name.ends_with(".csproj")));
        search.sources.derived(folder, look).0
    })
}

fn project_files(search: &Search) -> Vec<PathBuf> {
    let is_source = |path: &Path| path.extension().is_some_and(|extension| extension == "cs");
    let Some(root) = project_root(search) else {
        let names = search.names_in(search.folder());
        return names
            .0
            .iter()
            .map(|name| search.folder().join(name))
            .filter(|path| is_source(path))
            .collect();
    };
    let files = search.sources.derived(root, |sources| ProjectFiles(sources.files_under(root, is_source)));
    files.0.iter().cloned().collect()
}

/// The namespaces that any file of the project makes visible in all of them.
pub fn global_usings(search: &Search) -> Vec<ModulePath> {
    struct OfProject(Vec<ModulePath>);
    if search.sources.is_watching() {
        return usings_in(search, project_files(search).iter().filter(|path| *path != search.own));
    }
    let root = project_root(search).unwrap_or(search.folder());
    search.sources.derived(root, |_| OfProject(usings_in(search, &project_files(search)))).0.clone()
}

fn usings_in<'a>(search: &Search, files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<ModulePath> {
    let scan = |text: &str| {
        let names = text
            .lines()
            .filter_map(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix("global using "));
        let names = names.filter_map(|rest| rest.split(';').next()).filter(|name| !name.contains(['=', ' ']));
        GlobalUsings(names.map(|name| ModulePath::dotted(name.trim_start_matches("global::"))).collect())
    };
    let mut found = Vec::new();
    for path in files {
        let usings = search.sources.derived(path, |sources| scan(&sources.read(path).unwrap_or_default()));
        found.extend(usings.0.iter().cloned());
    }
    found
}

pub fn files(search: &Search) -> Vec<PathBuf> {
    let root = project_root(search).unwrap_or(search.folder());
    let mut files = search.candidates(root, || project_files(search), classes);
    let own = namespace(search.text).unwrap_or_default();
    let qualifier = search.path.join(".");
    // A name is looked for in each namespace around its use.
    let is_meant = |namespace: &str| {
        let outer = namespace.strip_suffix(&qualifier).map(|outer| outer.trim_end_matches('.'));
        outer.is_some_and(|outer| outer.is_empty() || format!("{own}.").starts_with(&format!("{outer}.")))
    };
    let declares = |classes: &Classes| {
        classes.names.iter().any(|name| name == search.name) && is_meant(&classes.namespace)
    };
    files.retain(|path| search.passes(path, classes, declares));
    files
}

pub fn namespace(text: &str) -> Option<&str> {
    Some(line_after(text, "namespace ")?.split([';', '{']).next()?.trim())
}

fn classes(text: &str) -> Classes {
    let names =
        text.match_indices("class ").map(|(at, keyword)| word_at(text, at + keyword.len()).to_owned());
    Classes { namespace: namespace(text).unwrap_or_default().to_owned(), names: names.collect() }
}
