use lsp_types::*;
use serde_json::json;

use crate::ide::{Completion, CompletionKind, Trigger};
use crate::lsp::capabilities::Capabilities;
use crate::lsp::convert::{self, Positioned};
use crate::lsp::server::Server;
use crate::text::markdown;

pub fn completion(server: &mut Server, params: CompletionParams) -> Option<CompletionResponse> {
    let at = params.text_document_position_params;
    let open = server.file(&at.text_document.uri)?;
    let trigger = match params.context.map(|context| (context.trigger_kind, context.trigger_character)) {
        None | Some((CompletionTriggerKind::Invoked, _)) => Trigger::Request,
        Some((_, character)) if character.as_deref() == Some(" ") => Trigger::Space,
        Some(_) => Trigger::Typing,
    };
    let offset = open.offset(at.position);
    let list = server.completions_from_a_user(open.file, offset, trigger);
    let list = list.unwrap_or_else(|| open.file.completions(offset, trigger));
    let mut items: Vec<_> = list
        .items
        .into_iter()
        .enumerate()
        .map(|(rank, completion)| item(open, rank, completion, &server.capabilities))
        .collect();
    if let Some(first) = items.first_mut() {
        if !list.also_valid.is_empty() {
            first.data.get_or_insert(json!({}))["alsoValid"] = json!(list.also_valid);
        }
        server.typing.suggested_in = Some(at.text_document.uri);
    }
    Some(CompletionList { is_incomplete: list.is_incomplete, items, ..Default::default() }.into())
}

fn item(open: Positioned, rank: usize, mut completion: Completion, client: &Capabilities) -> CompletionItem {
    let text = &mut completion.edit.text;
    // Neovim inserts plain text only up to its first space, and a snippet whole.
    let cursor = completion.cursor.unwrap_or(text.len());
    let cursor = (client.has_snippets && (cursor < text.len() || text.contains(' '))).then_some(cursor);
    if let Some(cursor) = cursor {
        *text = format!("{}${{0}}{}", snippet_text(&text[..cursor]), snippet_text(&text[cursor..]));
    }
    CompletionItem {
        label: completion.label,
        kind: Some(match completion.kind {
            CompletionKind::Key => CompletionItemKind::Property,
            CompletionKind::Field => CompletionItemKind::Field,
            CompletionKind::Value => CompletionItemKind::Value,
            CompletionKind::Form => CompletionItemKind::Keyword,
        }),
        detail: Some(completion.detail),
        documentation: completion.documentation.map(|text| {
            if client.has_markdown_completions {
                Documentation::MarkupContent(convert::markup(text, true))
            } else {
                Documentation::String(markdown::to_plain_text(&text))
            }
        }),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(completion.filter),
        insert_text_format: Some(if cursor.is_some() {
            InsertTextFormat::Snippet
        } else {
            InsertTextFormat::PlainText
        }),
        insert_text_mode: Some(InsertTextMode::AsIs),
        text_edit: Some(open.edit(completion.edit).into()),
        data: completion.leads_on.then(|| json!({"leadsOn": true})),
        ..Default::default()
    }
}

/// Escapes text for a snippet. Outside a placeholder, only a backslash and `$` have a meaning.
fn snippet_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}
