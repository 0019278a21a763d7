//! The language server checks each open document as it is typed, and has the engine check the rest in the background.
//!
//! One thread handles every message in order, so an answer reflects the edits sent before it, and no later one. Only
//! the editors' commands are answered later.

mod buffer;
mod capabilities;
mod client;
mod closed_files;
mod configuration;
mod convert;
mod documents;
mod handlers;
mod imported_values;
mod leniency;
mod progress;
mod project;
mod project_run;
mod queue;
mod server;
mod settings;
mod status;
mod transport;
mod typing;
mod user_commands;
mod watchers;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use capabilities::Capabilities;
use client::Client;
use closed_files::ClosedFiles;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{self as lsp, Notification as _, Request as _};
use progress::Progress;
use queue::Queue;
use server::{Phase, ProjectState, Server};
use settings::{DEFAULT_LOG_LEVEL, EditorSettings};
use status::Status;
use transport::{Event, guarded};
use typing::Typing;

use crate::source::Notice;
use crate::workspace::Workspace;

/// While idle, the server polls the files that results depend on this often.
const IDLE_POLL: Duration = Duration::from_millis(500);

/// Serves until the client leaves, and returns the exit code.
pub fn serve() -> u8 {
    crate::log::start(DEFAULT_LOG_LEVEL, Client::log);
    let (sender, events) = mpsc::channel();
    transport::read_stdin(sender.clone());
    let for_runs = sender.clone();
    let workspace = Workspace::for_an_editor(move |notice| drop(sender.send(Event::Notice(notice))));
    let mut server = Server {
        client: Client::default(),
        queue: Queue::new(events),
        capabilities: Capabilities::default(),
        settings: EditorSettings::default(),
        project: ProjectState::new(&workspace, for_runs),
        workspace,
        documents: HashMap::new(),
        status: Status::default(),
        typing: Typing::default(),
        closed_files: ClosedFiles::default(),
        search_progress: Progress::new("Looking for CRDs", "iac-ls/search"),
        check_progress: Progress::new("Checking the workspace", "iac-ls/check"),
        phase: Phase::Starting,
        last_poll: Some(Instant::now()),
    };
    loop {
        let timers = [
            server.typing.time_to_pause(),
            server.search_progress.time_to_show(),
            server.check_progress.time_to_show(),
        ];
        match server.queue.next(timers.into_iter().flatten().fold(IDLE_POLL, Duration::min)) {
            Some(Event::Message(Message::Notification(note)))
                if note.method == lsp::ExitNotification::METHOD.as_str() =>
            {
                break;
            }
            Some(Event::Closed) => break,
            None if server.client.has_died() => break,
            event => server.handle(event),
        }
        if server.phase == Phase::Running && server.queue.is_empty() {
            server.tend_background();
        }
    }
    u8::from(server.phase != Phase::ShutDown)
}

impl Server {
    /// Handles an event, or a timeout if `event` is `None`. A panic fails only the message that caused it.
    fn handle(&mut self, event: Option<Event>) {
        if self.phase == Phase::Running {
            catch_unwind(AssertUnwindSafe(|| self.poll())).ok();
        }
        match event {
            Some(Event::Message(Message::Request(request))) => self.handle_request(request),
            Some(event) => drop(catch_unwind(AssertUnwindSafe(|| self.handle_event(event)))),
            None => drop(catch_unwind(AssertUnwindSafe(|| self.end_typing_if_due()))),
        }
    }

    fn handle_request(&mut self, request: Request) {
        catch_unwind(AssertUnwindSafe(|| self.await_versions(&request.params["textDocument"]["uri"]))).ok();
        let unstarted =
            if self.phase == Phase::Running { self.start_command(request) } else { Some(request) };
        let Some(request) = unstarted else { return };
        // Only diagnostics are sent again when a slow answer arrives, so every other request waits a moment.
        self.workspace
            .set_waits_for_answers(request.method != lsp::DocumentDiagnosticRequest::METHOD.as_str());
        let (method, started) = (request.method.clone(), Instant::now());
        let response = guarded(request.id.clone(), || self.answer(request));
        tracing::debug!("answered {method} in {:?}", started.elapsed());
        self.workspace.set_waits_for_answers(false);
        self.client.send(response);
    }

    /// Handles any event that is not a request.
    fn handle_event(&mut self, event: Event) {
        match event {
            Event::Message(Message::Notification(notification)) => self.handle_notification(notification),
            Event::Message(Message::Response(response)) => self.handle_response(response),
            Event::Edit(edit) if self.phase == Phase::Running => self.change(edit),
            Event::Cancel(id) => self.client.send(Response::new_err(
                id,
                ErrorCode::RequestCanceled as i32,
                "cancelled".to_owned(),
            )),
            Event::Notice(notice) => self.handle_worker_notice(notice),
            Event::Run(number, event) if self.phase == Phase::Running => self.handle_run_event(number, event),
            Event::Polled(has_changes) => self.poll_finished(has_changes),
            Event::SchemasFetched => self.workspace.look_for_changed_schemas(true),
            Event::Malformed => transport::reject_malformed(),
            _ => {}
        }
    }

    fn handle_response(&mut self, response: Response) {
        self.search_progress.show_if_accepted(&response, &self.client);
        self.check_progress.show_if_accepted(&response, &self.client);
        self.settings_arrived(response);
    }

