//! This file works out what a change of a write-only attribute's version does to a generated secret.

use super::expressions::through_locals;
use super::flow::{Sink, SinkKind, Tracer};
use super::whole_module::{FileBlock, WholeModule};
use crate::syntax::hcl::Term;

/// Returns whether sending the attributes that `is_sent` picks among `blocks` gives a generated secret to only some of the
/// attributes that hold it.
pub fn sends_to_only_some<'a>(
    module: &'a WholeModule,
    blocks: Vec<FileBlock<'a>>,
    is_sent: impl Fn(&Sink<'a>) -> bool,
) -> bool {
    let mut tracer = Tracer::new(module);
    let mut generated_for = |sink: &Sink<'a>| {
        tracer
            .routes(sink)
            .into_iter()
            .filter(|route| route.is_generated_each_run())
            .map(|route| route.address)
            .collect::<Vec<_>>()
    };
    let sent = blocks.into_iter().flat_map(Sink::all_in).filter(|sink| is_write_only(sink) && is_sent(sink));
    let secrets: Vec<_> = sent.flat_map(|sink| generated_for(&sink)).collect();
    let users = module.blocks_that_may_use(secrets.iter().map(|secret| reached_through(secret)).collect());
    let mut left_behind = users
        .into_iter()
        .flat_map(Sink::all_in)
        .filter(|sink| (is_write_only(sink) || sink.declared.block.is("module")) && !is_sent(sink));
    left_behind.any(|sink| generated_for(&sink).iter().any(|secret| secrets.contains(secret)))
}

/// Returns the address by which the module names a secret. What a called module makes is reached through the call.
pub fn reached_through(secret: &str) -> String {
    match secret.strip_prefix("module.") {
        Some(inside) => format!("module.{}", inside.split('.').next().unwrap_or_default()),
        None => secret.to_owned(),
    }
}

fn is_write_only(sink: &Sink) -> bool {
    matches!(sink.kind, SinkKind::WriteOnly(_))
}

/// Returns the literal that a sink's version stands for.
pub fn written_version<'a>(module: &'a WholeModule, sink: &Sink<'a>) -> Option<(FileBlock<'a>, &'a Term)> {
    Some(through_locals(module, sink.declared, &sink.version()?.value))
}
