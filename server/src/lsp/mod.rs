//! The language server: a thin shell over `ide` and `workspace`.
//!
//! One thread handles every message in order, so an answer always reflects the edits sent before it.

mod capabilities;
mod client;
mod convert;
mod documents;
mod handlers;
mod settings;
mod transport;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use capabilities::Capabilities;
use client::Client;
use documents::OpenDocument;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as notify, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{InitializeParams, Url};
use settings::EditorSettings;

use crate::workspace::{Notice, Workspace};

/// How often the files that results rest on are looked at while idle, and at most while busy.
const IDLE_POLL: Duration = Duration::from_millis(500);
const BUSY_POLL: Duration = Duration::from_millis(20);

enum Event {
    Message(Message),
    Notice(Notice),
    Malformed,
    Closed,
}

struct Server {
    client: Client,
    capabilities: Capabilities,
    settings: EditorSettings,
    workspace: Workspace,
    documents: HashMap<Url, OpenDocument>,
    phase: Phase,
    last_poll: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

/// Serves until the client leaves, and gives the exit code.
pub fn serve() -> u8 {
    let (sender, events) = mpsc::channel();
    transport::read_stdin(sender.clone());
    let mut server = Server {
        client: Client::default(),
        capabilities: Capabilities::default(),
        settings: EditorSettings::default(),
        workspace: Workspace::for_an_editor(move |notice| drop(sender.send(Event::Notice(notice)))),
        documents: HashMap::new(),
        phase: Phase::Starting,
        last_poll: Instant::now(),
    };
    loop {
        match events.recv_timeout(IDLE_POLL) {
            Ok(Event::Message(Message::Notification(note))) if note.method == notify::Exit::METHOD => break,
            Ok(Event::Closed) | Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) if server.client.has_died() => break,
            event => server.handle(event.ok()),
        }
    }
    u8::from(server.phase != Phase::ShutDown)
}

impl Server {
    /// A panic fails only the message that caused it.
    fn handle(&mut self, event: Option<Event>) {
        catch_unwind(AssertUnwindSafe(|| self.poll())).ok();
        if let Some(Event::Message(Message::Request(request))) = event {
            // Diagnostics are sent again when a slow answer arrives; nothing else is.
            self.workspace.be_patient(request.method != request::DocumentDiagnosticRequest::METHOD);
            let response = guarded(request.id.clone(), || self.answer(request));
            self.workspace.be_patient(false);
            return self.client.send(response);
        }
        let react = || match event {
            Some(Event::Message(Message::Notification(notification))) => self.notice(notification),
            Some(Event::Message(Message::Response(response))) => self.settings_arrived(response),
            Some(Event::Notice(Notice::Changed)) => self.recheck_all(),
            Some(Event::Notice(Notice::Log(message))) => self.client.log(message),
            Some(Event::Notice(Notice::Searching(has_begun))) if self.capabilities.shows_progress => {
                self.client.show_search(has_begun)
            }
            Some(Event::Malformed) => transport::reject_malformed(),
            _ => {}
        };
        catch_unwind(AssertUnwindSafe(react)).ok();
    }

    fn poll(&mut self) {
        if self.phase == Phase::Running && self.last_poll.elapsed() >= BUSY_POLL {
            self.reload_if_outdated();
            self.workspace.look_for_changed_schemas(false);
        }
    }

    fn reload_if_outdated(&mut self) {
        if self.workspace.is_outdated() {
            self.workspace.forget();
            self.recheck_all();
        }
        self.last_poll = Instant::now();
    }

    fn answer(&mut self, request: Request) -> Response {
        let refuse =
            |id, code: ErrorCode, message: &str| Response::new_err(id, code as i32, message.to_owned());
        match (self.phase, request.method.as_str()) {
            (Phase::Starting, request::Initialize::METHOD) => {
                self.call::<request::Initialize>(request, Self::initialize)
            }
            (Phase::Starting, _) => {
                refuse(request.id, ErrorCode::ServerNotInitialized, "send `initialize` first")
            }
            (Phase::ShutDown, _) => refuse(request.id, ErrorCode::InvalidRequest, "the server is shut down"),
            (_, request::Initialize::METHOD) => {
                refuse(request.id, ErrorCode::InvalidRequest, "already initialized")
            }
            (_, request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Response::new_ok(request.id, ())
            }
            (_, request::Completion::METHOD) => {
                self.call::<request::Completion>(request, handlers::completion)
            }
            (_, request::HoverRequest::METHOD) => {
                self.call::<request::HoverRequest>(request, handlers::hover)
            }
            (_, request::InlayHintRequest::METHOD) => {
                self.call::<request::InlayHintRequest>(request, handlers::inlay_hint)
            }
            (_, request::CodeActionRequest::METHOD) => {
                self.call::<request::CodeActionRequest>(request, handlers::code_action)
            }
            (_, request::DocumentDiagnosticRequest::METHOD) => {
                self.call::<request::DocumentDiagnosticRequest>(request, handlers::diagnostic)
            }
            (_, method) => {
                refuse(request.id.clone(), ErrorCode::MethodNotFound, &format!("no method `{method}`"))
            }
        }
    }

    fn call<R: request::Request>(
        &mut self,
        request: Request,
        handler: fn(&mut Self, R::Params) -> R::Result,
    ) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, handler(self, params)),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn notice(&mut self, note: Notification) {
        match note.method.as_str() {
            _ if self.phase != Phase::Running => {}
            notify::Initialized::METHOD => self.request_settings(),
            notify::DidOpenTextDocument::METHOD => {
                self.accept::<notify::DidOpenTextDocument>(note, Self::open)
            }
            notify::DidChangeTextDocument::METHOD => {
                self.accept::<notify::DidChangeTextDocument>(note, Self::change)
            }
            notify::DidCloseTextDocument::METHOD => {
                self.accept::<notify::DidCloseTextDocument>(note, Self::close)
            }
            notify::DidSaveTextDocument::METHOD | notify::DidChangeWatchedFiles::METHOD => {
                self.reload_if_outdated();
                self.workspace.look_for_changed_schemas(true);
            }
            notify::DidChangeConfiguration::METHOD => self.settings_changed(&note.params["settings"]),
            notify::DidChangeWorkspaceFolders::METHOD => {
                self.accept::<notify::DidChangeWorkspaceFolders>(note, Self::change_folders)
            }
            _ => {}
        }
    }

    fn accept<N: notify::Notification>(&mut self, note: Notification, handler: fn(&mut Self, N::Params)) {
        match serde_json::from_value(note.params) {
            Ok(params) => handler(self, params),
            // The error is left out, as it may quote the user's text.
            Err(_) => self.client.log(format!("ignored a malformed `{}`", N::METHOD)),
        }
    }

    fn initialize(&mut self, params: InitializeParams) -> lsp_types::InitializeResult {
        self.phase = Phase::Running;
        self.capabilities = Capabilities::of(&params.capabilities);
        self.client.watch_process(params.process_id);
        self.settings = EditorSettings::new(&params);
        self.apply_settings();
        self.capabilities.announcement()
    }
}

fn guarded(id: RequestId, answer: impl FnOnce() -> Response) -> Response {
    let failure =
        |_| Response::new_err(id, ErrorCode::InternalError as i32, "this is a bug in iac-ls".to_owned());
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(failure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_that_requests_error() {
        let response = guarded(7.into(), || panic!("on purpose"));
        assert_eq!(
            (response.id, response.response_result.unwrap_err().code),
            (7.into(), ErrorCode::InternalError as i32)
        );
    }
}
