use lsp_types::*;

use crate::text::ColumnUnit;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.iac-ls");

/// The server writes `iac-ls.toml` itself. An editor would leave an edit of it unsaved, and so without effect.
pub const ENABLE_PROPOSAL: &str = "iac-ls.enableProposal";

/// This command asks the client to make an action's edit. It serves clients that take only commands as actions.
pub const APPLY_EDIT: &str = "iac-ls.applyEdit";

/// `Capabilities` lists the client's abilities that change an answer.
pub struct Capabilities {
    pub unit: ColumnUnit,
    /// A client pulls diagnostics only if it can be told to pull again. The server pushes them to any other client.
    pub pulls_diagnostics: bool,
    pub refreshes_hints: bool,
    pub serves_settings: bool,
    pub watches_files: bool,
    pub has_snippets: bool,
    pub shows_progress: bool,
    pub has_versioned_edits: bool,
    pub has_markdown_hovers: bool,
    pub has_markdown_completions: bool,
    /// The client takes code actions that hold their edits. Any other client takes only commands.
    pub has_action_literals: bool,
    pub applies_edits: bool,
    /// The client takes `iac-ls/status` notifications.
    pub shows_status: bool,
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
        let has_markdown = |formats: Option<&Vec<MarkupKind>>| {
            formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown))
        };
        let completion = text.and_then(|text| text.completion.as_ref()?.completion_item.as_ref());
        Self {
            has_markdown_hovers: has_markdown(
                text.and_then(|text| text.hover.as_ref()?.content_format.as_ref()),
            ),
            has_markdown_completions: has_markdown(
                completion.and_then(|item| item.documentation_format.as_ref()),
            ),
            has_action_literals: text
                .and_then(|text| text.code_action.as_ref())
                .is_some_and(|actions| actions.code_action_literal_support.is_some()),
            applies_edits: is_set(workspace.and_then(|w| w.apply_edit)),
            unit: units.next().map_or(ColumnUnit::Utf16, |(_, unit)| *unit),
            pulls_diagnostics: text.is_some_and(|text| text.diagnostic.is_some())
                && is_set(workspace.and_then(|w| w.diagnostics.as_ref()?.refresh_support)),
            refreshes_hints: is_set(workspace.and_then(|w| w.inlay_hint.as_ref()?.refresh_support)),
            shows_progress: is_set(client.window.as_ref().and_then(|window| window.work_done_progress)),
            serves_settings: is_set(workspace.and_then(|w| w.configuration)),
            watches_files: is_set(
                workspace.and_then(|w| w.did_change_watched_files.as_ref()?.dynamic_registration),
            ),
            has_snippets: is_set(completion.and_then(|item| item.snippet_support)),
            shows_status: client.experimental.as_ref().is_some_and(|own| own["iacLsStatus"] == true),
            has_versioned_edits: is_set(workspace.and_then(|w| w.workspace_edit.as_ref()?.document_changes)),
        }
    }

    pub fn announcement(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let triggers = ["\"", "'", "/", ".", "=", "{", "[", ",", "-", " "].map(str::to_owned);
        let action_kinds = vec![
            CodeActionKind::QuickFix,
            CodeActionKind::RefactorRewrite,
            CodeActionKind::SourceFixAll,
            FIX_ALL,
        ];
        let mut commands = vec![ENABLE_PROPOSAL.to_owned()];
        if !self.has_action_literals && self.applies_edits {
            commands.push(APPLY_EDIT.to_owned());
        }
        let pull = DiagnosticOptions {
            identifier: Some("iac-ls".to_owned()),
            inter_file_dependencies: true,
            ..Default::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(true.into()),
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
            inlay_hint_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            code_action_provider: Some(if self.has_action_literals {
                CodeActionOptions { code_action_kinds: Some(action_kinds), ..Default::default() }.into()
            } else {
                true.into()
            }),
            execute_command_provider: Some(ExecuteCommandOptions { commands, ..Default::default() }),
            diagnostic_provider: self.pulls_diagnostics.then_some(pull.into()),
            workspace: Some(WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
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
