use lsp_types::{InlayHint, InlayHintParams};

use crate::lsp::server::Server;

pub fn inlay_hint(server: &mut Server, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let uri = &params.text_document.uri;
    let open = server.file(uri)?;
    let hints = if server.settings.shows_inlay_hints(uri) {
        open.file.inlay_hints(open.span(params.range), server.typing.cursor_in(uri))
    } else {
        Vec::new()
    };
    let each = hints.into_iter().map(|hint| InlayHint {
        position: open.position(hint.offset),
        // VS Code cuts a long hint.
        tooltip: Some(hint.label.clone().into()),
        label: hint.label.into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    });
    Some(each.collect())
}
