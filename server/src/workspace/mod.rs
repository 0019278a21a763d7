//! The workspace knows what surrounds a file: configuration, versions and schemas. It knows nothing of LSP.

mod config;
mod schemas;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
pub use config::Settings;
use schemas::{SchemaFolders, Schemas};
pub use schemas::{is_indexed, may_feed_index};
use versions::{Ecosystem, Lookups, Versions};

use crate::analysis::{Context, History, Language, Proposal, Selection};
use crate::source::{Base, FileId, Memo, Notice, Sources, Worker, disk, repository};
use crate::tools::pulumi::releases;

/// A workspace answers questions about absolute paths, and remembers each answer until a file that the answer depends
/// on changes.
#[derive(Clone)]
pub struct Workspace {
    sources: Sources,
    worker: Arc<Worker>,
    base: Arc<Base>,
    /// These are the folders that a command was run on, outermost first, and then the folder that it was run in.
    starting_folders: Vec<PathBuf>,
    schemas: Arc<Memo<SchemaFolders, Schemas>>,
    /// An editor gives settings for each of its folders. `editor_settings` applies to the files outside them.
    folder_settings: Vec<Arc<Settings>>,
    editor_settings: Option<Arc<Settings>>,
    /// The file that `--config` names stands in for every `iac-ls.toml`.
    named_config: Option<Arc<Settings>>,
    config_files: Arc<Memo<PathBuf, Option<Arc<Settings>>>>,
    config_errors: Arc<Memo<PathBuf, Vec<String>>>,
    lookups: Arc<Lookups>,
    selection: Arc<Selection>,
}

impl Workspace {
    /// Returns a workspace for the command line, in which every answer is complete when it is given.
    pub fn for_one_run() -> Self {
        Self::new(Sources::default(), Worker::inline(), Worker::inline())
    }

    /// Returns a workspace for an editor. Slow answers follow later, and `listener` hears when they arrive or change.
    pub fn for_an_editor(listener: impl Fn(Notice) + Clone + Send + Sync + 'static) -> Self {
        let sources = Sources::watching();
        // Versions have a worker of their own, so that they do not wait for a long search.
        let [worker, for_versions] = [(); 2].map(|()| Worker::threaded(sources.clone(), listener.clone()));
        Self { base: Arc::new(Base::Head(Memo::default())), ..Self::new(sources, worker, for_versions) }
    }

    fn new(sources: Sources, worker: Worker, for_versions: Worker) -> Self {
        Self {
            lookups: Lookups::new(Versions::default(), sources.clone(), Arc::new(for_versions)),
            sources,
            worker: Arc::new(worker),
            base: Arc::new(Base::Nothing),
            starting_folders: Vec::new(),
            schemas: Arc::default(),
            folder_settings: Vec::new(),
            editor_settings: None,
            named_config: None,
            selection: Arc::default(),
            config_files: Arc::default(),
            config_errors: Arc::default(),
        }
    }

    pub fn compare_with(&mut self, revision: &str) {
        self.base = Arc::new(Base::Revision(revision.to_owned(), Memo::default()));
    }

    /// Returns a workspace for the same run, over the files of another revision. `config` is the file that the user
    /// named.
    pub fn over(&self, sources: Sources, config: Option<&Path>) -> Self {
        let mut other = Self {
            starting_folders: self.starting_folders.clone(),
            selection: self.selection.clone(),
            ..Self::new(sources, Worker::inline(), Worker::inline())
        };
        // That revision may lack the file, or have a mistake in it. Only the mistaken setting is then lost.
        if let Some(path) = config {
            other.configure_with(path).ok();
        }
        other
    }

    pub fn select(&mut self, selection: Arc<Selection>) {
        self.selection = selection;
    }

    /// Applies the settings in `path` to every file. Fails if `path` cannot be read, or has a mistake.
    pub fn configure_with(&mut self, path: &Path) -> Result<()> {
        let current = std::env::current_dir().context("cannot find the current folder")?;
        let file = disk::absolute(&current, path);
        // The system's own error says why a path is missing.
        let cause = |error| file.metadata().map_or_else(anyhow::Error::from, |_| error);
        let text = self
            .sources
            .read(&file)
            .map_err(cause)
            .with_context(|| format!("--config {}", path.display()))?;
        self.named_config = Some(Arc::new(Settings::from_named_file(&text, &file, &current)));
        let errors = self.config_errors(&current);
        anyhow::ensure!(errors.is_empty(), errors.join("\n"));
        Ok(())
    }

