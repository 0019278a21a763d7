//! A file's own package, and the other packages of its module.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Declared, Search};
use crate::text::word_at;

/// The words that stand where a name is declared or set.
struct WrittenNames(HashSet<Box<str>>);

/// The path that `go.mod` gives its module.
struct ModuleName(Option<String>);

pub fn files(search: &Search) -> Vec<PathBuf> {
    let folder =
        if search.path.is_empty() { Some(search.folder().to_owned()) } else { package_folder(search) };
    let Some(folder) = folder else { return Vec::new() };
    let list = || {
        let names = search.names_in(&folder);
        let sources = names.0.iter().filter(|name| name.ends_with(".go") && !name.ends_with("_test.go"));
        sources.map(|name| folder.join(name)).collect()
    };
    let mut files = search.candidates(&folder, list, written_names);
    files.retain(|path| search.passes(path, written_names, |words| words.0.contains(search.name)));
    files
}

impl Declared for WrittenNames {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }
}

fn written_names(text: &str) -> WrittenNames {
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
    WrittenNames(each.chain(pointed_at).chain(assigned).map(Box::from).collect())
}

fn package_folder(search: &Search) -> Option<PathBuf> {
    let file =
        search.folder().ancestors().map(|folder| folder.join("go.mod")).find(|file| search.is_file(file))?;
    let module = search.sources.derived(&file, |sources| {
        let text = sources.read(&file).unwrap_or_default();
        let name =
            text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
        ModuleName(name.map(|name| name.trim_matches('"').to_owned()))
    });
    let parts: Vec<_> = module.0.as_ref()?.split('/').map(str::to_owned).collect();
    Some(file.parent()?.join(search.path.strip_prefix(&parts[..])?.join("/")))
}
