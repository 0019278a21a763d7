//! From what a program imports to the files of its project. Installed packages are never read.

pub mod csharp;
pub mod go;
pub mod java;
pub mod python;
pub mod typescript;

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use crate::source::Sources;
use crate::text::{line_end, starts_line};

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

    /// Those of `files`, which are all in `folder`, in which `scan` may find the name. One run of `check` scans each once.
    fn candidates<T: Declared>(
        &self,
        folder: &Path,
        files: impl FnOnce() -> Vec<PathBuf>,
        scan: fn(&str) -> T,
    ) -> Vec<PathBuf> {
        if self.sources.is_watching() {
            return files();
        }
        let index = self.sources.derived(folder, |sources| {
            let (files, mut by_name) = (files(), HashMap::<_, Vec<_>>::new());
            for (index, path) in files.iter().enumerate() {
                for name in sources.derived(path, |_| scan(&sources.read(path).unwrap_or_default())).names() {
                    by_name.entry(name.to_owned()).or_default().push(index);
                }
            }
            Index::<T> { files, by_name, scan: PhantomData }
        });
        let own = index.files.binary_search_by(|path| path.as_path().cmp(self.own)).ok();
        let found: BTreeSet<_> =
            index.by_name.get(self.name).into_iter().flatten().copied().chain(own).collect();
        found.into_iter().map(|at| index.files[at].clone()).collect()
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

/// The rest of the first line that starts with `keyword`.
fn line_after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let at = memmem::find_iter(text.as_bytes(), keyword).find(|&at| starts_line(text, at))?;
    Some(&text[at + keyword.len()..line_end(text, at)])
}

struct FolderNames(Vec<String>);

/// What a quick scan finds in a file.
trait Declared: Any + Send + Sync {
    fn names(&self) -> impl Iterator<Item = &str>;
}

struct Index<T> {
    /// In order.
    files: Vec<PathBuf>,
    by_name: HashMap<String, Vec<usize>>,
    scan: PhantomData<T>,
}
