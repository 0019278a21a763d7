//! The literals of a file that end up in a write-only attribute, however far away that is.

use super::flow::{Sink, SinkKind, SourceKind, Tracer};
use super::reader::module_of;
use super::whole_module::FileBlock;
use crate::analysis::Document;
use crate::syntax::hcl::Flow;
use crate::text::Span;

pub fn find(document: &Document) -> Vec<Span> {
    let Some(module) = module_of(document) else { return Vec::new() };
    let mut tracer = Tracer::new(module);
    let mut routes = Vec::new();
    let readers = module.blocks_that_may_use(module.own_blocks().flat_map(addresses_given_by).collect());
    for declared in module.own_blocks().chain(readers.into_iter().filter(|found| !module.is_own(found.file)))
    {
        for sink in Sink::all_in(declared).iter().filter(|sink| matches!(sink.kind, SinkKind::WriteOnly(_))) {
            routes.extend(tracer.routes(sink));
        }
        if declared.block.is("module") {
            routes.extend(
                tracer
                    .attributes_in_called_modules(declared)
                    .into_iter()
                    .flat_map(|attribute| attribute.routes),
            );
        }
    }
    let literals =
        routes.iter().filter(|route| route.origin == SourceKind::Literal && route.carries != Flow::None);
    // A local that holds the source of a secret is a part of that secret, with its other literals.
    let sources: Vec<_> = routes.iter().filter_map(|route| Some(route.shown_at?.1)).collect();
    let locals =
        module.own_blocks().filter(|own| own.block.is("locals")).flat_map(|own| own.block.body.fields());
    let holders =
        locals.map(|local| local.value.span).filter(|span| sources.iter().any(|source| span.covers(*source)));
    // A literal of another file is shown at a reference, which is no secret.
    literals
        .filter_map(|route| Some(route.shown_at?.1))
        .filter(|span| document.source[*span].starts_with(['"', '<']))
        .chain(holders)
        .collect()
}

/// Returns the addresses through which other blocks can read a literal of this block.
fn addresses_given_by(FileBlock { block, .. }: FileBlock) -> Vec<String> {
    match block.keyword.text.as_str() {
        "locals" => block.body.fields().iter().map(|local| format!("local.{}", local.key.text)).collect(),
        "module" => vec![block.address()],
        _ => Vec::new(),
    }
}
