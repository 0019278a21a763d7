//! This module keeps the editor's folders, and its `iac-ls` settings for each.

use std::path::{Path, PathBuf};

use lsp_server::RequestId;
use lsp_types::*;
use serde_json::Value;
use tracing::level_filters::LevelFilter;

use super::convert;
use crate::workspace::Settings;

const SECTION: &str = "iac-ls";
const INLAY_HINTS: &str = "inlayHints";
const DIAGNOSTIC_MODE: &str = "diagnosticMode";
const LOG_LEVEL: &str = "logLevel";
pub const DEFAULT_LOG_LEVEL: LevelFilter = LevelFilter::WARN;
/// These settings are in the same section, but are not part of `iac-ls.toml`.
const EDITOR_ONLY: [&str; 5] = ["server", "trace", DIAGNOSTIC_MODE, INLAY_HINTS, LOG_LEVEL];

#[derive(Default)]
pub struct EditorSettings {
    /// These settings come from `initializationOptions`. They apply where the editor gives no others.
    initial: Value,
    everywhere: Value,
    folders: Vec<Folder>,
    /// This is the id of the request for settings that is under way.
    pub pending: Option<RequestId>,
    /// The client has given its settings at least once, or has none to give.
    pub are_complete: bool,
}

struct Folder {
    uri: Uri,
    path: PathBuf,
    settings: Value,
}

impl Folder {
    fn new(uri: Uri) -> Option<Self> {
        Some(Self { path: convert::path(&uri)?, uri, settings: Value::Null })
    }
}

impl EditorSettings {
    pub fn new(params: &InitializeParams) -> Self {
        #[expect(deprecated, reason = "clients without workspace folders still send it")]
        let root = params.root_uri.clone();
        let folders: Vec<_> = match &params.workspace_folders_initialize_params.workspace_folders {
            Some(WorkspaceFolders::WorkspaceFolderList(listed)) if !listed.is_empty() => {
                listed.iter().map(|folder| folder.uri.clone()).collect()
            }
            _ => root.into_iter().collect(),
        };
        let initial = section(params.initialization_options.as_ref().unwrap_or(&Value::Null)).clone();
        Self { initial, folders: folders.into_iter().filter_map(Folder::new).collect(), ..Self::default() }
    }

    pub fn first_folder(&self) -> Option<&Path> {
        self.folders.first().map(|folder| folder.path.as_path())
    }

    pub fn shows_inlay_hints(&self, uri: &Uri) -> bool {
        let path = convert::path(uri).unwrap_or_default();
        let folder = self
            .folders
            .iter()
            .filter(|folder| path.starts_with(&folder.path))
            .max_by_key(|folder| folder.path.as_os_str().len());
        self.effective(folder.map_or(&Value::Null, |folder| &folder.settings))[INLAY_HINTS] != false
    }

    /// Returns the folders whose closed files are checked too.
    pub fn checked_folders(&self) -> Vec<PathBuf> {
        let is_checked = |folder: &&Folder| self.effective(&folder.settings)[DIAGNOSTIC_MODE] != "openFiles";
        self.folders.iter().filter(is_checked).map(|folder| folder.path.clone()).collect()
    }

    pub fn diagnostic_mode_error(&self) -> Option<String> {
        let mut modes = self.folders.iter().map(|folder| &self.effective(&folder.settings)[DIAGNOSTIC_MODE]);
        modes.any(|mode| !mode.is_null() && mode != "workspace" && mode != "openFiles").then(|| {
            format!("in the editor's settings: `{DIAGNOSTIC_MODE}` must be `workspace` or `openFiles`")
        })
    }

    pub fn log_level(&self) -> Result<LevelFilter, String> {
        let setting = &self.effective(&Value::Null)[LOG_LEVEL];
        if setting.is_null() {
            return Ok(DEFAULT_LOG_LEVEL);
        }
        setting.as_str().and_then(|name| name.parse().ok()).ok_or_else(|| {
            format!(
                "in the editor's settings: `{LOG_LEVEL}` must be `error`, `warn`, `info`, `debug` or `trace`"
            )
        })
    }

    /// Takes settings that the client sent by itself, and returns whether they were for this server.
    pub fn accept_pushed(&mut self, settings: &Value, client_serves_settings: bool) -> bool {
        // A client that serves settings may send every tool's here, or nothing.
        let are_ours = settings.get(SECTION).is_some() || (settings.is_object() && !client_serves_settings);
        if are_ours {
            self.everywhere = section(settings).clone();
            self.initial = Value::Null;
        }
        are_ours
    }

    pub fn change_folders(&mut self, event: WorkspaceFoldersChangeEvent) {
        self.folders.retain(|folder| !event.removed.iter().any(|removed| removed.uri == folder.uri));
        self.folders.extend(event.added.into_iter().filter_map(|added| Folder::new(added.uri)));
    }

    /// Returns a request for the general settings, and then for each folder's.
    pub fn request(&self) -> ConfigurationParams {
        let scopes = std::iter::once(None).chain(self.folders.iter().map(|folder| Some(folder.uri.clone())));
        ConfigurationParams {
            items: scopes
                .map(|scope_uri| ConfigurationItem { scope_uri, section: Some(SECTION.to_owned()) })
                .collect(),
        }
    }

    /// Takes the answers to [`Self::request`], and returns whether any setting has changed.
    pub fn accept_answers(&mut self, answers: Vec<Value>) -> bool {
        let known = std::iter::once(&mut self.everywhere)
            .chain(self.folders.iter_mut().map(|folder| &mut folder.settings));
        let mut has_changed = false;
        for (settings, answer) in known.zip(answers) {
            if !answer.is_null() && *settings != answer {
                *settings = answer;
                has_changed = true;
            }
        }
        has_changed
    }

    /// Returns the settings for files outside the folders, and the settings for each folder.
    pub fn parsed(&self) -> (Settings, Vec<Settings>) {
        let read = |own: &Value, root: &Path| parse(self.effective(own), root);
        (
            read(&Value::Null, Path::new("")),
            self.folders.iter().map(|folder| read(&folder.settings, &folder.path)).collect(),
        )
    }

    /// Returns the settings given for a folder, or else the more general settings.
    fn effective<'a>(&'a self, own: &'a Value) -> &'a Value {
        let is_given = |value: &&Value| value.as_object().is_some_and(|settings| !settings.is_empty());
        [own, &self.everywhere].into_iter().find(is_given).unwrap_or(&self.initial)
    }
}

fn section(settings: &Value) -> &Value {
    settings.get(SECTION).unwrap_or(settings)
}

fn parse(settings: &Value, root: &Path) -> Settings {
    let mut known = settings.as_object().cloned().unwrap_or_default();
    // Lua cannot tell an empty list from an empty table.
    let is_empty = |value: &Value| {
        value.is_null()
            || value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|map| map.is_empty())
    };
    known.retain(|key, value| !EDITOR_ONLY.contains(&key.as_str()) && !is_empty(value));
    Settings::from_editor(known, root)
}
