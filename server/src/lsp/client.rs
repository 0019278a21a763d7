use std::collections::HashSet;

use lsp_server::{RequestId, Response};
use lsp_types::notification::{LogMessage, Notification, Progress, ShowMessage};
use lsp_types::request::{Request, WorkDoneProgressCreate};
use lsp_types::*;
use serde::Serialize;

use super::transport;

/// The editor at the other end.
#[derive(Default)]
pub struct Client {
    requests_sent: i32,
    searches: i32,
    shown_errors: HashSet<String>,
    process: Option<u32>,
}

#[derive(Serialize)]
struct Call<P> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<i32>,
    method: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<P>,
}

impl Client {
    pub fn send(&self, response: Response) {
        transport::write(&response);
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        transport::write(&Call { id: None, method: N::METHOD, params: Some(params) });
    }

    pub fn request<R: Request>(&mut self, params: Option<R::Params>) -> RequestId {
        self.requests_sent += 1;
        transport::write(&Call { id: Some(self.requests_sent), method: R::METHOD, params });
        self.requests_sent.into()
    }

    pub fn log(&self, message: String) {
        self.notify::<LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
    }

    /// Starts or ends the progress report of a search for schemas.
    pub fn show_search(&mut self, has_begun: bool) {
        self.searches += i32::from(has_begun);
        let token = ProgressToken::String(format!("iac-ls/search/{}", self.searches));
        let progress = if has_begun {
            self.request::<WorkDoneProgressCreate>(Some(WorkDoneProgressCreateParams {
                token: token.clone(),
            }));
            WorkDoneProgress::Begin(WorkDoneProgressBegin {
                title: "Looking for CRDs".to_owned(),
                ..Default::default()
            })
        } else {
            WorkDoneProgress::End(WorkDoneProgressEnd::default())
        };
        self.notify::<Progress>(ProgressParams { token, value: ProgressParamsValue::WorkDone(progress) });
    }

    /// Each distinct error is shown once.
    pub fn show_error(&mut self, error: String) {
        if self.shown_errors.insert(error.clone()) {
            self.notify::<ShowMessage>(ShowMessageParams {
                typ: MessageType::ERROR,
                message: format!("iac-ls: {error}"),
            });
        }
    }

    /// A process that cannot be seen from the start is in another container, and is not watched.
    pub fn watch_process(&mut self, id: Option<u32>) {
        self.process = id.filter(|&id| is_running(id));
    }

    pub fn has_died(&self) -> bool {
        self.process.is_some_and(|id| !is_running(id))
    }
}

#[cfg(unix)]
fn is_running(id: u32) -> bool {
    let id = i32::try_from(id).ok().and_then(rustix::process::Pid::from_raw);
    id.is_some_and(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

/// Elsewhere, the closing of standard input is the only sign.
#[cfg(not(unix))]
fn is_running(_: u32) -> bool {
    false
}
