//! Mistakes in the configuration: shown when they are made, and kept in the status until they are mended.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{LspNotificationMethod, MessageDirection, Notification};
use serde::{Deserialize, Serialize};

use super::client::Client;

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

impl Status {
    pub fn shows(&self, error: &str) -> bool {
        self.errors.contains(error)
    }

    /// `errors` are all that there are now.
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
