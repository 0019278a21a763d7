//! The modules around one module: the modules that call it, and the modules that share its files through links.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::module::{LOCK_FILE, Siblings, without_trial_fixes};
use super::version_files;
use super::whole_module::{FileBlock, WholeModule};
use crate::analysis::{Context, Language};
use crate::model::{Version, VersionRange};
use crate::source::{Sources, disk, repository};

/// Outside the workspace, a module's caller is looked for this many folders above it, which is enough for
/// `modules/name`.
const LEVELS_ABOVE: usize = 2;

#[derive(Clone)]
pub struct ModuleGraph {
    sources: Sources,
    workspace_folder: Option<PathBuf>,
}

/// The version constraints of a root module's lock file, and of the other modules that the root deploys.
pub struct RootConstraints {
    pub terraform: Vec<VersionRange>,
    pub providers: Vec<(String, VersionRange)>,
}

struct ModuleFolders(BTreeSet<PathBuf>);
struct CallingFolders(Vec<PathBuf>);
struct CalledFolders(Vec<PathBuf>);
struct LinkTargets(BTreeSet<PathBuf>);
struct PinnedReleases(Vec<VersionRange>);
pub struct ConstraintsByRoot(pub Vec<RootConstraints>);

/// The real paths that a folder's files name as a `source`, or link to. A `source` in a comment counts too.
#[derive(Default)]
struct FolderLinks {
    named_folders: Vec<PathBuf>,
    linked_files: Vec<PathBuf>,
}

impl ModuleGraph {
    pub fn of(context: &Context) -> Self {
        // No fix changes a call or a link, so a trial of one shares what is known of the files as they are.
        Self {
            sources: without_trial_fixes(&context.sources).clone(),
            workspace_folder: context.workspace_folder.clone(),
        }
    }

    /// Returns each module that calls the one in `folder` by a local path.
    pub fn callers(&self, folder: &Path) -> Vec<WholeModule> {
        self.calling_folders(folder).0.iter().map(|caller| self.module_in(caller)).collect()
    }

    /// Returns `folder`, and the folder of every module that calls it, directly or not.
    pub fn with_all_callers(&self, folder: &Path) -> BTreeSet<PathBuf> {
        reachable(folder, |module| self.calling_folders(module).0.clone())
    }

    /// Returns whether a link shares the file with another folder, so that an edit may change another module too.
    pub fn is_linked(&self, file: &Path) -> bool {
        let folder = file.parent().unwrap_or(file);
        let targets = self.derived(folder, |project| {
            let others = project.other_folders(folder);
            LinkTargets(
                others.iter().flat_map(|other| project.folder_links(other).linked_files.clone()).collect(),
            )
        });
        file.is_absolute()
            && (file.is_symlink() || disk::has_hard_links(file) || targets.0.contains(&disk::real_path(file)))
    }

    /// Returns the constraints under each root that deploys the module in `folder`. A module that nothing calls has no
    /// such root.
    pub fn constraints_by_root(&self, folder: &Path) -> Arc<ConstraintsByRoot> {
        self.derived(folder, |project| {
            let above = project.with_all_callers(folder);
            let roots = above
                .iter()
                .filter(|module| *module != folder && project.calling_folders(module).0.is_empty());
            ConstraintsByRoot(roots.map(|root| project.constraints_under(root, folder)).collect())
        })
    }

    /// Returns whether a version manager holds the module in `folder`, or one of its callers, to a release before
    /// `release`.
    pub fn is_held_before(&self, folder: &Path, release: Version) -> bool {
        let pinned = self.derived(folder, |project| {
            let modules = project.with_all_callers(folder);
            PinnedReleases(
                modules.iter().flat_map(|module| version_files::pins(module, &project.sources)).collect(),
            )
        });
        pinned.0.iter().any(|range| range.all_before(release))
    }

    /// Returns whether a file's name, a lock file or a version manager ties the module or a caller to OpenTofu.
    pub fn may_use_opentofu(&self, module: &WholeModule) -> bool {
        let shows_opentofu = |folder: &PathBuf| {
            let siblings = Siblings::in_folder(&self.sources, folder, "");
            siblings.has_tofu()
                || siblings.mention("registry.opentofu.org")
                || version_files::pins_opentofu(folder, &self.sources)
        };
        module.siblings.has_tofu() || self.with_all_callers(&module.folder).iter().any(shows_opentofu)
    }

    fn constraints_under(&self, root: &Path, left_out: &Path) -> RootConstraints {
        let left_out = disk::real_path(left_out);
        let called = |module: &Path| {
            self.called_folders(module).0.iter().filter(|child| **child != left_out).cloned().collect()
        };
        let mut pins = RootConstraints { terraform: Vec::new(), providers: Vec::new() };
        for module in reachable(root, called) {
            let siblings = Siblings::in_folder(&self.sources, &module, "");
            // Terraform reads only the root's lock file.
            for file in siblings.files().filter(|file| module == root || file.name != LOCK_FILE) {
                let definitions = file.definitions();
                pins.terraform.extend(
                    definitions.required_versions.iter().filter_map(|text| VersionRange::parse(text)),
                );
                pins.providers.extend_from_slice(&definitions.provider_versions);
            }
        }
        pins
    }

