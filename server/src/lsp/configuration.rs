//! These methods keep the workspace and the status in step with the editor's settings.

use std::collections::BTreeSet;
use std::path::Path;

use lsp_server::Response;
use lsp_types::{ConfigurationRequest, DidChangeWorkspaceFoldersParams};
use serde_json::Value;

use super::server::Server;
use super::settings::DEFAULT_LOG_LEVEL;

impl Server {
    pub(super) fn settings_changed(&mut self, settings: &Value) {
        if self.settings.accept_pushed(settings, self.capabilities.serves_settings) {
            self.apply_settings();
        }
        self.request_settings();
    }

    pub(super) fn change_folders(&mut self, params: DidChangeWorkspaceFoldersParams) {
        self.settings.change_folders(params.event);
        self.apply_settings();
        self.request_settings();
    }

    pub(super) fn request_settings(&mut self) {
        if self.capabilities.serves_settings {
            self.settings.pending =
                Some(self.client.request::<ConfigurationRequest>(Some(self.settings.request())));
        } else {
            self.settings_are_complete();
        }
    }

    pub(super) fn settings_arrived(&mut self, response: Response) {
        if self.settings.pending.take_if(|id| *id == response.id).is_none() {
            return;
        }
        if let Ok(Value::Array(answers)) = response.response_result
            && self.settings.accept_answers(answers)
        {
            self.apply_settings();
        }
        self.settings_are_complete();
    }

    /// The check of the workspace waits for the first settings, which may turn it off or exclude files.
    fn settings_are_complete(&mut self) {
        if !std::mem::replace(&mut self.settings.are_complete, true) {
            self.project.cancel();
        }
    }

    pub(super) fn apply_settings(&mut self) {
        crate::log::set_level(self.settings.log_level().unwrap_or(DEFAULT_LOG_LEVEL));
        let (everywhere, folders) = self.settings.parsed();
        self.workspace.set_editor_settings(everywhere, folders);
        self.project.start_over(&self.workspace);
        self.status.folders.extend(self.settings.checked_folders());
        self.recheck(|_| true);
        self.update_status();
    }

    /// Updates the status only if `folder` has a new mistake in its configuration, to avoid checking every folder.
    pub(super) fn update_status_for(&mut self, folder: &Path) {
        if !self.workspace.config_errors(folder).iter().all(|error| self.status.shows(error)) {
            self.update_status();
        }
    }

    pub(super) fn update_status(&mut self) {
        let mut errors: BTreeSet<_> = self.workspace.editor_settings_errors().collect();
        errors.extend(self.settings.log_level().err());
        errors.extend(self.settings.diagnostic_mode_error());
        for folder in &self.status.folders {
            errors.extend(self.workspace.config_errors(folder));
        }
        self.status.set_errors(errors, &self.client);
    }
}
