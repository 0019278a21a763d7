use lsp_server::{RequestId, Response};
use lsp_types::*;
use serde::Serialize;
use tracing::Level;

use super::transport;

/// The client is the editor at the other end of the connection.
#[derive(Default)]
pub struct Client {
    requests_sent: i32,
    process: Option<i32>,
}

#[derive(Serialize)]
struct OutgoingCall<P> {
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
        transport::write(&OutgoingCall { id: None, method: N::METHOD.as_str(), params: Some(params) });
    }

    pub fn request<R: Request>(&mut self, params: Option<R::Params>) -> RequestId {
        self.requests_sent += 1;
        transport::write(&OutgoingCall { id: Some(self.requests_sent), method: R::METHOD.as_str(), params });
        self.requests_sent.into()
    }

    /// Sends a line to the client's log. Any thread may call this.
    pub fn log(level: Level, line: &str) {
        let (kind, message) = match level {
            Level::ERROR => (MessageType::Error, line.to_owned()),
            Level::WARN => (MessageType::Warning, line.to_owned()),
            // Editors hide the lower types behind a level of their own, and one switch is enough.
            Level::INFO => (MessageType::Info, line.to_owned()),
            _ => (MessageType::Info, format!("{level}: {line}")),
        };
        let params = Some(LogMessageParams { kind, message });
        transport::write(&OutgoingCall { id: None, method: LogMessageNotification::METHOD.as_str(), params });
    }

    pub fn show_error(&self, error: &str) {
        tracing::error!("{error}");
        let message = format!("iac-ls: {error}");
        self.notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Error, message });
    }

    /// Watches the client's process. A process that cannot be seen from the start is in another container, and is not
    /// watched.
    pub fn watch_process(&mut self, id: Option<i32>) {
        self.process = id.filter(|&id| is_running(id));
    }

    pub fn has_died(&self) -> bool {
        self.process.is_some_and(|id| !is_running(id))
    }
}

#[cfg(unix)]
fn is_running(id: i32) -> bool {
    let id = rustix::process::Pid::from_raw(id.max(0));
    id.is_some_and(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

/// On other systems, only the closing of standard input shows that the client has died.
#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    false
}
