mod client;
mod editors;
mod project;
mod session;
mod window;

pub use client::{Client, uri};
pub use editors::{EDITORS, NEOVIM_0_11, NEOVIM_0_12, VSCODE, action_literals};
pub use project::{Project, Run};
pub use session::Session;
pub use window::{Window, from_editor, from_report};

pub const BINARY: &str = env!("CARGO_BIN_EXE_iac-ls");

/// Returns a Service with these lines, from line 6, as its annotations.
pub fn service(annotations: &str) -> String {
    let lines = annotations.replace('\n', "\n    ");
    format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  annotations:\n    {lines}\n")
}
