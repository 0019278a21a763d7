//! The documents that the editor has open, and their diagnostics.

use std::path::{Path, PathBuf};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::request::{InlayHintRefreshRequest, WorkspaceDiagnosticRefresh};
use lsp_types::*;

use super::Server;
use super::convert::{self, Positioned};
use crate::ide::{Environment, File, SyntaxErrors};
use crate::readers::Language;
use crate::text::{LineIndex, Span};

pub struct OpenDocument {
    pub version: i32,
    language: Language,
    file: File,
    is_excluded: bool,
}

impl Server {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        if let Some(language) =
            Language::of_path(Path::new(uri.path())).or_else(|| Language::of_id(&language_id))
        {
            self.reload_if_outdated();
            self.load(&uri, version, language, text);
        }
        self.publish(&uri);
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let Some(document) = self.documents.get_mut(&uri) else { return };
        let mut text = document.file.text().to_owned();
        for change in params.content_changes {
            let span = change.range.map_or(Span::of(&text), |range| {
                let lines = LineIndex::new(&text);
                let [start, end] = [range.start, range.end]
                    .map(|at| lines.offset(&text, convert::position(at), self.capabilities.unit));
                Span::new(start.min(end), start.max(end))
            });
            text.replace_range(span.start..span.end, &change.text);
        }
        (document.file, document.version) = (document.file.with_text(text), version);
        self.publish(&uri);
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) {
        if self.documents.remove(&params.text_document.uri).is_some() {
            self.publish(&params.text_document.uri);
        }
    }

    /// After a change to anything but the documents themselves.
    pub(super) fn recheck_all(&mut self) {
        for (uri, document) in std::mem::take(&mut self.documents) {
            self.load(&uri, document.version, document.language, document.file.text().to_owned());
        }
        self.documents.keys().for_each(|uri| self.publish(uri));
        if self.capabilities.pulls_diagnostics
            && self.capabilities.refreshes_diagnostics
            && !self.documents.is_empty()
        {
            self.client.request::<WorkspaceDiagnosticRefresh>(None);
        }
        if self.capabilities.refreshes_hints && !self.documents.is_empty() {
            self.client.request::<InlayHintRefreshRequest>(None);
        }
    }

    fn load(&mut self, uri: &Url, version: i32, language: Language, text: String) {
        // An unsaved buffer counts as part of the first folder.
        let path = convert::path(uri).unwrap_or_else(|| {
            self.settings.first_folder().map(PathBuf::from).unwrap_or_default().join("untitled")
        });
        if let Some(error) = self.workspace.config_error(&path) {
            self.client.show_error(error);
        }
        let committed = self.workspace.committed(&path).unwrap_or_default();
        let file = File::new(text, Environment { committed, ..self.workspace.environment(&path, language) });
        self.documents.insert(
            uri.clone(),
            OpenDocument { version, language, file, is_excluded: self.workspace.is_excluded(&path) },
        );
    }

    /// An open document that is not excluded.
    pub(super) fn file(&self, uri: &Url) -> Option<Positioned<'_>> {
        let (uri, document) =
            self.documents.get_key_value(uri).filter(|(_, document)| !document.is_excluded)?;
        Some(Positioned { uri, file: &document.file, unit: self.capabilities.unit })
    }

    pub(super) fn diagnostics(&self, uri: &Url) -> Vec<Diagnostic> {
        let Some(open) = self.file(uri) else { return Vec::new() };
        open.file
            .diagnostics(SyntaxErrors::Leave)
            .iter()
            .map(|diagnostic| open.diagnostic(diagnostic))
            .collect()
    }

    fn publish(&self, uri: &Url) {
        if !self.capabilities.pulls_diagnostics {
            let version = self.documents.get(uri).map(|document| document.version);
            self.client.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                uri.clone(),
                self.diagnostics(uri),
                version,
            ));
        }
    }
}