    fn derived<T: Send + Sync + 'static>(&self, folder: &Path, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.sources.parsed(folder, |sources| compute(&Self { sources: sources.clone(), ..self.clone() }))
    }

    fn module_in(&self, folder: &Path) -> WholeModule {
        WholeModule::new(None, &Siblings::in_folder(&self.sources, folder, ""), folder, &self.sources)
    }

    fn calling_folders(&self, folder: &Path) -> Arc<CallingFolders> {
        self.derived(folder, |project| {
            let real = disk::real_path(folder);
            let mut others = project.other_folders(folder);
            others.retain(|other| {
                project.folder_links(other).named_folders.contains(&real)
                    && project.called_folders(other).0.contains(&real)
            });
            CallingFolders(others)
        })
    }

    fn called_folders(&self, folder: &Path) -> Arc<CalledFolders> {
        self.derived(folder, |project| {
            let module = project.module_in(folder);
            let calls = module.blocks_with("module", "module");
            CalledFolders(calls.filter_map(|call| called_folder(&module, call)).collect())
        })
    }

    /// Returns the other modules of the repository, or else of the workspace. The module's own files are never read
    /// for this, since a file that is being typed must not depend on itself.
    fn other_folders(&self, folder: &Path) -> Vec<PathBuf> {
        let in_repository = repository(folder, &self.sources);
        let mut folders = BTreeSet::new();
        if let Some(root) = in_repository.or(self.workspace_folder.as_deref()) {
            let found = self
                .sources
                .derived(root, |sources| ModuleFolders(sources.folders_under(root, is_module_file)));
            folders.clone_from(&found.0);
        }
        if in_repository.is_none() {
            // A folder such as /tmp changes all the time, so it is watched only if it is a module.
            let is_module = |above: &&Path| {
                self.sources.unwatched().list(above).iter().any(|name| is_module_file(name.as_ref()))
            };
            folders
                .extend(folder.ancestors().skip(1).take(LEVELS_ABOVE).filter(is_module).map(Path::to_owned));
        }
        folders.into_iter().filter(|other| other != folder).collect()
    }

    fn folder_links(&self, folder: &Path) -> Arc<FolderLinks> {
        self.sources.derived(folder, |sources| {
            let mut found = FolderLinks::default();
            for path in
                sources.list(folder).iter().map(|name| folder.join(name)).filter(|path| is_module_file(path))
            {
                let named = sources.look_at(&path, |text| named_folders(folder, text).collect::<Vec<_>>());
                found.named_folders.extend(named.iter().flatten().map(|named| disk::real_path(named)));
                found.linked_files.extend(path.is_symlink().then(|| disk::real_path(&path)));
            }
            found
        })
    }
}

/// Returns the blocks with which `caller` calls the module in `folder`.
pub fn calls_of<'a>(folder: &Path, caller: &'a WholeModule) -> impl Iterator<Item = FileBlock<'a>> + use<'a> {
    let real = Some(disk::real_path(folder));
    caller.blocks_with("module", "module").filter(move |call| called_folder(caller, *call) == real)
}

pub fn called_folder(caller: &WholeModule, call: FileBlock) -> Option<PathBuf> {
    let source = call.block.body.field("source")?.text().filter(|source| is_local(source))?;
    Some(disk::real_path(&disk::absolute(&caller.folder, Path::new(source))))
}

/// Returns the local paths that are given as a `source`, without parsing `text`.
pub fn named_folders(folder: &Path, text: &str) -> impl Iterator<Item = PathBuf> {
    let starts = memmem::find_iter(text.as_bytes(), "\".")
        .filter(|&at| text[..at].trim_end_matches([' ', '\t', '=', ':', '"']).ends_with("source"));
    let strings = starts.filter_map(|at| text[at + 1..].split('"').next());
    strings.filter(|text| is_local(text)).map(|path| disk::absolute(folder, Path::new(path)))
}

pub fn is_local(source: &str) -> bool {
    source.starts_with("./") || source.starts_with("../")
}

pub fn is_module_file(path: &Path) -> bool {
    Language::of_path(path).is_some_and(Language::is_terraform)
}

/// Returns `start`, and every folder that `next` leads to from there.
fn reachable(start: &Path, next: impl Fn(&Path) -> Vec<PathBuf>) -> BTreeSet<PathBuf> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![start.to_owned()]);
    while let Some(folder) = pending.pop() {
        if found.insert(folder.clone()) {
            pending.extend(next(&folder));
        }
    }
    found
}
