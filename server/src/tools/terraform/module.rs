//! The other files of a folder, as one of its files sees them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::file_set::{ChunkQuery, FileSet};
use super::module_file::{FileChunk, ModuleFile, as_tofu, is_override, is_test, is_tofu};
use crate::analysis::{Context, Language};
use crate::source::{Memo, Sources};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The files that make up the module in a folder, and its tests.
struct ModuleListing {
    /// The names are sorted.
    names: Vec<String>,
    /// Each entry depends on the files in one range of `names`.
    watched_ranges: Memo<Range<usize>, ()>,
}

impl ModuleListing {
    fn of(sources: &Sources, folder: &Path) -> Arc<Self> {
        sources.derived(folder, |sources| {
            let mut names = sources.list(folder);
            names.retain(|name| {
                name == LOCK_FILE
                    || is_test(name)
                    || Language::of_path(Path::new(name)).is_some_and(Language::is_terraform)
            });
            let tests = sources.list(&folder.join("tests"));
            names.extend(tests.iter().filter(|name| is_test(name)).map(|name| format!("tests/{name}")));
            names.sort();
            Self { names, watched_ranges: Memo::default() }
        })
    }

    /// Makes `sources` depend on each file in `range` except the one at index `own`. The halves without that file are
    /// shared, so that n files which all depend on each other cost n log n steps.
    fn watch(&self, sources: &Sources, folder: &Path, range: Range<usize>, own: Option<usize>) {
        let watch_each = |sources: &Sources| {
            if range.len() > 1 {
                let middle = range.start.midpoint(range.end);
                self.watch(sources, folder, range.start..middle, own);
                self.watch(sources, folder, middle..range.end, own);
            } else if range.len() == 1 && own != Some(range.start) {
                ModuleFile::read(sources, folder, &self.names[range.start]);
            }
        };
        if own.is_some_and(|own| range.contains(&own)) {
            watch_each(sources);
        } else {
            sources.remember(&self.watched_ranges, &range, watch_each);
        }
    }
}

struct CurrentFiles(Arc<FileSet>);
/// The files of a folder to which a fix that is being tried gives new texts.
struct FixedFiles(Arc<FileSet>);

/// Returns the files as they are without any fix that is being tried.
pub fn without_trial_fixes(sources: &Sources) -> &Sources {
    sources.origin().map_or(sources, |(origin, _)| without_trial_fixes(origin))
}

/// The files of a module other than the one called `own_name`.
#[derive(Clone)]
pub struct Siblings {
    /// A file of a later layer hides the file of the same name in an earlier layer.
    layers: Vec<Arc<FileSet>>,
    pub own_name: String,
}

impl Siblings {
    pub fn of(context: &Context) -> Self {
        Self::in_folder(&context.sources, context.file.folder(), &context.file.name())
    }

    /// Returns every file in `folder` except the one that is named.
    pub fn in_folder(sources: &Sources, folder: &Path, own_name: &str) -> Self {
        if let Some((origin, changed)) = sources.origin() {
            let fixed = sources.derived(folder, |sources| {
                let paths = changed.iter().filter(|path| path.parent() == Some(folder));
                let names: BTreeSet<_> = paths.filter_map(|path| path.file_name()?.to_str()).collect();
                let files = names.into_iter().filter_map(|name| ModuleFile::read(sources, folder, name));
                FixedFiles(Arc::new(FileSet::new(files)))
            });
            return Self::in_folder(origin, folder, own_name).with(fixed.0.clone(), own_name);
        }
        // All files of a folder share one set, but each depends only on the others. Otherwise every keystroke would
        // discard the work on the file that is being typed.
        let listing = ModuleListing::of(sources, folder);
        let own = listing.names.binary_search_by(|name| name.as_str().cmp(own_name)).ok();
        listing.watch(sources, folder, 0..listing.names.len(), own);
        let current = sources.start_another().parsed(folder, |sources| {
            let listing = ModuleListing::of(sources, folder);
            let files = listing.names.iter().filter_map(|name| ModuleFile::read(sources, folder, name));
            CurrentFiles(Arc::new(FileSet::new(files)))
        });
        Self { layers: vec![current.0.clone()], own_name: own_name.to_owned() }
    }

    /// Returns the siblings of the file `own_name`, with `files` replacing the files of the same names.
    pub(super) fn with(&self, files: Arc<FileSet>, own_name: &str) -> Self {
        Self { layers: self.layers.iter().cloned().chain([files]).collect(), own_name: own_name.to_owned() }
    }

