//! Everything that touches the disk: configuration, and what surrounds a file. Knows nothing of LSP.

mod config;
mod disk;
pub mod files;
mod git;
mod memo;
mod project_files;
mod schemas;
mod versions;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
pub use config::Settings;
use disk::Disk;
use git::{Base, repository};
use memo::Memo;
use project_files::ProjectFolder;
pub use schemas::is_indexed;
use schemas::{Places, Schemas};
use versions::{Ecosystem, Versions};
pub use worker::Notice;
use worker::Worker;

use crate::ide::Environment;
use crate::readers::{Language, Module, Siblings, is_test};
use crate::rules::{Context, Proposal};

/// Answers questions about absolute paths, and remembers the answers until [`Self::forget`].
pub struct Workspace {
    disk: Arc<Disk>,
    worker: Arc<Worker>,
    base: Base,
    /// The folders that a command was run on, outermost first, and then the one that it was run in.
    starting_folders: Vec<PathBuf>,
    schemas: Memo<Places, Schemas>,
    /// An editor's settings for each of its folders, and for files outside them.
    folder_settings: Vec<Arc<Settings>>,
    editor_settings: Option<Arc<Settings>>,
    config_files: Memo<PathBuf, Option<Arc<Settings>>>,
    config_errors: Memo<PathBuf, Vec<String>>,
    versions: Versions,
    contexts: Memo<(PathBuf, Option<Ecosystem>), Arc<Context>>,
    in_chart: Memo<PathBuf, bool>,
    modules: Memo<PathBuf, Arc<Module>>,
}

impl Workspace {
    /// Every answer is complete when it is given.
    pub fn for_one_run() -> Self {
        Self::new(Disk::default(), Worker::inline())
    }

    /// Slow answers follow later, and it can tell when a file it relied on has changed.
    pub fn for_an_editor(listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self {
            base: Base::Head(Default::default()),
            ..Self::new(Disk::watching(), Worker::threaded(listener))
        }
    }

    fn new(disk: Disk, worker: Worker) -> Self {
        Self {
            disk: Arc::new(disk),
            worker: Arc::new(worker),
            base: Base::Nothing,
            starting_folders: Vec::new(),
            schemas: Memo::default(),
            folder_settings: Vec::new(),
            editor_settings: None,
            config_files: Memo::default(),
            config_errors: Memo::default(),
            versions: Versions::default(),
            contexts: Memo::default(),
            in_chart: Memo::default(),
            modules: Memo::default(),
        }
    }

    pub fn compare_with(&mut self, revision: &str) {
        self.base = Base::Revision(revision.to_owned(), Memo::default());
    }

    /// The text of `path` in git, where an edit of it can be a risk. Fails on a revision that is unknown.
    pub fn committed(&self, path: &Path) -> Result<Option<Arc<str>>, String> {
        self.base.text(path, &self.disk, &self.worker)
    }

    pub fn set_starting_folders(&mut self, mut named: Vec<PathBuf>, current: PathBuf) {
        named.sort_by_key(|folder| folder.as_os_str().len());
        named.push(current);
        self.starting_folders = named;
    }

    /// While set, a lookup waits a moment for a slow answer.
    pub fn be_patient(&self, is_patient: bool) {
        self.worker.be_patient(is_patient);
    }

    /// `is_urgent` when a file is known to have changed. What is found comes as a [`Notice`].
    pub fn look_for_changed_schemas(&self, is_urgent: bool) {
        self.schemas.values().iter().for_each(|schemas| schemas.look_for_changes(is_urgent));
    }

    pub fn set_editor_settings(&mut self, everywhere: Settings, folders: Vec<Settings>) {
        self.editor_settings = Some(Arc::new(everywhere));
        self.folder_settings = folders.into_iter().map(Arc::new).collect();
        self.forget();
    }

    pub fn is_outdated(&self) -> bool {
        self.disk.changed_path().inspect(|path| tracing::debug!("{} changed", path.display())).is_some()
    }

    pub fn forget(&mut self) {
        self.disk.forget();
        self.config_files = Memo::default();
        self.config_errors = Memo::default();
        self.versions = Versions::default();
        self.contexts = Memo::default();
        self.in_chart = Memo::default();
        self.modules = Memo::default();
    }

    /// What is wrong with the settings that apply to `path`.
    pub fn config_errors(&self, path: &Path) -> Vec<String> {
        let folder = path.parent().unwrap_or(path);
        self.config_errors.get(folder, || {
            let mut errors = Vec::new();
            for settings in self.layers(folder) {
                errors.extend_from_slice(&settings.errors);
                let listed = settings.schemas().unwrap_or_default();
                // Outside the editor's folders, a relative path starts from nowhere.
                for missing in listed.iter().filter(|path| path.is_absolute() && !self.disk.exists(path)) {
                    errors.push(format!(
                        "{}: `schemas` lists {}, which does not exist",
                        settings.place,
                        missing.display()
                    ));
                }
            }
            errors
        })
    }

    pub fn editor_settings_errors(&self) -> impl Iterator<Item = String> {
        self.editor_settings.iter().chain(&self.folder_settings).flat_map(|settings| settings.errors.clone())
    }

