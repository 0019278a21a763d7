//! The findings on files that the editor does not have open are pushed to every client.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use lsp_types::{Diagnostic, PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri};

use super::client::Client;
use super::project_run::FileFindings;
use crate::source::FileId;

#[derive(Default)]
pub struct ClosedFiles {
    /// This holds the latest findings of each file that has any, whether it is open or closed.
    found: HashMap<FileId, Arc<[Diagnostic]>>,
    /// An open document's diagnostics take another route.
    open: HashSet<FileId>,
}

impl ClosedFiles {
    /// Shows the findings of a run that is still under way. They may lack what the project adds, so they replace none.
    pub fn add_early(&mut self, (file, diagnostics): FileFindings, client: &Client) {
        if !self.found.contains_key(&file) {
            self.publish(&file, &diagnostics, client);
            self.found.insert(file, diagnostics);
        }
    }

    pub fn replace_all(&mut self, findings: Vec<FileFindings>, client: &Client) {
        let mut before = std::mem::replace(&mut self.found, findings.into_iter().collect());
        for (file, diagnostics) in &self.found {
            if before.remove(file).is_none_or(|old| !Arc::ptr_eq(&old, diagnostics) && old != *diagnostics) {
                self.publish(file, diagnostics, client);
            }
        }
        for file in before.keys() {
            self.publish(file, &[], client);
        }
    }

    /// A client that pulls diagnostics keeps the pushed ones beside them, so those are taken back.
    pub fn open(&mut self, file: &FileId, client_pulls: bool, client: &Client) {
        if client_pulls && self.found.contains_key(file) {
            self.publish(file, &[], client);
        }
        self.open.insert(file.clone());
    }

    /// The findings of a document that was not saved are about a text that is gone.
    pub fn close(&mut self, file: &FileId, is_saved: bool, client: &Client) {
        self.open.remove(file);
        if !is_saved {
            self.found.remove(file);
        }
        if let Some(diagnostics) = self.found.get(file) {
            self.publish(file, diagnostics, client);
        }
    }

    fn publish(&self, file: &FileId, diagnostics: &[Diagnostic], client: &Client) {
        if let Ok(uri) = Uri::from_file_path(file.path())
            && !self.open.contains(file)
        {
            let params = PublishDiagnosticsParams { uri, version: None, diagnostics: diagnostics.to_vec() };
            client.notify::<PublishDiagnosticsNotification>(params);
        }
    }
}
