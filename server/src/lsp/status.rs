//! A mistake in the configuration is shown when it is made, and stays in the status until it is mended.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{LspNotificationMethod, MessageDirection, Notification};
use serde::{Deserialize, Serialize};

use super::client::Client;

#[derive(Default)]
pub struct Status {
    /// These are the folders of every file that was opened. Closing a file does not mend its configuration.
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

impl Status {
    pub fn shows(&self, error: &str) -> bool {
        self.errors.contains(error)
    }

    /// Replaces the known errors with `errors`, and tells the client what has changed.
    pub fn update(&mut self, errors: BTreeSet<String>, client: &Client, client_shows_status: bool) {
        if errors == self.errors {
            return;
        }
        for made in errors.difference(&self.errors) {
            client.show_error(made);
        }
        for mended in self.errors.difference(&errors) {
            tracing::info!("mended: {mended}");
        }
        self.errors = errors.clone();
        if client_shows_status {
            client.notify::<StatusNotification>(StatusParams { errors });
        }
    }
}
