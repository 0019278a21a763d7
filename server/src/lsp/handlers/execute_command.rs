use lsp_types::{Command, ExecuteCommandParams, LspAny, Uri};
use serde_json::json;

use crate::analysis::Proposal;
use crate::lsp::capabilities::ENABLE_PROPOSAL;
use crate::lsp::server::Server;

pub fn enable_proposal_command(title: String, uri: &Uri, proposal: Proposal) -> Command {
    let arguments = vec![json!(uri), json!(proposal.name())];
    Command { title, command: ENABLE_PROPOSAL.to_owned(), arguments: Some(arguments), tooltip: None }
}

pub fn execute_command(server: &mut Server, params: ExecuteCommandParams) -> Option<LspAny> {
    let arguments = serde_json::from_value::<(Uri, Proposal)>(json!(params.arguments));
    let (ENABLE_PROPOSAL, Ok((uri, proposal))) = (params.command.as_str(), arguments) else {
        server
            .client
            .show_error(&format!("the only command is `{ENABLE_PROPOSAL}`, with a URI and a proposal"));
        return None;
    };
    let folder = server.documents.get(&uri)?.file.context().file.folder();
    match server.workspace.enable_proposal(folder, proposal) {
        Ok(written) => tracing::info!("turned on `{}` in {}", proposal.name(), written.display()),
        Err(error) => {
            server.client.show_error(&format!("`{}` was not turned on: {error:#}", proposal.name()))
        }
    }
    server.poll_disk();
    None
}
