//! A Go name is declared in the file's own package, or in another package of its module.

use std::path::PathBuf;

use super::ImportLookup;
use crate::source::{IndexScope, NameScan};
use crate::text::word_at;

const WRITTEN_NAMES: NameScan = NameScan { id: "names that Go declares or sets", names_in: written_names };

/// The path that `go.mod` gives its module.
struct ModuleName(Option<String>);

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
    let module = lookup.sources.derived(&file, |sources| {
        let text = sources.read(&file).unwrap_or_default();
        let name =
            text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
        ModuleName(name.map(|name| name.trim_matches('"').to_owned()))
    });
    let parts: Vec<_> = module.0.as_ref()?.split('/').map(str::to_owned).collect();
    Some(file.parent()?.join(lookup.path.strip_prefix(&parts[..])?.join("/")))
}
