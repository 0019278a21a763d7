//! The literals of a file that end up in a write-only attribute, however far away that is.

use super::flow::{Sink, SinkKind, SourceKind, Tracer};
use super::reader::module_of;
use crate::analysis::Document;
use crate::syntax::hcl::Flow;
use crate::text::Span;

pub fn find(document: &Document) -> Vec<Span> {
    let Some(module) = module_of(document) else { return Vec::new() };
    let mut tracer = Tracer::new(module);
    let mut routes = Vec::new();
    for declared in module.blocks_near("_wo").chain(module.blocks_near("module")) {
        for sink in Sink::all_in(declared).iter().filter(|sink| matches!(sink.kind, SinkKind::WriteOnly(_))) {
            routes.extend(tracer.routes(sink));
        }
        if declared.block.is("module") {
            routes.extend(tracer.routes_behind(declared).into_iter().flat_map(|(_, routes)| routes));
        }
    }
    let literals =
        routes.iter().filter(|route| route.origin == SourceKind::Literal && route.carries != Flow::None);
    // One that is written in another file is shown at a reference.
    literals
        .filter_map(|route| Some(route.shown_at?.1))
        .filter(|span| document.source[*span].starts_with(['"', '<']))
        .collect()
}