    pub fn set_starting_folders(&mut self, mut named: Vec<PathBuf>, current: PathBuf) {
        named.sort_by_key(|folder| folder.as_os_str().len());
        named.push(current);
        self.starting_folders = named;
    }

    /// Sets whether a lookup waits a moment for a slow answer.
    pub fn set_waits_for_answers(&self, waits_for_answers: bool) {
        self.worker.set_waits_for_answers(waits_for_answers);
    }

    /// Looks for changed schemas, and sends a [`Notice`] about any. Set `is_urgent` when a file is known to have
    /// changed.
    pub fn look_for_changed_schemas(&self, is_urgent: bool) {
        for schemas in &self.schemas.values() {
            schemas.look_for_changes(is_urgent);
        }
    }

    /// Looks for changed versions, and sends a [`Notice`] if one differs.
    pub fn look_for_changed_versions(&self) {
        self.lookups.refresh();
    }

    /// Returns whether the versions for `file` are known. Until they are, an editor may show nothing that comes from
    /// the file's context. `sources` goes stale when the versions arrive.
    pub fn knows_versions(&self, sources: &Sources, file: &FileId) -> bool {
        self.lookups.versions(sources, file.folder(), Ecosystem::of_program(file.path())).is_some()
    }

    /// Returns whether every slow answer that was asked for has arrived.
    pub fn has_all_answers(&self) -> bool {
        self.worker.is_idle()
    }

    pub fn wait_for_versions(&self) {
        self.lookups.wait();
    }

