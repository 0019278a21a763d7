use lsp_types::*;

use crate::text::ColumnUnit;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.iac-ls");

/// What the client can do, as far as it changes an answer.
pub struct Capabilities {
    pub unit: ColumnUnit,
    pub pulls_diagnostics: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_hints: bool,
    pub serves_settings: bool,
    pub has_snippets: bool,
    pub shows_progress: bool,
    pub has_versioned_edits: bool,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self::of(&ClientCapabilities::default())
    }
}

impl Capabilities {
    pub fn of(client: &ClientCapabilities) -> Self {
        let (text, workspace) = (client.text_document.as_ref(), client.workspace.as_ref());
        let offered = client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
        let mut units = offered.filter_map(|offered| UNITS.iter().find(|(name, _)| name == offered));
        let is_set = |flag: Option<bool>| flag == Some(true);
        Self {
            unit: units.next().map_or(ColumnUnit::Utf16, |(_, unit)| *unit),
            pulls_diagnostics: text.is_some_and(|text| text.diagnostic.is_some()),
            refreshes_diagnostics: is_set(workspace.and_then(|w| w.diagnostic.as_ref()?.refresh_support)),
            refreshes_hints: is_set(workspace.and_then(|w| w.inlay_hint.as_ref()?.refresh_support)),
            shows_progress: is_set(client.window.as_ref().and_then(|window| window.work_done_progress)),
            serves_settings: is_set(workspace.and_then(|w| w.configuration)),
            has_snippets: is_set(
                text.and_then(|t| t.completion.as_ref()?.completion_item.as_ref()?.snippet_support),
            ),
            has_versioned_edits: is_set(workspace.and_then(|w| w.workspace_edit.as_ref()?.document_changes)),
        }
    }

    pub fn announcement(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let triggers = ["\"", "'", "/", ".", "=", "{", "[", ","].map(str::to_owned);
        let action_kinds = vec![
            CodeActionKind::QUICKFIX,
            CodeActionKind::REFACTOR_REWRITE,
            CodeActionKind::SOURCE_FIX_ALL,
            FIX_ALL,
        ];
        let pull = DiagnosticOptions {
            identifier: Some("iac-ls".to_owned()),
            inter_file_dependencies: true,
            ..Default::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        let capabilities = ServerCapabilities {
            position_encoding: UNITS
                .iter()
                .find(|(_, unit)| *unit == self.unit)
                .map(|(name, _)| name.clone()),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(triggers.into()),
                ..Default::default()
            }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            hover_provider: Some(true.into()),
            code_action_provider: Some(
                CodeActionOptions { code_action_kinds: Some(action_kinds), ..Default::default() }.into(),
            ),
            diagnostic_provider: self
                .pulls_diagnostics
                .then_some(DiagnosticServerCapabilities::Options(pull)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        InitializeResult {
            capabilities,
            server_info: Some(ServerInfo { name: "iac-ls".to_owned(), version }),
        }
    }
}

static UNITS: [(PositionEncodingKind, ColumnUnit); 3] = [
    (PositionEncodingKind::UTF8, ColumnUnit::Utf8),
    (PositionEncodingKind::UTF16, ColumnUnit::Utf16),
    (PositionEncodingKind::UTF32, ColumnUnit::Character),
];
