//! The server polls for changes on disk. A client's watchers report the changes sooner.

use std::time::{Duration, Instant};

use lsp_types::*;

use super::convert;
use super::server::Server;
use crate::workspace::is_indexed;

/// Polling while messages keep coming is limited to this often.
const BUSY_POLL: Duration = Duration::from_millis(20);

/// With many paths to look at, the pause grows, so that polling keeps to a small share of the time.
const PAUSE_PER_PATH: Duration = Duration::from_micros(50);
/// Looking at this many paths costs about as much as opening a document.
const FEW_PATHS: usize = 100;

/// Looking at more paths than this would delay a keystroke, so the background thread does it.
const MANY_PATHS: usize = 1000;

/// The client watches configuration, schemas, Terraform modules, programs, and lock and project files. Editors do not
/// report `.git`.
const WATCHED: &str = "**/*.{toml,yaml,yml,json,tf,tofu,hcl,lock,txt,mod,work,csproj,props,xml,gradle,kts,properties,ts,js,py,go,cs,java}";

impl Server {
    pub(super) fn register_watchers(&mut self) {
        if !self.capabilities.watches_files {
            return;
        }
        let watcher =
            FileSystemWatcher { glob_pattern: GlobPattern::Pattern(WATCHED.to_owned()), kind: None };
        let options = DidChangeWatchedFilesRegistrationOptions { watchers: vec![watcher] };
        let registration = Registration {
            id: "iac-ls/files".to_owned(),
            method: DidChangeWatchedFilesNotification::METHOD.into(),
            register_options: serde_json::to_value(options).ok(),
        };
        self.client
            .request::<RegistrationRequest>(Some(RegistrationParams { registrations: vec![registration] }));
    }

    pub(super) fn files_changed(&mut self, params: DidChangeWatchedFilesParams) {
        self.poll_disk();
        let mut paths = params.changes.iter().filter_map(|change| convert::path(&change.uri));
        self.workspace.look_for_changed_schemas(paths.any(|path| is_indexed(&path)));
    }

    pub(super) fn poll(&mut self) {
        let paths = u32::try_from(self.workspace.sources().watched_paths()).unwrap_or(u32::MAX);
        if self.last_poll.is_some_and(|last| last.elapsed() >= BUSY_POLL.max(PAUSE_PER_PATH * paths)) {
            self.poll_disk();
            self.workspace.look_for_changed_schemas(false);
        }
    }

    /// Polls the disk now if there are few paths. With many, the next regular poll finds the change.
    pub(super) fn poll_disk_if_cheap(&mut self) {
        if self.workspace.sources().watched_paths() <= FEW_PATHS {
            self.poll_disk();
        }
    }

    pub(super) fn poll_disk(&mut self) {
        let sources = self.workspace.sources();
        if sources.watched_paths() <= MANY_PATHS {
            let has_changes = !sources.poll().is_empty();
            self.poll_finished(has_changes);
        } else if self.last_poll.take().is_some() {
            self.project.background.poll(sources.clone());
        }
    }

    pub(super) fn poll_finished(&mut self, has_changes: bool) {
        self.last_poll = Some(Instant::now());
        if has_changes {
            self.recheck_stale();
            self.update_status();
        }
    }
}
