//! The status says whether the workspace is still being checked, and lists the mistakes in the configuration.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{LspNotificationMethod, MessageDirection, Notification};
use serde::{Deserialize, Serialize};

use super::client::Client;

#[derive(Default)]
pub struct Status {
    /// These are the editor's folders, and those of every file that was opened. Closing a file does not mend its
    /// configuration.
    pub folders: BTreeSet<PathBuf>,
    pub is_checking: bool,
    errors: BTreeSet<String>,
    sent: StatusParams,
}

enum StatusNotification {}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StatusParams {
    errors: BTreeSet<String>,
    is_checking: bool,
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

    /// Replaces the known errors with `errors`. A mistake is shown as a message when it is made.
    pub fn set_errors(&mut self, errors: BTreeSet<String>, client: &Client) {
        for made in errors.difference(&self.errors) {
            client.show_error(made);
        }
        for mended in self.errors.difference(&errors) {
            tracing::info!("mended: {mended}");
        }
        self.errors = errors;
    }

    pub fn send_if_changed(&mut self, client: &Client) {
        if (&self.errors, self.is_checking) != (&self.sent.errors, self.sent.is_checking) {
            self.sent = StatusParams { errors: self.errors.clone(), is_checking: self.is_checking };
            client.notify::<StatusNotification>(self.sent.clone());
        }
    }
}
