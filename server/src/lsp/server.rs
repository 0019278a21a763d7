use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use super::buffer::Buffer;
use super::capabilities::Capabilities;
use super::client::Client;
use super::closed_files::ClosedFiles;
use super::progress::Progress;
use super::project_run::{FileCounts, FileFindings};
use super::queue::Queue;
use super::settings::EditorSettings;
use super::status::Status;
use super::transport::Event;
use super::typing::Typing;
use crate::engine::{Background, Engine, KnownResults, Project};
use crate::ide::File;
use crate::source::Sources;
use crate::workspace::Workspace;

/// This struct holds the server's state. The server's methods are in the files beside this one.
pub struct Server {
    pub client: Client,
    pub queue: Queue,
    pub capabilities: Capabilities,
    pub settings: EditorSettings,
    pub workspace: Workspace,
    pub documents: HashMap<lsp_types::Uri, OpenDocument>,
    pub project: ProjectState,
    pub status: Status,
    pub typing: Typing,
    pub closed_files: ClosedFiles,
    pub search_progress: Progress,
    pub check_progress: Progress,
    pub phase: Phase,
    /// This is `None` while the background thread looks at the disk.
    pub last_poll: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub struct OpenDocument {
    pub version: i32,
    pub buffer: Buffer,
    pub file: File,
    pub is_excluded: bool,
    /// The document's lock files are still being read, and until then nothing is reported about the document.
    pub awaits_versions: bool,
}

/// `ProjectState` holds what the server knows of the workspace, and of the projects around the open documents.
pub struct ProjectState {
    pub engine: Engine,
    pub known: Arc<KnownResults<FileFindings>>,
    pub background: Background,
    pub events: Sender<Event>,
    /// This is the result of the last finished run.
    pub latest: Project,
    /// `latest` is about the whole workspace, and not only about the open documents.
    pub has_workspace: bool,
    /// The findings on the workspace have been complete at least once.
    pub has_settled: bool,
    pub current_run: Option<CurrentRun>,
    pub runs_started: u64,
}

/// `CurrentRun` is the run for the texts and the settings as they are now.
pub struct CurrentRun {
    pub number: u64,
    /// This view goes stale when anything that the run has read changes.
    pub read: Sources,
    pub checks_workspace: bool,
    pub counts: Arc<FileCounts>,
    pub has_ended: bool,
}

impl ProjectState {
    pub fn new(workspace: &Workspace, events: Sender<Event>) -> Self {
        Self {
            engine: Engine::new(workspace),
            known: Arc::default(),
            background: Background::new(),
            events,
            latest: Project::default(),
            has_workspace: false,
            has_settled: false,
            current_run: None,
            runs_started: 0,
        }
    }

    /// Stops the run that is under way. Another starts at the next pause.
    pub fn cancel(&mut self) {
        self.background.cancel();
        self.current_run = None;
    }

    /// Forgets every file, since the settings have changed.
    pub fn start_over(&mut self, workspace: &Workspace) {
        self.cancel();
        (self.engine, self.known, self.has_settled) = (Engine::new(workspace), Arc::default(), false);
    }
}