    /// Lists `proposal` in the `iac-ls.toml` that applies to `path`, and gives that file's path. A new one goes in
    /// the editor's folder, or else the repository's root, or else beside `path`.
    pub fn enable_proposal(&self, path: &Path, proposal: Proposal) -> Result<PathBuf> {
        let folder = path.parent().filter(|folder| folder.is_absolute()).context("save this file first")?;
        let layers = self.layers(folder);
        let root = layers.iter().map(|settings| settings.root()).find(|root| root.is_absolute());
        let file = root.or_else(|| repository(folder, &self.disk)).unwrap_or(folder).join(config::FILE_NAME);
        // The file's list replaces the editor's, so what that turned on must be listed too.
        let mut wanted = self.environment(path, Language::Yaml).context.proposals.clone();
        wanted.retain(|other| *other != proposal);
        wanted.push(proposal);
        config::add_proposals(&file, &wanted).with_context(|| file.display().to_string())?;
        Ok(file)
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        let layers = self.layers(path.parent().unwrap_or(path));
        layers.iter().find_map(|settings| settings.excludes(path)).unwrap_or(false)
    }

    pub fn environment(&self, path: &Path, language: Language) -> Environment {
        let folder = path.parent().unwrap_or(path);
        let ecosystem = Ecosystem::of_program(path);
        let context = self.contexts.get(&(folder.to_owned(), ecosystem), || {
            let versions = self.versions.find(&self.disk, folder, ecosystem);
            let mut context = Context { versions, ..Context::default() };
            self.layers(folder).iter().rev().for_each(|settings| settings.apply_to(&mut context));
            let places = self.schema_places(folder);
            context.has_chosen_base = matches!(self.base, Base::Revision(..));
            context.lists_schemas = !places.listed.is_empty();
            let schemas = self.schemas.get(&places, || Schemas::new(places.clone(), self.worker.clone()));
            let project = ProjectFolder {
                disk: self.disk.clone(),
                inside: folder.to_owned(),
                schemas: schemas.clone(),
            };
            context.project_files = Some(Arc::new(project));
            context.user_schemas = Some(Arc::new(schemas));
            tracing::debug!("{} uses {}", folder.display(), context.provider_name());
            Arc::new(context)
        });
        let own_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let module = if language.is_terraform() { self.module(folder) } else { Arc::default() };
        Environment {
            language,
            in_chart: self.is_in_chart(folder),
            siblings: Siblings { module, own_name },
            committed: None,
            context,
        }
    }

    pub fn lists_schemas(&self, path: &Path) -> bool {
        self.layers(path.parent().unwrap_or(path))
            .iter()
            .find_map(|settings| settings.schemas())
            .is_some_and(|listed| !listed.is_empty())
    }

    fn module(&self, folder: &Path) -> Arc<Module> {
        self.modules.get(folder, || {
            let belongs = |name: &String| {
                name == Module::LOCK_FILE
                    || is_test(name)
                    || Language::of_path(Path::new(name)).is_some_and(Language::is_terraform)
            };
            let tests = self
                .disk
                .list(&folder.join("tests"))
                .into_iter()
                .filter(|name| is_test(name))
                .map(|name| format!("tests/{name}"));
            let names = self
                .disk
                .list(folder)
                .into_iter()
                .filter(belongs)
                .chain(tests)
                .filter(|name| self.disk.is_file(&folder.join(name)));
            Arc::new(Module::new(
                names.filter_map(|name| Some((name.clone(), self.disk.read(&folder.join(name)).ok()?))),
            ))
        })
    }

    /// An editor's folders; else the repository; else the folder that a command was run on, or in.
    fn schema_places(&self, folder: &Path) -> Places {
        let mut workspace: Vec<_> =
            self.folder_settings.iter().map(|settings| settings.root().to_owned()).collect();
        if !workspace.iter().any(|root| folder.starts_with(root)) {
            let mut started_in = self
                .starting_folders
                .iter()
                .filter(|root| folder.starts_with(root) && root.parent().is_some());
            let fallback = || started_in.next().map(PathBuf::as_path);
            workspace.extend(repository(folder, &self.disk).or_else(fallback).map(Path::to_owned));
        }
        Places {
            workspace,
            listed: self.layers(folder).iter().find_map(|settings| settings.schemas()).unwrap_or_default(),
        }
    }

    /// The settings that apply in `folder`, strongest first.
    fn layers(&self, folder: &Path) -> Vec<Arc<Settings>> {
        let own = self.folder_settings.iter().filter(|settings| folder.starts_with(settings.root()));
        let editor =
            own.max_by_key(|settings| settings.root().as_os_str().len()).or(self.editor_settings.as_ref());
        self.config_file(folder).into_iter().chain(editor.cloned()).collect()
    }

    fn config_file(&self, folder: &Path) -> Option<Arc<Settings>> {
        self.config_files.get(folder, || {
            let path = folder.join(config::FILE_NAME);
            if !folder.is_absolute() || !self.disk.is_file(&path) {
                return self.config_file(folder.parent()?);
            }
            tracing::debug!("reading {}", path.display());
            Some(Arc::new(match self.disk.read(&path) {
                Ok(text) => Settings::from_file(&text, folder),
                Err(error) => Settings::unreadable(folder, &error),
            }))
        })
    }

    fn is_in_chart(&self, folder: &Path) -> bool {
        folder.is_absolute()
            && self.in_chart.get(folder, || {
                self.disk.is_file(&folder.join("Chart.yaml"))
                    || folder.parent().is_some_and(|parent| self.is_in_chart(parent))
            })
    }
}
