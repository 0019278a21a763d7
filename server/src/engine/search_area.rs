//! This module finds the other files that a run has to read for its inputs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Engine, Input};
use crate::analysis::{DefinitionSearch, Language};
use crate::source::{FileId, Sources, repository};
use crate::tools::TOOLBOX;

/// A search area holds the files of a repository or a workspace, and the inputs that lie there.
pub(super) struct SearchArea {
    files: Arc<KnownFiles>,
    targets: Vec<(FileId, Language)>,
    /// These files are not inputs.
    others: Vec<PathBuf>,
}

/// `KnownFiles` holds the files below a folder that are in a known language.
struct KnownFiles(BTreeSet<PathBuf>);

/// `KnownSiblings` holds only the known files that are directly in one folder.
struct KnownSiblings(Arc<KnownFiles>);

impl Engine {
    pub(super) fn search_areas(&self, inputs: &[Input]) -> Vec<SearchArea> {
        let mut targets = HashMap::<_, Vec<_>>::new();
        let mut roots = HashMap::new();
        for input in inputs {
            let folder = input.file.folder();
            let root = roots.entry(folder).or_insert_with(|| self.root_around(folder));
            let key = root.clone().map_or((folder.to_owned(), false), |root| (root, true));
            targets.entry(key).or_default().push((input.file.clone(), input.language));
        }
        let named: HashSet<_> = inputs.iter().map(|input| input.file.path()).collect();
        let area = |((folder, is_root), targets): ((PathBuf, bool), _)| {
            let files =
                if is_root { files_under(&self.sources, &folder) } else { files_in(&self.sources, &folder) };
            let others = files.0.iter().filter(|path| !named.contains(path.as_path())).cloned().collect();
            SearchArea { files, targets, others }
        };
        targets.into_iter().map(area).collect()
    }

    fn root_around(&self, folder: &Path) -> Option<PathBuf> {
        let in_repository = repository(folder, &self.sources).map(Path::to_owned);
        in_repository
            .or_else(|| self.workspace.outermost_folder_around(folder))
            .filter(|root| !holds_unrelated_projects(root))
    }
}

impl SearchArea {
    /// Returns the files that may define a deployment around an input.
    pub fn defining_files(&self, sources: &Sources) -> Vec<PathBuf> {
        let search =
            DefinitionSearch { sources, targets: &self.targets, files: &self.files.0, others: &self.others };
        TOOLBOX.deployment_readers().flat_map(|reader| reader.defining_files(&search)).collect()
    }

    /// Returns the other programs that may import a value from an input.
    pub fn possible_importers(&self) -> impl Iterator<Item = &PathBuf> {
        let programs = self.targets.iter().filter(|(_, language)| language.is_program());
        let families: HashSet<_> = programs.map(|(_, language)| language.family()).collect();
        let is_related = move |language: Language| families.contains(&language.family());
        self.others.iter().filter(move |path| Language::of_path(path).is_some_and(&is_related))
    }
}

/// Returns whether `folder` is the top of the disk, the home folder or the temporary one, which would take long to search.
pub(super) fn holds_unrelated_projects(folder: &Path) -> bool {
    folder.parent().is_none()
        || Some(folder) == std::env::home_dir().as_deref()
        || folder == std::env::temp_dir()
}

fn is_known(path: &Path) -> bool {
    Language::of_path(path).is_some()
}

fn files_under(sources: &Sources, root: &Path) -> Arc<KnownFiles> {
    sources.derived(root, |sources| KnownFiles(sources.files_under(root, is_known)))
}

fn files_in(sources: &Sources, folder: &Path) -> Arc<KnownFiles> {
    let list = |sources: &Sources| {
        let paths = sources.list(folder).into_iter().map(|name| folder.join(name));
        KnownSiblings(Arc::new(KnownFiles(paths.filter(|path| is_known(path)).collect())))
    };
    sources.derived(folder, list).0.clone()
}
