use lsp_types::*;

use super::execute_command::{apply_edit_command, enable_proposal_command};
use crate::ide::{Action, ActionKind};
use crate::lsp::capabilities::FIX_ALL;
use crate::lsp::convert::Positioned;
use crate::lsp::server::Server;
use crate::source::FileEdit;

pub fn code_action(server: &mut Server, params: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let uri = params.text_document.uri;
    let open = server.file(&uri)?;
    let span = open.span(params.range);
    let only = params.context.only.as_deref().filter(|only| !only.is_empty());
    let wants =
        |kind: &CodeActionKind| only.is_none_or(|only| only.iter().any(|wanted| includes(wanted, kind)));
    let is_automatic = params.context.trigger_kind == Some(CodeActionTriggerKind::Automatic);
    let mut actions = Vec::new();
    if wants(&CodeActionKind::QuickFix) {
        let shown = server.all_diagnostics(&uri);
        actions.extend(server.fixes_from_other_files(open.file, span, &shown));
        actions.extend(open.file.quick_fixes(span));
        actions.retain(|action| match &action.kind {
            ActionKind::Fix { diagnostic, .. } => shown.iter().any(|one| one.span == diagnostic.span),
            _ => true,
        });
    }
    if is_automatic {
        let is_held = server.held_in(&uri);
        actions.retain(|action| match &action.kind {
            ActionKind::Fix { diagnostic, .. } | ActionKind::EnableProposal { diagnostic, .. } => {
                !is_held(diagnostic)
            }
            ActionKind::Insert | ActionKind::FixAll => true,
        });
    }
    if wants(&CodeActionKind::RefactorRewrite) {
        let mut insertions = open.file.insertions(span.start, is_automatic);
        // An insertion's title adds only its tool to that of a fix with the same aim.
        insertions.retain(|insertion| !actions.iter().any(|fix| insertion.title.starts_with(&fix.title)));
        actions.extend(insertions);
    }
    // Fixing a whole file is too much work for every move of the cursor.
    if wants(&FIX_ALL) && (only.is_some() || !is_automatic) {
        actions.extend(open.file.fix_all_action());
    }
    let literals = actions.into_iter().map(|action| convert(server, open, &uri, action));
    if server.capabilities.has_action_literals {
        return Some(literals.map(Into::into).collect());
    }
    Some(literals.filter_map(|action| as_command(server, action)).map(Into::into).collect())
}

/// Converts an action to a command. Returns `None` for an edit if the client cannot be asked to make one.
fn as_command(server: &Server, action: CodeAction) -> Option<Command> {
    let Some(edit) = action.edit else { return action.command };
    server.capabilities.applies_edits.then(|| apply_edit_command(server, action.title, &edit))
}

fn includes(wanted: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(wanted.as_str());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.') || wanted.as_str().is_empty())
}

fn convert(server: &Server, open: Positioned, uri: &Uri, action: Action) -> CodeAction {
    let common = CodeAction {
        title: action.title,
        edit: workspace_edit(server, open, action.edits),
        ..Default::default()
    };
    match action.kind {
        ActionKind::Fix { diagnostic, is_preferred } => CodeAction {
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![open.diagnostic(&diagnostic)]),
            is_preferred: Some(is_preferred),
            ..common
        },
        ActionKind::EnableProposal { diagnostic, proposal } => CodeAction {
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![open.diagnostic(&diagnostic)]),
            command: Some(enable_proposal_command(common.title.clone(), uri, proposal)),
            edit: None,
            ..common
        },
        ActionKind::Insert => CodeAction { kind: Some(CodeActionKind::RefactorRewrite), ..common },
        ActionKind::FixAll => CodeAction { kind: Some(FIX_ALL), ..common },
    }
}

/// Converts the edits of several files, or returns `None` if one of the files can no longer be read.
fn workspace_edit(server: &Server, open: Positioned, files: Vec<FileEdit>) -> Option<WorkspaceEdit> {
    let mut changes = Vec::new();
    for FileEdit { file, edits } in files {
        let spans: Vec<_> = edits.iter().map(|edit| edit.span).collect();
        let (uri, ranges) = open.locate(&file, &spans)?;
        let edits = ranges.into_iter().zip(edits).map(|(range, edit)| TextEdit::new(range, edit.text));
        changes.push((uri, edits.collect::<Vec<_>>()));
    }
    if !server.capabilities.has_versioned_edits {
        return Some(WorkspaceEdit { changes: Some(changes.into_iter().collect()), ..Default::default() });
    }
    let versioned = changes.into_iter().map(|(uri, edits)| {
        let version = server.documents.get(&uri).map(|document| document.version);
        let text_document = OptionalVersionedTextDocumentIdentifier {
            text_document_identifier: TextDocumentIdentifier { uri },
            version,
        };
        TextDocumentEdit { text_document, edits: edits.into_iter().map(Edit::TextEdit).collect() }.into()
    });
    Some(WorkspaceEdit { document_changes: Some(versioned.collect()), ..Default::default() })
}
