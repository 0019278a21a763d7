//! The other files of a folder, as one of its files sees them.

use std::path::Path;
use std::sync::Arc;

use super::file_set::{FileSet, Search};
use super::module_file::{FilePiece, ModuleFile, as_tofu, is_override, is_test, is_tofu};
use crate::analysis::{Context, Language};
use crate::source::Sources;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The files that make up the module in a folder, and its tests.
struct ModuleFileNames(Vec<String>);

impl ModuleFileNames {
    fn list(sources: &Sources, folder: &Path) -> Self {
        let mut names = sources.list(folder);
        names.retain(|name| {
            name == LOCK_FILE
                || is_test(name)
                || Language::of_path(Path::new(name)).is_some_and(Language::is_terraform)
        });
        let tests = sources.list(&folder.join("tests"));
        names.extend(tests.iter().filter(|name| is_test(name)).map(|name| format!("tests/{name}")));
        Self(names)
    }
}

struct SavedFiles(Arc<FileSet>);
struct CommittedFiles(Arc<FileSet>);

#[derive(Clone)]
pub struct Siblings {
    /// A file of a later layer hides that of the same name in an earlier one.
    layers: Vec<Arc<FileSet>>,
    pub own_name: String,
}

impl Siblings {
    pub fn of(context: &Context) -> Self {
        Self::in_folder(&context.sources, context.file.folder(), &context.file.name())
    }

    /// Every file in `folder` but the one named.
    pub fn in_folder(sources: &Sources, folder: &Path, own_name: &str) -> Self {
        if let Some((origin, changed)) = sources.origin() {
            let names = changed
                .iter()
                .filter(|path| path.parent() == Some(folder))
                .filter_map(|path| path.file_name()?.to_str());
            let files = FileSet::new(names.filter_map(|name| ModuleFile::read(sources, folder, name)));
            return Self::in_folder(origin, folder, own_name).with(Arc::new(files), own_name);
        }
        let read = |sources: &Sources, left_out: &str| {
            let names = sources.derived(folder, |sources| ModuleFileNames::list(sources, folder));
            let others = names.0.iter().filter(|name| *name != left_out);
            Arc::new(FileSet::new(others.filter_map(|name| ModuleFile::read(sources, folder, name))))
        };
        // A file that is being typed must not depend on itself. Otherwise all files of a folder share one set.
        let files = if sources.is_watching() && sources.is_edited(&folder.join(own_name)) {
            read(sources, own_name)
        } else {
            sources.derived(folder, |sources| SavedFiles(read(sources, ""))).0.clone()
        };
        Self { layers: vec![files], own_name: own_name.to_owned() }
    }

    /// With newer `files`, as the file `own_name` sees them.
    pub(super) fn with(&self, files: Arc<FileSet>, own_name: &str) -> Self {
        Self { layers: self.layers.iter().cloned().chain([files]).collect(), own_name: own_name.to_owned() }
    }

    /// The same files as git has them. One that it lacks is left out.
    pub fn committed(&self, context: &Context) -> Self {
        let folder = context.file.folder();
        let read = || {
            let each = self.layers[0].files().iter().filter_map(|file| {
                let text = context.history.as_ref()?(&folder.join(&file.name))?;
                Some(if text == file.text {
                    file.clone()
                } else {
                    Arc::new(ModuleFile::new(&file.name, text))
                })
            });
            Arc::new(FileSet::new(each))
        };
        let is_shared = !context.sources.is_watching();
        let files = if is_shared {
            context.sources.derived(folder, |_| CommittedFiles(read())).0.clone()
        } else {
            read()
        };
        Self { layers: vec![files], own_name: self.own_name.clone() }
    }

    /// What `find` gives in each layer, for every other file, whichever tool reads it, and the tests.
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

    /// Whether a file is read together with this one. OpenTofu takes `x.tofu` instead of `x.tf`.
    fn is_read(&self, file: &ModuleFile) -> bool {
        let is_replaced = || {
            let name = as_tofu(&file.name);
            let has_replacement = || name != file.name && self.layers.iter().any(|layer| layer.has(&name));
            name == as_tofu(&self.own_name) || (is_tofu(&self.own_name) && has_replacement())
        };
        !(is_test(&file.name) || (self.has_tofu() && is_replaced()))
    }

    /// The other files that are read with this one.
    pub fn files(&self) -> impl Iterator<Item = &ModuleFile> {
        self.in_others(|layer| layer.files().iter().map(|file| &**file), |file| file)
            .filter(|file| self.is_read(file))
    }

    pub fn mention(&self, text: &str) -> bool {
        self.in_others(|layer| layer.files_with(text), |file| file).any(|file| self.is_read(file))
    }

    pub(super) fn pieces<'a>(&'a self, keyword: &str, search: Search) -> impl Iterator<Item = FilePiece<'a>> {
        self.in_others(move |layer| layer.pieces(keyword, search), |piece| piece.file)
            .filter(|piece| self.is_read(piece.file))
    }

    /// Where `address` stands in any other file, each with whether that file is read with this one.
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

    /// Whether an override file may add to a resource of this type, or take from it.
    pub(super) fn may_override(&self, type_name: &str) -> bool {
        is_override(&self.own_name) || self.overrides().any(|file| file.text.contains(type_name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_files_share_one_set_until_they_are_edited() {
        let folder = tempfile::tempdir().unwrap();
        let sources = Sources::watching();
        for name in ["a.tf", "b.tf"] {
            std::fs::write(folder.path().join(name), "").unwrap();
            sources.open_buffer(&folder.path().join(name), "".into());
        }
        let set = |view: &Sources, name| Siblings::in_folder(view, folder.path(), name).layers[0].clone();
        assert!(Arc::ptr_eq(&set(&sources, "a.tf"), &set(&sources, "b.tf")));

        sources.edit_buffer(&folder.path().join("a.tf"), "#".into());
        let views = ["a.tf", "b.tf"].map(|name| {
            let view = sources.start_another();
            set(&view, name);
            view
        });
        sources.edit_buffer(&folder.path().join("a.tf"), "# a".into());
        assert_eq!(views.each_ref().map(Sources::is_stale), [false, true]);
    }
}
