//! The server polls for changes on disk. A client's watchers report the changes sooner.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use lsp_types::*;

use super::convert;
use super::server::Server;
use super::transport::Event;
use crate::workspace::is_indexed;

/// Polling while messages keep coming is limited to this often.
const BUSY_POLL: Duration = Duration::from_millis(20);

/// With many paths to look at, the pause grows, so that polling keeps to a small share of the time.
const PAUSE_PER_PATH: Duration = Duration::from_micros(200);
/// Looking at this many paths costs about as much as opening a document.
const FEW_PATHS: usize = 100;

/// Looking at more paths than this would delay a keystroke, so the background thread does it.
const MANY_PATHS: usize = 300;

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
        let paths: Vec<_> = params.changes.iter().filter_map(|change| convert::path(&change.uri)).collect();
        self.poll_reported(&paths);
        self.workspace.look_for_changed_schemas(paths.iter().any(|path| is_indexed(path)));
    }

    /// Looks at once at the paths that the editor says have changed. In a large workspace, the others wait their turn.
    pub(super) fn poll_reported(&mut self, paths: &[PathBuf]) {
        let sources = self.workspace.sources();
        if sources.watched_paths() <= MANY_PATHS || paths.len() > MANY_PATHS {
            self.poll_disk();
        } else if !sources.poll_around(paths).is_empty() {
            self.follow_changes();
        }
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
            let (sources, events) = (sources.clone(), self.project.events.clone());
            self.project
                .background
                .submit(move || drop(events.send(Event::Polled(!sources.poll().is_empty()))));
        }
    }

    pub(super) fn poll_finished(&mut self, has_changes: bool) {
        self.last_poll = Some(Instant::now());
        if has_changes {
            self.follow_changes();
        }
    }

    fn follow_changes(&mut self) {
        self.recheck_stale();
        self.update_status();
    }
}
