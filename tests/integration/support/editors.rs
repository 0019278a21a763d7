use std::path::Path;

use serde_json::{Value, json};

use super::Client;

/// This holds the capabilities that a real editor sends in `initialize`. To record them, start the server through
/// `tee`.
#[derive(Clone, Copy)]
pub struct Editor(&'static str);

pub const VSCODE: Editor = Editor(include_str!("../../fixtures/clients/vscode.json"));
pub const NEOVIM_0_11: Editor = Editor(include_str!("../../fixtures/clients/neovim-0.11.json"));
pub const NEOVIM_0_12: Editor = Editor(include_str!("../../fixtures/clients/neovim-0.12.json"));
pub const EDITORS: [Editor; 3] = [VSCODE, NEOVIM_0_11, NEOVIM_0_12];

impl Editor {
    pub fn capabilities(self) -> Value {
        serde_json::from_str(self.0).unwrap()
    }

    pub fn start(self, folders: &[&Path]) -> Client {
        Client::start(folders, self.capabilities())
    }
}

/// Returns the capabilities of a client that takes code actions with their edits, and nothing else.
pub fn action_literals() -> Value {
    json!({"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}})
}
