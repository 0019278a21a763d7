use std::collections::{HashMap, HashSet};
use std::time::Instant;

use super::buffer::Buffer;
use super::capabilities::Capabilities;
use super::client::Client;
use super::progress::Progress;
use super::queue::Queue;
use super::settings::EditorSettings;
use super::status::Status;
use super::typing::Typing;
use crate::ide::File;
use crate::source::FileId;
use crate::workspace::Workspace;

/// Its behaviour is in the files beside this one.
pub struct Server {
    pub client: Client,
    pub queue: Queue,
    pub capabilities: Capabilities,
    pub settings: EditorSettings,
    pub workspace: Workspace,
    pub documents: HashMap<lsp_types::Uri, OpenDocument>,
    /// For each document, the other files in which its mistakes are written.
    pub homes: HashMap<lsp_types::Uri, HashSet<FileId>>,
    pub status: Status,
    pub typing: Typing,
    pub progress: Progress,
    pub phase: Phase,
    pub last_poll: Instant,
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
    /// Its lock files are still being read, and until then nothing is said about it.
    pub awaits_versions: bool,
}
