//! The editor's folders, and its `iac-ls` settings for each.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use lsp_server::{RequestId, Response};
use lsp_types::request::WorkspaceConfiguration;
use lsp_types::*;
use serde_json::Value;

use super::{Server, convert};
use crate::workspace::Settings;

const SECTION: &str = "iac-ls";
const INLAY_HINTS: &str = "inlayHints";
/// Settings in the same section that are not part of `iac-ls.toml`.
const EDITOR_ONLY: [&str; 3] = ["server", "trace", INLAY_HINTS];

#[derive(Default)]
pub struct EditorSettings {
    /// From `initializationOptions`. They hold where the editor gives no others.
    initial: Value,
    everywhere: Value,
    folders: Vec<Folder>,
    pending: Option<RequestId>,
}

struct Folder {
    uri: Url,
    path: PathBuf,
    settings: Value,
}

impl Folder {
    fn new(uri: Url) -> Option<Self> {
        Some(Self { path: convert::path(&uri)?, uri, settings: Value::Null })
    }
}

impl EditorSettings {
    pub fn new(params: &InitializeParams) -> Self {
        #[expect(deprecated, reason = "clients without workspace folders still send it")]
        let root = params.root_uri.clone();
        let listed = params.workspace_folders.iter().flatten().map(|folder| folder.uri.clone());
        let uris: Vec<_> = listed.collect();
        let folders = if uris.is_empty() { root.into_iter().collect() } else { uris };
        let initial = section(params.initialization_options.as_ref().unwrap_or(&Value::Null)).clone();
        Self { initial, folders: folders.into_iter().filter_map(Folder::new).collect(), ..Self::default() }
    }

    pub fn first_folder(&self) -> Option<&Path> {
        self.folders.first().map(|folder| folder.path.as_path())
    }

    pub fn shows_inlay_hints(&self, uri: &Url) -> bool {
        let path = convert::path(uri).unwrap_or_default();
        let folder = self
            .folders
            .iter()
            .filter(|folder| path.starts_with(&folder.path))
            .max_by_key(|folder| folder.path.as_os_str().len());
        self.effective(folder.map_or(&Value::Null, |folder| &folder.settings))[INLAY_HINTS] != false
    }

    /// The settings given for a folder, or else the more general ones.
    fn effective<'a>(&'a self, own: &'a Value) -> &'a Value {
        let is_given = |value: &&Value| value.as_object().is_some_and(|settings| !settings.is_empty());
        [own, &self.everywhere].into_iter().find(is_given).unwrap_or(&self.initial)
    }
}

fn section(settings: &Value) -> &Value {
    settings.get(SECTION).unwrap_or(settings)
}

fn parse(settings: &Value, root: &Path) -> Result<Settings> {
    let mut known = settings.as_object().cloned().unwrap_or_default();
    // Lua cannot tell an empty list from an empty table.
    let is_empty = |value: &Value| {
        value.is_null()
            || value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|map| map.is_empty())
    };
    known.retain(|key, value| !EDITOR_ONLY.contains(&key.as_str()) && !is_empty(value));
    let config = serde_json::from_value(known.into()).context("in the editor's settings")?;
    Settings::new(config, root, "the editor's settings")
}

impl Server {
    pub(super) fn settings_changed(&mut self, settings: &Value) {
        // A client that serves settings may send every tool's here, or nothing.
        if settings.get(SECTION).is_some() || (settings.is_object() && !self.capabilities.serves_settings) {
            self.settings.everywhere = section(settings).clone();
            self.settings.initial = Value::Null;
            self.apply_settings();
        }
        self.request_settings();
    }

    pub(super) fn change_folders(&mut self, params: DidChangeWorkspaceFoldersParams) {
        let folders = &mut self.settings.folders;
        folders.retain(|folder| !params.event.removed.iter().any(|removed| removed.uri == folder.uri));
        folders.extend(params.event.added.into_iter().filter_map(|added| Folder::new(added.uri)));
        self.apply_settings();
        self.request_settings();
    }

    pub(super) fn request_settings(&mut self) {
        if self.capabilities.serves_settings {
            let scopes = std::iter::once(None)
                .chain(self.settings.folders.iter().map(|folder| Some(folder.uri.clone())));
            let items = scopes
                .map(|scope_uri| ConfigurationItem { scope_uri, section: Some(SECTION.to_owned()) })
                .collect();
            self.settings.pending =
                Some(self.client.request::<WorkspaceConfiguration>(Some(ConfigurationParams { items })));
        }
    }

    pub(super) fn settings_arrived(&mut self, response: Response) {
        let is_awaited = self.settings.pending.take_if(|id| *id == response.id).is_some();
        let (true, Ok(Value::Array(answers))) = (is_awaited, response.response_result) else { return };
        let EditorSettings { everywhere, folders, .. } = &mut self.settings;
        let slots = std::iter::once(everywhere).chain(folders.iter_mut().map(|folder| &mut folder.settings));
        let changed = slots.zip(answers).filter(|(slot, answer)| !answer.is_null() && *slot != answer);
        if changed.map(|(slot, answer)| *slot = answer).count() > 0 {
            self.apply_settings();
        }
    }

    pub(super) fn apply_settings(&mut self) {
        let mut read = |own: &Value, root: &Path| {
            let parsed = parse(self.settings.effective(own), root);
            parsed
                .map_err(|error| self.client.show_error(format!("{error:#}")))
                .unwrap_or_else(|()| Settings::empty(root))
        };
        let everywhere = read(&Value::Null, Path::new(""));
        let folders =
            self.settings.folders.iter().map(|folder| read(&folder.settings, &folder.path)).collect();
        self.workspace.set_editor_settings(everywhere, folders);
        self.recheck_all();
    }
}
