//! These methods track the documents that the editor has open, and publish their diagnostics.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::*;
use serde_json::Value;

use super::buffer::Buffer;
use super::convert::{self, Positioned};
use super::server::{OpenDocument, Server};
use crate::analysis::Language;
use crate::ide::{self, File, SyntaxErrors};
use crate::source::{FileId, Sources};
use crate::workspace::may_feed_index;

impl Server {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let language =
            Language::of_path(Path::new(uri.path())).or_else(|| Language::of_id(language_id.as_str()));
        tracing::debug!("opened {uri} as {language:?}");
        if let Some(language) = language {
            let buffer = Buffer::new(&text);
            let text = buffer.text();
            if let Some(path) = convert::path(&uri) {
                self.workspace.sources().open_buffer(&path, text.clone());
                self.closed_files.open(
                    &FileId::new(&path),
                    self.capabilities.pulls_diagnostics,
                    &self.client,
                );
            }
            self.documents.remove(&uri);
            self.poll_disk_if_cheap();
            self.recheck_stale();
            let file = self.load(&uri, version, language, buffer, text);
            self.update_status_for(file.folder());
        }
        self.publish(&uri);
        self.open_documents_changed();
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri.clone();
        if self.typing.uri() != Some(&uri) {
            self.stop_typing();
        }
        let Some(document) = self.documents.get_mut(&uri) else { return };
        let mut version = document.version;
        // A run of edits makes one new version.
        for params in std::iter::once(params).chain(std::iter::from_fn(|| self.queue.next_edit_of(&uri))) {
            version = params.text_document.version;
            let mut last = None;
            for change in params.content_changes {
                last = Some(document.buffer.apply(change, self.capabilities.unit));
            }
            if let Some(edit) = last {
                self.typing.note(&uri, &edit);
            }
        }
        self.project.cancel();
        let text = document.buffer.text();
        if let Some(path) = convert::path(&uri) {
            self.workspace.sources().edit_buffer(&path, text.clone());
        }
        (document.file, document.version) = (document.file.with_text(text), version);
        self.publish(&uri);
        // Other files wait for a pause, so that half a word does not make their findings flicker.
        if self.typing.uri().is_none() {
            self.spread_edit(&uri);
        }
    }

    /// Checks again whatever depends on the text of `uri`.
    pub(super) fn spread_edit(&mut self, uri: &Uri) {
        if self.documents.get(uri).is_some_and(|document| may_feed_index(document.file.text())) {
            self.workspace.look_for_changed_schemas(true);
        }
        self.recheck_stale();
    }

    pub(super) fn save(&mut self, params: DidSaveTextDocumentParams) {
        let uri = params.text_document.uri;
        self.stop_typing();
        self.poll_reported(&Vec::from_iter(convert::path(&uri)));
        self.workspace.look_for_changed_schemas(true);
        if self.file(&uri).is_some_and(|open| open.file.has_syntax_errors()) {
            self.refresh(&[uri]);
        }
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let Some(document) = self.documents.remove(&uri) else { return };
        if self.typing.uri() == Some(&uri) {
            self.typing.stop();
        }
        self.publish(&uri);
        if let Some(path) = convert::path(&uri) {
            self.workspace.sources().close_buffer(&path);
            self.closed_files.close(&FileId::new(&path), is_saved(&document.file), &self.client);
        }
        self.recheck_stale();
        self.open_documents_changed();
    }

    /// Waits until the document's versions are known, since a request about it has no true answer before then.
    pub(super) fn await_versions(&mut self, uri: &Value) {
        let document = uri.as_str().and_then(|uri| self.documents.get(&uri.parse().ok()?));
        if document.is_some_and(|document| document.awaits_versions) {
            self.workspace.wait_for_versions();
            self.recheck_stale();
        }
    }

    /// Checks again the documents that depend on something that has changed.
    pub(super) fn recheck_stale(&mut self) {
        self.workspace.look_for_changed_versions();
        self.recheck(|document| document.file.context().sources.is_stale());
    }

    pub(super) fn recheck(&mut self, is_due: fn(&OpenDocument) -> bool) {
        let due: Vec<_> = self.documents.extract_if(|_, document| is_due(document)).collect();
        // No request has been answered about a document that awaits its versions.
        let outdates_answers = due.iter().any(|(_, document)| !document.awaits_versions);
        for (uri, OpenDocument { version, buffer, file, .. }) in due {
            self.load(&uri, version, file.context().language, buffer, file.text().into());
            // Publishing parses the file again, which would otherwise double its memory.
            drop(file);
            self.publish(&uri);
        }
        if !outdates_answers {
            return;
        }
        self.ask_to_pull_again();
        self.ask_for_new_hints();
    }

    fn ask_for_new_hints(&mut self) {
        if self.capabilities.refreshes_hints {
            self.client.request::<InlayHintRefreshRequest>(None);
        }
    }

    pub(super) fn ask_to_pull_again(&mut self) {
        if self.capabilities.pulls_diagnostics && !self.documents.is_empty() {
            self.client.request::<DiagnosticRefreshRequest>(None);
        }
    }

    fn load(
        &mut self,
        uri: &Uri,
        version: i32,
        language: Language,
        buffer: Buffer,
        text: Arc<str>,
    ) -> FileId {
        // An unsaved buffer counts as part of the first folder.
        let path = convert::path(uri).unwrap_or_else(|| {
            self.settings.first_folder().map(PathBuf::from).unwrap_or_default().join("untitled")
        });
        let id = FileId::new(&path);
        self.status.folders.insert(id.folder().to_owned());
        let sources = self.workspace.sources().start_another();
        let awaits_versions = !self.workspace.knows_versions(&sources, &id);
        let base = self.workspace.base(&sources, &id).unwrap_or_default();
        let mut file = File::new(text, self.workspace.context(&sources, &id, language), base);
        if self.project.latest.has_judged(&id) {
            file.set_project_view(self.project.latest.view_of_open_file(&id));
        }
        let is_excluded = self.workspace.is_excluded(&sources, &id);
        self.documents
            .insert(uri.clone(), OpenDocument { version, buffer, file, is_excluded, awaits_versions });
        id
    }

    /// Returns an open document, unless it is excluded or its versions are not known yet.
    pub(super) fn file(&self, uri: &Uri) -> Option<Positioned<'_>> {
        let (uri, document) = self
            .documents
            .get_key_value(uri)
            .filter(|(_, document)| !document.is_excluded && !document.awaits_versions)?;
        Some(Positioned { uri, file: &document.file, unit: self.capabilities.unit })
    }

    /// Syntax errors are reported only in a saved text, as `check` would report them.
    pub(super) fn all_diagnostics(&self, uri: &Uri) -> Vec<ide::Diagnostic> {
        let Some(Positioned { file, .. }) = self.file(uri) else { return Vec::new() };
        let reports = self.typing.uri() != Some(uri) && file.has_syntax_errors() && is_saved(file);
        self.project.latest.shown_in(file, if reports { SyntaxErrors::Report } else { SyntaxErrors::Leave })
    }

    /// Returns the diagnostics that the editor should show now.
    pub(super) fn diagnostics(&self, uri: &Uri) -> Vec<Diagnostic> {
        let Some(open) = self.file(uri) else { return Vec::new() };
        let mut found = self.all_diagnostics(uri);
        let is_held = self.held_in(uri);
        found.retain(|diagnostic| !is_held(diagnostic));
        tracing::debug!("{uri} has {} findings", found.len());
        found.iter().map(|diagnostic| open.diagnostic(diagnostic)).collect()
    }

    /// Returns whether an edit of the document is queued, or its versions are still being read.
    fn is_published_later(&self, uri: &Uri) -> bool {
        self.documents
            .get(uri)
            .is_some_and(|document| document.awaits_versions || self.queue.has_edit_of(uri))
    }

    pub(super) fn refresh(&mut self, uris: &[Uri]) {
        for uri in uris {
            self.publish(uri);
        }
        if !uris.is_empty() {
            self.ask_to_pull_again();
        }
    }

    /// Pushes a document's diagnostics, unless the client pulls them.
    pub(super) fn publish(&self, uri: &Uri) {
        if !self.capabilities.pulls_diagnostics && !self.is_published_later(uri) {
            let version = self.documents.get(uri).map(|document| document.version);
            let params =
                PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: self.diagnostics(uri) };
            self.client.notify::<PublishDiagnosticsNotification>(params);
        }
    }
}

fn is_saved(file: &File) -> bool {
    !Sources::differs_from_disk(file.context().file.path(), file.text())
}

/// Findings on what is being typed are held back.
impl Server {
    /// Returns a test of whether a diagnostic is on what is being typed in `uri`.
    pub(super) fn held_in(&self, uri: &Uri) -> impl Fn(&ide::Diagnostic) -> bool {
        let (typing, typed) = (self.typing.cursor_in(uri).zip(self.file(uri)), OnceCell::new());
        move |diagnostic| {
            typing.as_ref().is_some_and(|(cursor, open)| {
                typed.get_or_init(|| open.file.being_typed(*cursor)).touches(diagnostic.span)
                    || open.file.is_being_completed(diagnostic, *cursor)
            })
        }
    }

    /// Ends the typing, and reports the findings that were held back.
    pub(super) fn stop_typing(&mut self) {
        let Some(uri) = self.typing.uri().cloned() else { return };
        let holds_any =
            !self.is_published_later(&uri) && self.all_diagnostics(&uri).iter().any(self.held_in(&uri));
        self.typing.stop();
        if holds_any {
            self.publish(&uri);
            self.ask_to_pull_again();
            self.ask_for_new_hints();
        }
        self.spread_edit(&uri);
    }
}