    /// Returns what `find` gives for the other files of every layer. That includes tests, and files that only one of
    /// Terraform and OpenTofu reads.
    fn in_others<'a, T: 'a, Found: IntoIterator<Item = T> + 'a>(
        &'a self,
        find: impl Fn(&'a FileSet) -> Found,
        file_of: fn(&T) -> &ModuleFile,
    ) -> impl Iterator<Item = T> {
        let found: Vec<_> = self.layers.iter().map(|layer| find(layer)).collect();
        found.into_iter().enumerate().flat_map(move |(index, found)| {
            found.into_iter().filter(move |one| {
                let name = &file_of(one).name;
                *name != self.own_name && !self.layers[index + 1..].iter().any(|newer| newer.has(name))
            })
        })
    }

    /// Returns whether `file` is read together with the own file. OpenTofu takes `x.tofu` instead of `x.tf`.
    fn is_read(&self, file: &ModuleFile) -> bool {
        let is_replaced = || {
            let name = as_tofu(&file.name);
            let has_replacement = || name != file.name && self.layers.iter().any(|layer| layer.has(&name));
            name == as_tofu(&self.own_name) || (is_tofu(&self.own_name) && has_replacement())
        };
        !(is_test(&file.name) || (self.has_tofu() && is_replaced()))
    }

    /// Returns the other files that are read together with the own file.
    pub fn files(&self) -> impl Iterator<Item = &ModuleFile> {
        self.in_others(|layer| layer.files().iter().map(|file| &**file), |file| file)
            .filter(|file| self.is_read(file))
    }

    pub fn mention(&self, text: &str) -> bool {
        self.in_others(|layer| layer.files_with(text), |file| file).any(|file| self.is_read(file))
    }

    pub(super) fn chunks<'a>(
        &'a self,
        keyword: &str,
        query: ChunkQuery,
    ) -> impl Iterator<Item = FileChunk<'a>> {
        self.in_others(move |layer| layer.chunks(keyword, query), |chunk| chunk.file)
            .filter(|chunk| self.is_read(chunk.file))
    }

    /// Returns each mention of `address` in another file, and whether that file is read together with the own file.
    pub(super) fn places<'a>(&'a self, address: &str) -> impl Iterator<Item = (&'a ModuleFile, usize, bool)> {
        self.in_others(move |layer| layer.places(address), |(file, _)| file)
            .map(|(file, at)| (file, at, self.is_read(file)))
    }

    pub(super) fn has_tofu(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_tofu) || is_tofu(&self.own_name)
    }

    fn overrides(&self) -> impl Iterator<Item = &ModuleFile> {
        self.in_others(|layer| layer.overrides.iter().map(|file| &**file), |file| file)
            .filter(|file| self.is_read(file))
    }

    pub(super) fn has_overrides(&self) -> bool {
        is_override(&self.own_name) || self.overrides().next().is_some()
    }

    /// Returns whether an override file may add arguments to a resource of this type, or replace them.
    pub(super) fn may_override(&self, type_name: &str) -> bool {
        is_override(&self.own_name) || self.overrides().any(|file| file.text.contains(type_name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 5] = ["a.tf", "b.tf", "c.tf", "d.tf", "e.tf"];

    fn module_on_disk() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in NAMES {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        folder
    }

    #[test]
    fn the_files_of_a_folder_share_one_set() {
        let folder = module_on_disk();
        for sources in [Sources::default(), Sources::watching()] {
            let set = |name| Siblings::in_folder(&sources, folder.path(), name).layers[0].clone();
            assert!(Arc::ptr_eq(&set("a.tf"), &set("b.tf")));
        }
    }

    #[test]
    fn an_edit_outdates_every_file_but_the_edited_one() {
        let (folder, sources) = (module_on_disk(), Sources::watching());
        for edited in NAMES {
            let views = NAMES.map(|name| {
                let view = sources.start_another();
                Siblings::in_folder(&view, folder.path(), name);
                view
            });
            sources.edit_buffer(&folder.path().join(edited), "#".into());
            assert_eq!(views.each_ref().map(Sources::is_stale), NAMES.map(|name| name != edited));
        }
    }

    #[test]
    fn the_other_files_keep_their_parsed_blocks_through_an_edit_and_a_trial_fix() {
        let (folder, sources) = (module_on_disk(), Sources::watching());
        let (edited, siblings) =
            (folder.path().join("a.tf"), |view| Siblings::in_folder(view, folder.path(), "a.tf"));
        let before = siblings(&sources);
        sources.edit_buffer(&edited, "#".into());
        let trial = sources.with_texts([(edited, "##".into())]);
        for after in [siblings(&sources), siblings(&trial)] {
            let kept = before.files().zip(after.files()).filter(|(old, new)| std::ptr::eq(*old, *new));
            assert_eq!(kept.count(), NAMES.len() - 1);
        }
    }
}
