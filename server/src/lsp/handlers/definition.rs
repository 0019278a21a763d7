use lsp_types::{Definition, DefinitionParams, DefinitionResponse, Location};

use crate::lsp::server::Server;

pub fn definition(server: &mut Server, params: DefinitionParams) -> Option<DefinitionResponse> {
    let at = params.text_document_position_params;
    let open = server.file(&at.text_document.uri)?;
    let found = open.file.definitions(open.offset(at.position)).into_iter().filter_map(|place| {
        let (uri, ranges) = open.locate(&place.file, &[place.span])?;
        Some(Location::new(uri, ranges[0]))
    });
    let locations: Vec<_> = found.collect();
    (!locations.is_empty()).then(|| Definition::from(locations).into())
}
