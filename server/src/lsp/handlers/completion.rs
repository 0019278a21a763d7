use lsp_types::*;

use crate::ide::{Completion, CompletionKind};
use crate::lsp::Server;
use crate::lsp::convert::{self, Positioned};

pub fn completion(server: &mut Server, params: CompletionParams) -> Option<CompletionResponse> {
    let at = params.text_document_position;
    let open = server.file(&at.text_document.uri)?;
    let found = open.file.completions(open.offset(at.position)).into_iter().enumerate();
    let items: Vec<_> = found
        .map(|(rank, completion)| item(open, rank, completion, server.capabilities.has_snippets))
        .collect();
    // The next character may start another part of a path, with other suggestions.
    Some(CompletionList { is_incomplete: !items.is_empty(), items }.into())
}

fn item(open: Positioned, rank: usize, mut completion: Completion, has_snippets: bool) -> CompletionItem {
    let text = &mut completion.edit.text;
    let cursor = completion.cursor.filter(|&cursor| has_snippets && cursor < text.len());
    if let Some(cursor) = cursor {
        *text = format!("{}${{0}}{}", snippet_text(&text[..cursor]), snippet_text(&text[cursor..]));
    }
    CompletionItem {
        label: completion.label,
        kind: Some(match completion.kind {
            CompletionKind::Key => CompletionItemKind::PROPERTY,
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Value => CompletionItemKind::VALUE,
            CompletionKind::Form => CompletionItemKind::KEYWORD,
        }),
        detail: Some(completion.detail),
        documentation: completion
            .documentation
            .map(|text| Documentation::MarkupContent(convert::markdown(text))),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(completion.filter),
        insert_text_format: Some(if cursor.is_some() {
            InsertTextFormat::SNIPPET
        } else {
            InsertTextFormat::PLAIN_TEXT
        }),
        insert_text_mode: Some(InsertTextMode::AS_IS),
        text_edit: Some(open.edit(completion.edit).into()),
        ..Default::default()
    }
}

/// Outside a placeholder, only these two have a meaning.
fn snippet_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}
