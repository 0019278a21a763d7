use std::collections::BTreeMap;

use lsp_types::{
    ApplyWorkspaceEditParams, ApplyWorkspaceEditRequest, Command, ExecuteCommandParams, LspAny, Uri,
    WorkspaceEdit,
};
use serde_json::{from_value, json};

use crate::analysis::Proposal;
use crate::lsp::capabilities::{APPLY_EDIT, ENABLE_PROPOSAL};
use crate::lsp::server::Server;

pub fn enable_proposal_command(title: String, uri: &Uri, proposal: Proposal) -> Command {
    let arguments = vec![json!(uri), json!(proposal.name())];
    Command { title, command: ENABLE_PROPOSAL.to_owned(), arguments: Some(arguments), tooltip: None }
}

pub fn apply_edit_command(server: &Server, title: String, edit: &WorkspaceEdit) -> Command {
    let arguments = vec![json!(edit), json!(versions(server))];
    Command { title, command: APPLY_EDIT.to_owned(), arguments: Some(arguments), tooltip: None }
}

/// Returns the version of each open document.
fn versions(server: &Server) -> BTreeMap<String, i32> {
    server.documents.iter().map(|(uri, document)| (uri.to_string(), document.version)).collect()
}

pub fn execute_command(server: &mut Server, params: ExecuteCommandParams) -> Option<LspAny> {
    let arguments = json!(params.arguments);
    match params.command.as_str() {
        ENABLE_PROPOSAL if let Ok((uri, proposal)) = from_value(arguments.clone()) => enable_proposal(server, &uri, proposal),
        APPLY_EDIT if let Ok((edit, offered_at)) = from_value(arguments) => apply_edit(server, edit, &offered_at),
        _ => server.client.show_error(&format!(
            "the only commands are `{ENABLE_PROPOSAL}`, with a URI and a proposal, and those that a code action gives"
        )),
    }
    None
}

fn enable_proposal(server: &mut Server, uri: &Uri, proposal: Proposal) {
    let Some(document) = server.documents.get(uri) else { return };
    match server.workspace.enable_proposal(document.file.context().file.folder(), proposal) {
        Ok(written) => {
            tracing::info!("turned on `{}` in {}", proposal.name(), written.display());
            server.poll_reported(&[written]);
        }
        Err(error) => {
            server.client.show_error(&format!("`{}` was not turned on: {error:#}", proposal.name()))
        }
    }
}

/// Asks the client to make an edit, unless a document has changed since the offer. The edit's ranges would damage any
/// other text.
fn apply_edit(server: &mut Server, edit: WorkspaceEdit, offered_at: &BTreeMap<String, i32>) {
    if *offered_at != versions(server) {
        return server
            .client
            .show_error("the text has changed since this action was offered. Ask for it again.");
    }
    let params = ApplyWorkspaceEditParams { edit, label: None, metadata: None };
    server.client.request::<ApplyWorkspaceEditRequest>(Some(params));
}
