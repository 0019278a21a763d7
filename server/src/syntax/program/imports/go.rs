//! A Go name is declared in the file's own package, or in another package of its module or of a local module.

use std::path::{Path, PathBuf};

use super::ImportLookup;
use crate::source::disk::absolute;
use crate::source::{IndexScope, NameScan};
use crate::text::word_at;

const WRITTEN_NAMES: NameScan = NameScan { id: "names that Go declares or sets", names_in: written_names };

/// This lists the path and the folder of a module, and of each module that its `go.mod` replaces with a folder.
struct LocalModules(Vec<(String, PathBuf)>);

pub fn files(lookup: &ImportLookup) -> Vec<PathBuf> {
    let folder =
        if lookup.path.is_empty() { Some(lookup.folder().to_owned()) } else { package_folder(lookup) };
    let Some(folder) = folder else { return Vec::new() };
    let mut files = lookup
        .candidates(&IndexScope { folder, includes_subfolders: false, extensions: &["go"] }, WRITTEN_NAMES);
    files.retain(|path| !path.to_string_lossy().ends_with("_test.go"));
    files
}

/// Returns the words that stand where a name is declared, set or pointed at.
fn written_names(text: &str) -> Vec<&str> {
    let each = text.lines().map(|line| {
        let line = line.trim_start();
        word_at(
            ["const ", "var ", "func "].iter().find_map(|keyword| line.strip_prefix(keyword)).unwrap_or(line),
            0,
        )
    });
    let pointed_at = text.match_indices('&').map(|(at, _)| word_at(text, at + 1));
    let assigned =
        text.match_indices(" = ").filter_map(|(at, _)| text[..at].rsplit(char::is_whitespace).next());
    each.chain(pointed_at).chain(assigned).collect()
}

fn package_folder(lookup: &ImportLookup) -> Option<PathBuf> {
    let file =
        lookup.folder().ancestors().map(|folder| folder.join("go.mod")).find(|file| lookup.is_file(file))?;
    let modules = lookup.sources.derived(&file, |sources| {
        let (text, folder) = (sources.read(&file).unwrap_or_default(), file.parent().unwrap_or(&file));
        let each = text.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["module", name, ..] => Some((name, ".")),
            ["replace", name, "=>", path] | [name, "=>", path] if path.starts_with('.') => Some((name, path)),
            _ => None,
        });
        LocalModules(
            each.map(|(name, path)| (name.trim_matches('"').to_owned(), absolute(folder, Path::new(path))))
                .collect(),
        )
    });
    let path = PathBuf::from(lookup.path.join("/"));
    let holders = modules
        .0
        .iter()
        .filter_map(|(name, folder)| Some((name.len(), folder.join(path.strip_prefix(name).ok()?))));
    holders.max_by_key(|(length, _)| *length).map(|(_, folder)| folder.components().collect())
}
