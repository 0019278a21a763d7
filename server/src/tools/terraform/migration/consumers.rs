//! Every place that a secret goes to. Each must take an ephemeral value, as it is or in its write-only form.

use std::collections::BTreeSet;

use super::source::{Source, references};
use crate::analysis::Context;
use crate::catalog::write_only::Attribute;
use crate::syntax::hcl::Flow;
use crate::tools::terraform::facts::SECRET_STORES;
use crate::tools::terraform::flow::{Route, Sink, SinkKind, SourceKind, Tracer};
use crate::tools::terraform::resources::declared_by;
use crate::tools::terraform::switch::obstacle;
use crate::tools::terraform::uses::Uses;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};
use crate::tools::terraform::write_only::slots;

pub struct Consumer<'a> {
    pub sink: Sink<'a>,
    /// `None` where it is write-only already.
    pub switches_to: Option<&'static Attribute>,
    /// It is a module that writes the secret to a store.
    pub reaches_a_store: bool,
}

pub fn of<'a>(
    sources: &[Source<'a>],
    module: &'a WholeModule,
    context: &Context,
) -> Result<Vec<Consumer<'a>>, String> {
    let mut tracer = Tracer::new(module);
    let source_of = |route: &Route| sources.iter().find(|source| source.address == route.address);
    let mut names: BTreeSet<_> = sources.iter().map(|source| source.address.clone()).collect();
    let mut consumers = Vec::new();
    for sink in module.blocks_near("").flat_map(Sink::all_in) {
        let mut routes = tracer.routes(&sink);
        routes.retain(|route| source_of(route).is_some());
        let Some(source) = routes.first().and_then(source_of) else { continue };
        for route in &routes {
            has_attribute(source_of(route).unwrap_or(source), route)?;
        }
        if sink.declared.block.is("locals") {
            names.insert(format!("local.{}", sink.key()));
        } else if !takes_it_as_it_is(&sink, source, module) {
            let is_derived = routes.iter().all(|route| route.carries == Flow::None);
            consumers.push(consumer(sink, source, is_derived, &mut tracer, module, context)?);
        }
    }
    if tracer.was_cut_short {
        return Err("its uses are too many to follow".to_owned());
    }
    names.iter().try_for_each(|name| has_no_unseen_use(name, module))?;
    Ok(consumers)
}

fn has_attribute(source: &Source, route: &Route) -> Result<(), String> {
    let (Some(form), SourceKind::Stored { attributes, .. }) = (source.form, &route.origin) else {
        return Ok(());
    };
    match attributes.first().filter(|attribute| !form.attributes.contains(attribute)) {
        Some(attribute) => Err(format!("the ephemeral form of `{}` has no `{attribute}`", source.address)),
        None => Ok(()),
    }
}

/// A value that is another on each run suits only what has a version.
fn takes_it_as_it_is(sink: &Sink, source: &Source, module: &WholeModule) -> bool {
    let block = sink.declared.block;
    if source.is_generated || matches!(sink.kind, SinkKind::Repetition) {
        return false;
    }
    match block.keyword.text.as_str() {
        "provider" | "ephemeral" => true,
        "variable" => block.address() == source.address,
        "output" => block.says("ephemeral"),
        "module" => is_ephemeral_argument(sink, module),
        _ => block.is("resource") && matches!(sink.outermost_key(), "provisioner" | "connection"),
    }
}

fn is_ephemeral_argument(sink: &Sink, module: &WholeModule) -> bool {
    let variable = module.child(sink.declared.block).and_then(|child| child.block("variable", &[sink.key()]));
    variable.is_some_and(|variable| variable.block.says("ephemeral"))
}

fn consumer<'a>(
    sink: Sink<'a>,
    source: &Source,
    is_derived: bool,
    tracer: &mut Tracer<'a>,
    module: &'a WholeModule,
    context: &Context,
) -> Result<Consumer<'a>, String> {
    let (FileBlock { file, block }, address) = (sink.declared, sink.address());
    let consumer =
        |switches_to, reaches_a_store| Ok(Consumer { sink: sink.clone(), switches_to, reaches_a_store });
    match sink.kind {
        SinkKind::WriteOnly(_) if block.is("resource") => consumer(None, false),
        SinkKind::WriteOnly(_) if is_ephemeral_argument(&sink, module) => {
            let is_store = |address: &str| {
                SECRET_STORES.iter().any(|(store, _)| address.contains(&format!(".{store}.")))
            };
            let reaches_a_store = tracer.routes_behind(sink.declared).iter().any(|(address, routes)| {
                is_store(address) && routes.iter().any(|route| route.address == source.address)
            });
            consumer(None, reaches_a_store)
        }
        SinkKind::Twin(attribute) if !is_derived => {
            let item =
                declared_by(module, file, block).ok_or_else(|| format!("`{address}` cannot be read"))?;
            let slots = slots(&item, context);
            let slot = slots
                .iter()
                .find(|slot| slot.twin().is_some_and(|twin| twin.key.span == sink.field.key.span));
            let uses = Uses { source: &file.text, blocks: file.blocks(), siblings: &module.around(file) };
            match slot.map_or(Some("has no write-only form".to_owned()), |slot| obstacle(slot, &slots, uses))
            {
                Some(reason) => Err(format!("`{address}` {reason}")),
                None => consumer(Some(attribute), false),
            }
        }
        _ if block.is("output") => Err(format!("the output `{}` gives it out", block.label(0))),
        _ if block.is("module") => Err(format!("`{address}` is not known to be ephemeral and write-only")),
        _ if block.is("resource") || block.is("data") => {
            Err(format!("`{address}` uses it, and has no write-only form"))
        }
        _ => Err(format!("a `{}` block uses it", block.keyword.text)),
    }
}

/// A test, a computed key or text that does not parse may name it where no expression is seen.
fn has_no_unseen_use(address: &str, module: &WholeModule) -> Result<(), String> {
    let own = &module.files[0];
    let uses = Uses { source: &own.text, blocks: &[], siblings: &module.around(own) };
    let is_comment =
        |before: &str| before.trim_start().starts_with(['#']) || before.trim_start().starts_with("//");
    let mentions = uses.mentions(address).filter(|(before, _)| !is_comment(before)).count();
    if mentions > references(module, address).len() {
        return Err(format!("`{address}` has a use that cannot be followed"));
    }
    Ok(())
}
