//! This module drops the parts of a request that clients get wrong, and that an answer can do without.

use lsp_server::Request;
use lsp_types::{CodeActionRequest, InitializeRequest, LspRequestMethod, Request as _, Uri};
use serde_json::{Value, json};

pub fn drop_what_may_not_parse(request: &mut Request) {
    let params = &mut request.params;
    let is_uri = |value: &Value| value.as_str().is_some_and(|text| text.parse::<Uri>().is_ok());
    match LspRequestMethod::from(request.method.as_str()) {
        InitializeRequest::METHOD => {
            if let Some(root) = params.get_mut("rootUri").filter(|root| !is_uri(root)) {
                *root = Value::Null;
            }
            if let Some(Value::Array(folders)) = params.get_mut("workspaceFolders") {
                folders.retain(|folder| is_uri(&folder["uri"]));
            }
        }
        // The client sends every server's diagnostics, but the actions depend only on this server's own findings.
        CodeActionRequest::METHOD => {
            if let Some(Value::Object(context)) = params.get_mut("context") {
                context.insert("diagnostics".to_owned(), json!([]));
            }
        }
        _ => {}
    }
}