    pub fn set_editor_settings(&mut self, everywhere: Settings, folders: Vec<Settings>) {
        self.editor_settings = Some(Arc::new(everywhere));
        self.folder_settings = folders.into_iter().map(Arc::new).collect();
        self.config_errors = Arc::default();
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Returns the mistakes in the settings that apply in `folder`.
    pub fn config_errors(&self, folder: &Path) -> Vec<String> {
        self.sources.remember(&self.config_errors, folder, |sources| {
            let mut errors = Vec::new();
            for settings in self.layers(sources, folder) {
                errors.extend_from_slice(&settings.errors);
                let listed = settings.schemas().unwrap_or_default();
                // Outside the editor's folders, a relative path starts from nowhere.
                for missing in listed.iter().filter(|path| path.is_absolute() && !sources.exists(path)) {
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

    /// Lists `proposal` in the `iac-ls.toml` that applies in `folder`, and returns that file's path. A new file goes in
    /// the editor's folder, or else the repository's root, or else `folder`.
    pub fn enable_proposal(&self, folder: &Path, proposal: Proposal) -> Result<PathBuf> {
        anyhow::ensure!(folder.is_absolute(), "save this file first");
        let layers = self.layers(&self.sources, folder);
        let root = layers.iter().map(|settings| settings.root()).find(|root| root.is_absolute());
        let file =
            root.or_else(|| repository(folder, &self.sources)).unwrap_or(folder).join(config::FILE_NAME);
        // The file's list replaces the editor's, so the proposals that the editor turned on must be listed too.
        let mut wanted = layers.iter().find_map(|settings| settings.proposals()).unwrap_or_default().to_vec();
        wanted.retain(|other| *other != proposal);
        wanted.push(proposal);
        config::add_proposals(&file, &wanted).with_context(|| file.display().to_string())?;
        Ok(file)
    }

    pub fn is_excluded(&self, sources: &Sources, file: &FileId) -> bool {
        let layers = self.layers(sources, file.folder());
        layers.iter().find_map(|settings| settings.excludes(file.path())).unwrap_or(false)
    }

    /// Returns the files of the repository around `file`, as git has them. Fails on a revision that is unknown.
    pub fn base(&self, sources: &Sources, file: &FileId) -> Result<Option<Sources>, String> {
        self.base.files_around(file.path(), sources, &self.worker)
    }

    /// Returns whether `file` differs from the base, or is new in a repository that has one.
    pub fn is_edited(&self, sources: &Sources, file: &FileId) -> bool {
        struct IsEdited(bool);
        let compare = |sources: &Sources| {
            let base = self.base(sources, file).unwrap_or_default();
            IsEdited(base.is_some_and(|base| sources.differs_from(&base, file.path())))
        };
        sources.derived(file.path(), compare).0
    }

    fn history(&self) -> History {
        let (base, worker) = (self.base.clone(), self.worker.clone());
        Arc::new(move |path, sources| base.files_around(path, sources, &worker).ok()?)
    }

    /// Returns all that the rules may know about `file`. Whatever the rules go on to read is recorded in `sources` too.
    pub fn context(&self, sources: &Sources, file: &FileId, language: Language) -> Context {
        let folder = file.folder();
        let places = self.schema_places(sources, folder);
        let start_search =
            |_: &Sources| Schemas::new(places.clone(), sources.unwatched(), self.worker.clone());
        let schemas = sources.remember(&self.schemas, &places, start_search);
        let versions = self.lookups.versions(sources, folder, Ecosystem::of_program(file.path()));
        let knows_versions = versions.is_some();
        let mut context = Context {
            versions: versions.unwrap_or_default(),
            has_chosen_base: matches!(*self.base, Base::Revision(..)),
            history: Some(self.history()),
            selection: self.selection.clone(),
            lists_schemas: !places.listed.is_empty(),
            index: Some(Arc::new(schemas.seen_through(sources))),
            workspace_folder: self.outermost_folder_around(folder),
            ..Context::new(file.clone(), language, sources.clone())
        };
        for settings in self.layers(sources, folder).iter().rev() {
            settings.apply_to(&mut context);
        }
        for rule in &self.selection.rules {
            context.severities.turn_on(rule);
        }
        if knows_versions {
            tracing::debug!("{} uses {}", folder.display(), releases::in_project(&context));
        }
        context
    }

    /// Returns the context once the versions are known, and so may wait for lock files to be read.
    pub fn complete_context(&self, sources: &Sources, file: &FileId, language: Language) -> Context {
        if !self.knows_versions(&self.sources.unwatched(), file) {
            self.wait_for_versions();
        }
        self.context(sources, file, language)
    }

    pub fn outermost_folder_around(&self, folder: &Path) -> Option<PathBuf> {
        let open = self.folder_settings.iter().map(|settings| settings.root());
        let all = open.chain(self.starting_folders.iter().map(PathBuf::as_path));
        let around = all.filter(|root| folder.starts_with(root) && root.parent().is_some());
        around.min_by_key(|root| root.as_os_str().len()).map(Path::to_owned)
    }

    /// Returns where to search for schemas: an editor's folders, or else the repository, or else the folder that a
    /// command was run on or in.
    fn schema_places(&self, sources: &Sources, folder: &Path) -> SchemaFolders {
        let mut workspace: Vec<_> =
            self.folder_settings.iter().map(|settings| settings.root().to_owned()).collect();
        if !workspace.iter().any(|root| folder.starts_with(root)) {
            let started_in =
                self.starting_folders.iter().find(|root| folder.starts_with(root) && root.parent().is_some());
            workspace
                .extend(repository(folder, sources).or(started_in.map(PathBuf::as_path)).map(Path::to_owned));
        }
        SchemaFolders { workspace, listed: self.listed_schemas(sources, folder) }
    }

    /// Returns the repository or the editor's folder that holds `folder`, and where its fetched CRDs are kept.
    pub fn project_folders(&self, folder: &Path) -> (Vec<PathBuf>, Option<PathBuf>) {
        let mut around = self.schema_places(&self.sources, folder).workspace;
        around.retain(|root| folder.starts_with(root));
        let store = around.first().and_then(|root| schemas::fetched_folder(root, &self.sources));
        around.extend(repository(folder, &self.sources).map(Path::to_owned));
        (around, store)
    }

    fn listed_schemas(&self, sources: &Sources, folder: &Path) -> Vec<PathBuf> {
        self.layers(sources, folder).iter().find_map(|settings| settings.schemas()).unwrap_or_default()
    }

    /// Returns the settings that apply in `folder`, strongest first.
    fn layers(&self, sources: &Sources, folder: &Path) -> Vec<Arc<Settings>> {
        let own = self.folder_settings.iter().filter(|settings| folder.starts_with(settings.root()));
        let editor =
            own.max_by_key(|settings| settings.root().as_os_str().len()).or(self.editor_settings.as_ref());
        let file = self.named_config.clone().or_else(|| self.config_file(sources, folder));
        file.into_iter().chain(editor.cloned()).collect()
    }

    fn config_file(&self, sources: &Sources, folder: &Path) -> Option<Arc<Settings>> {
        sources.remember(&self.config_files, folder, |sources| {
            let path = folder.join(config::FILE_NAME);
            if !sources.is_file(&path) {
                return self.config_file(sources, folder.parent()?);
            }
            tracing::debug!("reading {}", path.display());
            Some(Arc::new(match sources.read(&path) {
                Ok(text) => Settings::from_file(&text, folder),
                Err(error) => Settings::unreadable(folder, &error),
            }))
        })
    }

    pub fn editor_settings_errors(&self) -> impl Iterator<Item = String> {
        self.editor_settings.iter().chain(&self.folder_settings).flat_map(|settings| settings.errors.clone())
    }
}
