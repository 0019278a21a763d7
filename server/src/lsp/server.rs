use std::collections::HashMap;
use std::time::Instant;

use super::buffer::Buffer;
use super::capabilities::Capabilities;
use super::client::Client;
use super::progress::SearchProgress;
use super::queue::Queue;
use super::settings::EditorSettings;
use super::status::Status;
use super::typing::Typing;
use crate::engine::{Background, Engine, Project};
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
    pub progress: SearchProgress,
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

/// `ProjectState` holds what the server knows of the projects around the open documents.
pub struct ProjectState {
    pub engine: Engine,
    pub background: Background,
    /// This is the result of the last finished run, placed for the documents that are open now.
    pub latest: Project,
    /// This holds the number of the run for the documents that are open now, and what that run has read.
    pub current_run: Option<(u64, Sources)>,
}

impl ProjectState {
    pub fn new(workspace: &Workspace, background: Background) -> Self {
        Self { engine: Engine::new(workspace), background, latest: Project::default(), current_run: None }
    }

    /// Stops the run that is under way. Another starts at the next pause.
    pub fn cancel(&mut self) {
        self.background.cancel();
        self.current_run = None;
    }
}
