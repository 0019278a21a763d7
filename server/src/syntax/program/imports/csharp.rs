//! A C# class may be in any file below the folder of its `.csproj`, or of a project that this refers to.

use std::path::{Path, PathBuf};

use super::{ImportLookup, line_after};
use crate::source::disk::absolute;
use crate::source::{IndexScope, NameIndex, NameScan, Sources};
use crate::syntax::program::ModulePath;
use crate::syntax::program::project_files::files_in_language_of;
use crate::text::word_at;

const GLOBAL_USING: &str = "global using ";

/// Finds the names of a file's classes, and [`GLOBAL_USING`] if the file has one.
const DECLARATIONS: NameScan = NameScan {
    id: "C# declarations",
    names_in: |text| {
        let classes = text.match_indices("class ").map(|(at, keyword)| word_at(text, at + keyword.len()));
        classes.chain(text.matches(GLOBAL_USING).take(1)).collect()
    },
};

fn project_folder<'a>(lookup: &'a ImportLookup) -> Option<&'a Path> {
    struct HasProjectFile(bool);
    lookup.folder().ancestors().find(|folder| {
        let look = |sources: &Sources| {
            HasProjectFile(sources.list(folder).iter().any(|name| name.ends_with(".csproj")))
        };
        lookup.sources.derived(folder, look).0
    })
}

fn project_files(lookup: &ImportLookup) -> IndexScope {
    files_in_language_of(lookup.from, project_folder(lookup))
}

/// Returns the folder of each `ProjectReference` of the project in `folder`.
fn referenced_folders(sources: &Sources, folder: &Path) -> Vec<PathBuf> {
    struct ReferencedFolders(Vec<PathBuf>);
    let references_in = |text: &str| {
        let project = roxmltree::Document::parse(text).ok()?;
        let references = project.descendants().filter(|node| node.has_tag_name("ProjectReference"));
        let paths = references.filter_map(|node| Some(node.attribute("Include")?.replace('\\', "/")));
        Some(Vec::from_iter(paths.map(|path| absolute(folder, &Path::new(&path).join("..")))))
    };
    let read = |sources: &Sources| {
        let projects = sources.list(folder).into_iter().filter(|name| name.ends_with(".csproj"));
        ReferencedFolders(
            projects
                .filter_map(|name| sources.look_at(&folder.join(name), references_in).ok()?)
                .flatten()
                .collect(),
        )
    };
    sources.derived(folder, read).0.clone()
}

/// Returns the namespaces that the project's other files make visible in every file.
pub fn global_usings(lookup: &ImportLookup) -> Vec<ModulePath> {
    struct GlobalUsings(Vec<ModulePath>);
    let index = NameIndex::of(lookup.sources, &project_files(lookup), DECLARATIONS);
    let mut found = Vec::new();
    for path in index.files_with(lookup.sources, GLOBAL_USING, lookup.own) {
        let read =
            |sources: &Sources| GlobalUsings(sources.look_at(path, global_usings_in).unwrap_or_default());
        found.extend_from_slice(&lookup.sources.derived(path, read).0);
    }
    found
}

fn global_usings_in(text: &str) -> Vec<ModulePath> {
    let lines =
        text.lines().filter_map(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix(GLOBAL_USING));
    let names = lines.filter_map(|rest| rest.split(';').next()).filter(|name| !name.contains(['=', ' ']));
    names.map(|name| ModulePath::dotted(name.trim_start_matches("global::"))).collect()
}

pub fn files(lookup: &ImportLookup) -> Vec<PathBuf> {
    let around_use = format!("{}.", namespace(lookup.text).unwrap_or_default());
    let qualifier = lookup.path.join(".");
    // A name is looked for in each namespace around its use.
    let is_meant = |namespace: &str| {
        let outer = namespace.strip_suffix(&qualifier).map(|outer| outer.trim_end_matches('.'));
        outer.is_some_and(|outer| outer.is_empty() || around_use.starts_with(&format!("{outer}.")))
    };
    let mut files = lookup.candidates(&project_files(lookup), DECLARATIONS);
    for folder in project_folder(lookup).into_iter().flat_map(|own| referenced_folders(lookup.sources, own)) {
        files.extend(lookup.candidates(&files_in_language_of(lookup.from, Some(&folder)), DECLARATIONS));
    }
    files.sort();
    files.dedup();
    files.retain(|path| path == lookup.own || is_meant(&namespace_of_file(lookup.sources, path)));
    files
}

/// Returns the first namespace that a file declares.
pub fn namespace(text: &str) -> Option<&str> {
    Some(line_after(text, "namespace ")?.split([';', '{']).next()?.trim())
}

fn namespace_of_file(sources: &Sources, path: &Path) -> String {
    struct Namespace(String);
    let read = |text: &str| namespace(text).unwrap_or_default().to_owned();
    sources.derived(path, |sources| Namespace(sources.look_at(path, read).unwrap_or_default())).0.clone()
}