    fn handle_worker_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Changed => self.recheck_stale(),
            Notice::Searching(true) if self.capabilities.shows_progress => self.search_progress.begin(),
            Notice::Searching(_) => self.search_progress.end(&self.client),
        }
    }

    /// Call this only with nothing queued, since a queued message may be the next keystroke, or the end of some work.
    fn tend_background(&mut self) {
        self.check_project_if_due();
        self.update_check_progress();
        self.search_progress.ask_if_due(&mut self.client);
        self.check_progress.ask_if_due(&mut self.client);
        if self.capabilities.shows_status {
            self.status.send_if_changed(&self.client);
        }
    }

    fn end_typing_if_due(&mut self) {
        if self.typing.time_to_pause() == Some(Duration::ZERO) {
            self.stop_typing();
        }
    }

    fn answer(&mut self, mut request: Request) -> Response {
        leniency::drop_what_may_not_parse(&mut request);
        let refuse =
            |id, code: ErrorCode, message: &str| Response::new_err(id, code as i32, message.to_owned());
        match (self.phase, lsp::LspRequestMethod::from(request.method.as_str())) {
            (Phase::Starting, lsp::InitializeRequest::METHOD) => {
                self.call::<lsp::InitializeRequest>(request, Self::initialize)
            }
            (Phase::Starting, _) => {
                refuse(request.id, ErrorCode::ServerNotInitialized, "send `initialize` first")
            }
            (Phase::ShutDown, _) => refuse(request.id, ErrorCode::InvalidRequest, "the server is shut down"),
            (_, lsp::InitializeRequest::METHOD) => {
                refuse(request.id, ErrorCode::InvalidRequest, "already initialized")
            }
            (_, lsp::ShutdownRequest::METHOD) => {
                self.phase = Phase::ShutDown;
                Response::new_ok(request.id, ())
            }
            (_, lsp::CompletionRequest::METHOD) => {
                self.call::<lsp::CompletionRequest>(request, handlers::completion)
            }
            (_, lsp::DefinitionRequest::METHOD) => {
                self.call::<lsp::DefinitionRequest>(request, handlers::definition)
            }
            (_, lsp::HoverRequest::METHOD) => self.call::<lsp::HoverRequest>(request, handlers::hover),
            (_, lsp::InlayHintRequest::METHOD) => {
                self.call::<lsp::InlayHintRequest>(request, handlers::inlay_hint)
            }
            (_, lsp::CodeActionRequest::METHOD) => {
                self.call::<lsp::CodeActionRequest>(request, handlers::code_action)
            }
            (_, lsp::DocumentDiagnosticRequest::METHOD) => {
                self.call::<lsp::DocumentDiagnosticRequest>(request, handlers::diagnostic)
            }
            (_, lsp::ExecuteCommandRequest::METHOD) => {
                self.call::<lsp::ExecuteCommandRequest>(request, handlers::execute_command)
            }
            (_, method) => {
                refuse(request.id.clone(), ErrorCode::MethodNotFound, &format!("no method `{method}`"))
            }
        }
    }

    fn call<R: lsp::Request>(
        &mut self,
        request: Request,
        handler: fn(&mut Self, R::Params) -> R::Result,
    ) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, handler(self, params)),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn handle_notification(&mut self, note: Notification) {
        tracing::trace!("received {}", note.method);
        match lsp::LspNotificationMethod::from(note.method.as_str()) {
            _ if self.phase != Phase::Running => {}
            lsp::InitializedNotification::METHOD => {
                self.request_settings();
                self.register_watchers();
            }
            lsp::DidOpenTextDocumentNotification::METHOD => {
                self.accept::<lsp::DidOpenTextDocumentNotification>(note, Self::open)
            }
            lsp::DidChangeTextDocumentNotification::METHOD => {
                self.accept::<lsp::DidChangeTextDocumentNotification>(note, Self::change)
            }
            lsp::DidCloseTextDocumentNotification::METHOD => {
                self.accept::<lsp::DidCloseTextDocumentNotification>(note, Self::close)
            }
            lsp::DidSaveTextDocumentNotification::METHOD => {
                self.accept::<lsp::DidSaveTextDocumentNotification>(note, Self::save)
            }
            lsp::DidChangeWatchedFilesNotification::METHOD => {
                self.accept::<lsp::DidChangeWatchedFilesNotification>(note, Self::files_changed)
            }
            lsp::DidChangeConfigurationNotification::METHOD => {
                self.settings_changed(&note.params["settings"])
            }
            lsp::DidChangeWorkspaceFoldersNotification::METHOD => {
                self.accept::<lsp::DidChangeWorkspaceFoldersNotification>(note, Self::change_folders)
            }
            _ => {}
        }
    }

    fn accept<N: lsp::Notification>(&mut self, note: Notification, handler: fn(&mut Self, N::Params)) {
        match serde_json::from_value(note.params) {
            Ok(params) => handler(self, params),
            // The error is left out, as it may quote the user's text.
            Err(_) => tracing::warn!("ignored a malformed `{}`", N::METHOD),
        }
    }

    fn initialize(&mut self, params: lsp::InitializeParams) -> lsp::InitializeResult {
        self.phase = Phase::Running;
        self.capabilities = Capabilities::of(&params.capabilities);
        self.client.watch_process(params.process_id);
        self.settings = EditorSettings::new(&params);
        self.apply_settings();
        let client =
            params.client_info.map(|info| format!("{} {}", info.name, info.version.unwrap_or_default()));
        tracing::info!(
            pulls_diagnostics = self.capabilities.pulls_diagnostics,
            watches_files = self.capabilities.watches_files,
            "iac-ls {} serves {}",
            env!("CARGO_PKG_VERSION"),
            client.as_deref().unwrap_or("an unnamed client")
        );
        self.capabilities.announcement()
    }
}
