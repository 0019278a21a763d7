//! Finds the files of a project that a program's imports name. Installed packages are never read.

pub mod csharp;
pub mod go;
pub mod java;
mod node_workspace;
pub mod python;
mod python_workspace;
pub mod typescript;

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::ProjectLayout;
use crate::source::{IndexScope, NameIndex, NameScan, Sources};
use crate::text::{line_end, starts_line};

/// The question of which files may declare a name in a module.
pub struct ImportLookup<'a> {
    pub sources: &'a Sources,
    pub layout: &'a ProjectLayout,
    /// The file that is being checked. Reading it through `sources` would make each keystroke invalidate its results.
    pub own: &'a Path,
    /// The file that uses the name.
    pub from: &'a Path,
    /// The text of `from`.
    pub text: &'a str,
    /// The module as `from` spells it. The path is empty for a name that is not imported.
    pub path: &'a [String],
    pub name: &'a str,
}

impl ImportLookup<'_> {
    fn folder(&self) -> &Path {
        self.from.parent().unwrap_or(self.from)
    }

    fn is_file(&self, path: &Path) -> bool {
        path == self.own || self.sources.is_file(path)
    }

    /// Tells whether `folder` holds a file or a folder of exactly this name.
    fn folder_has(&self, folder: &Path, name: &str) -> bool {
        struct SortedNames(Vec<String>);
        let names = self.sources.derived(folder, |sources| SortedNames(sources.list(folder)));
        names.0.binary_search_by(|one| one.as_str().cmp(name)).is_ok()
    }

    /// Returns the files in `scope` in which `scan` finds the name. The checked file is not scanned, so it always counts.
    fn candidates(&self, scope: &IndexScope, scan: NameScan) -> Vec<PathBuf> {
        let index = NameIndex::of(self.sources, scope, scan);
        let own = index.covers(self.own).then_some(self.own);
        index
            .files_with(self.sources, self.name, self.own)
            .into_iter()
            .chain(own)
            .map(Path::to_owned)
            .collect()
    }
}

/// Returns the rest of the first line that starts with `keyword`.
fn line_after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let at = memmem::find_iter(text.as_bytes(), keyword).find(|&at| starts_line(text, at))?;
    Some(&text[at + keyword.len()..line_end(text, at)])
}
