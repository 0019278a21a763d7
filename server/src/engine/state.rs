use std::sync::{Arc, Mutex};

use super::record::{FileRecord, Judged};
use crate::source::{FileId, Memo, Sources};
use crate::workspace::Workspace;

/// The clones of an engine share what it has read, each part until a file that it rests on changes.
#[derive(Clone)]
pub struct Engine {
    pub(super) workspace: Arc<Workspace>,
    /// The rules see these files, which may have edits that the workspace's own lack.
    pub(super) sources: Sources,
    pub(super) records: Arc<Memo<FileId, Arc<FileRecord>>>,
    pub(super) last_judged: Arc<Mutex<Option<Arc<Judged>>>>,
}

impl Engine {
    pub fn new(workspace: &Workspace) -> Self {
        Self::over(workspace, workspace.sources())
    }

    pub fn over(workspace: &Workspace, sources: &Sources) -> Self {
        Self {
            workspace: Arc::new(workspace.clone()),
            sources: sources.clone(),
            records: Arc::default(),
            last_judged: Arc::default(),
        }
    }

    /// Returns this engine with a view that records its reads apart.
    pub(super) fn reading_through(&self, sources: &Sources) -> Self {
        Self { sources: sources.clone(), ..self.clone() }
    }
}
