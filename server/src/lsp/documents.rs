//! The documents that the editor has open, and their diagnostics.

use std::path::{Path, PathBuf};

use lsp_types::*;

use super::Server;
use super::convert::{self, Positioned};
use crate::ide::{self, Environment, File, SyntaxErrors};
use crate::readers::Language;
use crate::text::{ColumnUnit, LineIndex, Span, TextEdit};

pub struct OpenDocument {
    pub version: i32,
    pub path: PathBuf,
    language: Language,
    file: File,
    is_excluded: bool,
}

impl Server {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let language =
            Language::of_path(Path::new(uri.path())).or_else(|| Language::of_id(language_id.as_str()));
        tracing::debug!("opened {uri} as {language:?}");
        if let Some(language) = language {
            self.reload_if_outdated();
            self.load(&uri, version, language, text);
            self.update_status();
        }
        self.publish(&uri);
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { text_document_identifier, version } = params.text_document;
        let uri = text_document_identifier.uri;
        if self.typing.uri() != Some(&uri) {
            self.stop_typing();
        }
        let Some(document) = self.documents.get_mut(&uri) else { return };
        let mut text = document.file.text().to_owned();
        let mut last = None;
        for change in params.content_changes {
            let edit = text_edit(&text, change, self.capabilities.unit);
            text.replace_range(edit.span.start..edit.span.end, &edit.text);
            last = Some(edit);
        }
        if let Some(edit) = last {
            self.typing.note(&uri, &edit);
        }
        (document.file, document.version) = (document.file.with_text(text), version);
        self.publish(&uri);
    }

    pub(super) fn save(&mut self) {
        self.stop_typing();
        self.reload_if_outdated();
        self.workspace.look_for_changed_schemas(true);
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
        self.update_status();
        self.ask_to_pull_again();
        if self.capabilities.refreshes_hints && !self.documents.is_empty() {
            self.client.request::<InlayHintRefreshRequest>(None);
        }
    }

    pub(super) fn ask_to_pull_again(&mut self) {
        if self.capabilities.pulls_diagnostics && !self.documents.is_empty() {
            self.client.request::<DiagnosticRefreshRequest>(None);
        }
    }

    fn load(&mut self, uri: &Uri, version: i32, language: Language, text: String) {
        // An unsaved buffer counts as part of the first folder.
        let path = convert::path(uri).unwrap_or_else(|| {
            self.settings.first_folder().map(PathBuf::from).unwrap_or_default().join("untitled")
        });
        self.status.paths.insert(path.clone());
        let committed = self.workspace.committed(&path).unwrap_or_default();
        let file = File::new(text, Environment { committed, ..self.workspace.environment(&path, language) });
        let is_excluded = self.workspace.is_excluded(&path);
        self.documents.insert(uri.clone(), OpenDocument { version, path, language, file, is_excluded });
    }

    /// An open document that is not excluded.
    pub(super) fn file(&self, uri: &Uri) -> Option<Positioned<'_>> {
        let (uri, document) =
            self.documents.get_key_value(uri).filter(|(_, document)| !document.is_excluded)?;
        Some(Positioned { uri, file: &document.file, unit: self.capabilities.unit })
    }

    pub(super) fn all_diagnostics(&self, uri: &Uri) -> Vec<ide::Diagnostic> {
        self.file(uri).map(|open| open.file.diagnostics(SyntaxErrors::Leave)).unwrap_or_default()
    }

    /// What the editor is to show now.
    pub(super) fn diagnostics(&self, uri: &Uri) -> Vec<Diagnostic> {
        let Some(open) = self.file(uri) else { return Vec::new() };
        let mut found = self.all_diagnostics(uri);
        found.retain(|diagnostic| !self.is_held(uri, diagnostic));
        tracing::debug!("{uri} has {} findings", found.len());
        found.iter().map(|diagnostic| open.diagnostic(diagnostic)).collect()
    }

    pub(super) fn publish(&self, uri: &Uri) {
        if !self.capabilities.pulls_diagnostics {
            let version = self.documents.get(uri).map(|document| document.version);
            let params =
                PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: self.diagnostics(uri) };
            self.client.notify::<PublishDiagnosticsNotification>(params);
        }
    }
}

fn text_edit(text: &str, change: TextDocumentContentChangeEvent, unit: ColumnUnit) -> TextEdit {
    match change {
        TextDocumentContentChangeEvent::TextDocumentContentChangePartial(change) => {
            let lines = LineIndex::new(text);
            let [start, end] = [change.range.start, change.range.end]
                .map(|at| lines.offset(text, convert::position(at), unit));
            TextEdit::replace(Span::new(start.min(end), start.max(end)), change.text)
        }
        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(change) => {
            TextEdit::between(text, &change.text)
        }
    }
}
