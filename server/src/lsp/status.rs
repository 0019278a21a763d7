//! Mistakes in the configuration: shown when they are made, and kept in the status until they are mended.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{LspNotificationMethod, MessageDirection, Notification};
use serde::{Deserialize, Serialize};

use super::Server;

#[derive(Default)]
pub struct Status {
    /// Those of every file that was opened. Closing one does not mend its configuration.
    pub folders: BTreeSet<PathBuf>,
    errors: BTreeSet<String>,
}

enum StatusNotification {}

#[derive(Serialize, Deserialize)]
struct StatusParams {
    errors: BTreeSet<String>,
}

impl Notification for StatusNotification {
    type Params = StatusParams;
    const METHOD: LspNotificationMethod<'static> = LspNotificationMethod::new("iac-ls/status");
    const MESSAGE_DIRECTION: MessageDirection = MessageDirection::ServerToClient;
}

impl Server {
    pub(super) fn update_status(&mut self) {
        let mut errors: BTreeSet<_> = self.workspace.editor_settings_errors().collect();
        errors.extend(self.settings.log_level().err());
        for folder in &self.status.folders {
            errors.extend(self.workspace.config_errors(folder));
        }
        if errors == self.status.errors {
            return;
        }
        for made in errors.difference(&self.status.errors) {
            self.client.show_error(made);
        }
        for mended in self.status.errors.difference(&errors) {
            tracing::info!("mended: {mended}");
        }
        self.status.errors = errors.clone();
        if self.capabilities.shows_status {
            self.client.notify::<StatusNotification>(StatusParams { errors });
        }
    }
}
