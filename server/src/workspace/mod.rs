//! Everything that touches the disk: configuration, and what surrounds a file. Knows nothing of LSP.

mod config;
mod disk;
pub mod files;
mod memo;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use config::{Config, Settings};
use disk::Disk;
use memo::Memo;

use crate::ide::Environment;
use crate::readers::Language;
use crate::rules::Context;

/// Answers questions about absolute paths, and remembers the answers until [`Self::forget`].
#[derive(Default)]
pub struct Workspace {
    disk: Disk,
    /// An editor's settings for each of its folders, and for files outside them.
    folder_settings: Vec<Arc<Settings>>,
    editor_settings: Option<Arc<Settings>>,
    config_files: Memo<PathBuf, Result<Option<Arc<Settings>>, String>>,
    contexts: Memo<PathBuf, Arc<Context>>,
    in_chart: Memo<PathBuf, bool>,
}

impl Workspace {
    /// A workspace that can tell when a file it relied on has changed.
    pub fn watching() -> Self {
        Self { disk: Disk::watching(), ..Self::default() }
    }

    pub fn set_editor_settings(&mut self, everywhere: Settings, folders: Vec<Settings>) {
        self.editor_settings = Some(Arc::new(everywhere));
        self.folder_settings = folders.into_iter().map(Arc::new).collect();
        self.forget();
    }

    pub fn is_outdated(&self) -> bool {
        self.disk.has_changed()
    }

    pub fn forget(&mut self) {
        self.disk.forget();
        self.config_files = Memo::default();
        self.contexts = Memo::default();
        self.in_chart = Memo::default();
    }

    /// Why the `iac-ls.toml` that applies to `path` cannot be used.
    pub fn config_error(&self, path: &Path) -> Option<String> {
        self.config_file(path.parent()?).err()
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        let layers = self.layers(path.parent().unwrap_or(path));
        layers.iter().find_map(|settings| settings.excludes(path)).unwrap_or(false)
    }

    pub fn environment(&self, path: &Path, language: Language) -> Environment {
        let folder = path.parent().unwrap_or(path);
        let context = self.contexts.get(folder, || {
            let mut context = Context::default();
            self.layers(folder).iter().rev().for_each(|settings| settings.apply_to(&mut context));
            Arc::new(context)
        });
        Environment { language, in_chart: self.is_in_chart(folder), context }
    }

    /// The settings that apply in `folder`, strongest first.
    fn layers(&self, folder: &Path) -> Vec<Arc<Settings>> {
        let own = self.folder_settings.iter().filter(|settings| folder.starts_with(settings.root()));
        let editor =
            own.max_by_key(|settings| settings.root().as_os_str().len()).or(self.editor_settings.as_ref());
        self.config_file(folder).ok().flatten().into_iter().chain(editor.cloned()).collect()
    }

    fn config_file(&self, folder: &Path) -> Result<Option<Arc<Settings>>, String> {
        self.config_files.get(folder, || {
            let path = folder.join(config::FILE_NAME);
            if !folder.is_absolute() || !self.disk.is_file(&path) {
                return folder.parent().map_or(Ok(None), |parent| self.config_file(parent));
            }
            let settings = self
                .disk
                .read(&path)
                .and_then(|text| Settings::new(Config::parse(&text)?, folder, config::FILE_NAME));
            settings
                .map(|settings| Some(Arc::new(settings)))
                .map_err(|error| format!("{}: {error:#}", path.display()))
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
