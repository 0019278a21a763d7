use lsp_types::{Hover, HoverParams};

use crate::lsp::convert;
use crate::lsp::server::Server;

pub fn hover(server: &mut Server, params: HoverParams) -> Option<Hover> {
    let at = params.text_document_position_params;
    let open = server.file(&at.text_document.uri)?;
    let hover = open.file.hover(open.offset(at.position))?;
    let contents = convert::markup(hover.markdown, server.capabilities.has_markdown_hovers);
    Some(Hover { contents: contents.into(), range: Some(open.range(hover.span)) })
}
