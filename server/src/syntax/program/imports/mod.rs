//! From what a program imports to the files of its project. Installed packages are never read.

pub mod csharp;
pub mod go;
pub mod java;
pub mod python;
pub mod typescript;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use crate::source::Sources;

/// The search for a name in a module.
pub struct Search<'a> {
    pub sources: &'a Sources,
    /// The file that is being checked. Reading it through `sources` would make every keystroke stale.
    pub own: &'a Path,
    /// The file that asks, and its text.
    pub from: &'a Path,
    pub text: &'a str,
    /// Empty for a name that is not imported.
    pub path: &'a [String],
    pub name: &'a str,
}

impl Search<'_> {
    fn folder(&self) -> &Path {
        self.from.parent().unwrap_or(self.from)
    }

    fn is_file(&self, path: &Path) -> bool {
        path == self.own || self.sources.is_file(path)
    }

    fn names_in(&self, folder: &Path) -> Arc<FolderNames> {
        self.sources.derived(folder, |sources| FolderNames(sources.list(folder)))
    }

    /// Whether `test` holds for what `scan` finds in a file. It is taken to hold for the one that is being checked.
    fn passes<T: Any + Send + Sync>(
        &self,
        path: &Path,
        scan: fn(&str) -> T,
        test: impl Fn(&T) -> bool,
    ) -> bool {
        path == self.own
            || test(&self.sources.derived(path, |sources| scan(&sources.read(path).unwrap_or_default())))
    }
}

struct FolderNames(Vec<String>);
