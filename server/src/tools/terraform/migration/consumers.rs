//! Every place that a secret goes to. Each must take an ephemeral value, as it is or in its write-only form.

use std::collections::BTreeSet;

use super::source::{Source, references};
use crate::analysis::Context;
use crate::catalog::write_only::Attribute;
use crate::syntax::hcl::Flow;
use crate::text::line_start;
use crate::tools::terraform::flow::{Route, Sink, SinkKind, SourceKind, Tracer};
use crate::tools::terraform::resources::declared_by;
use crate::tools::terraform::stores::{is_store, reads_back};
use crate::tools::terraform::switch::obstacle;
use crate::tools::terraform::uses::Uses;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};
use crate::tools::terraform::write_only::slots;

pub struct Consumer<'a> {
    pub sink: Sink<'a>,
    /// `None` where it is write-only already.
    pub switches_to: Option<&'static Attribute>,
    /// It is a secret store, or a module that writes the secret to one.
    pub is_store: bool,
    /// From every source of its value.
    pub routes: Vec<Route<'a>>,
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
    for sink in module.blocks_that_may_use(names.clone()).into_iter().flat_map(Sink::all_in) {
        let routes = tracer.routes(&sink);
        let own: Vec<_> = routes.iter().filter_map(|route| Some((source_of(route)?, route))).collect();
        let Some(&(source, _)) = own.first() else { continue };
        own.iter().try_for_each(|(source, route)| has_attribute(source, route))?;
        if sink.declared.block.is("locals") {
            names.insert(format!("local.{}", sink.key()));
        } else if !takes_it_as_it_is(&sink, source, module) {
            let is_derived = own.iter().all(|(_, route)| route.carries == Flow::None);
            let switches_to = write_only_form(&sink, is_derived, module, context)?;
            is_not_read_back(sink.declared, module)?;
            let is_store = is_store(sink.declared.block.label(0)) || stores_it(&sink, source, &mut tracer);
            consumers.push(Consumer { sink, switches_to, is_store, routes });
        }
    }
    if tracer.was_cut_short {
        return Err("its uses are too many to follow".to_owned());
    }
    names.iter().try_for_each(|name| has_no_unseen_use(name, module))?;
    Ok(consumers)
}

fn is_not_read_back(writer: FileBlock, module: &WholeModule) -> Result<(), String> {
    match module.blocks_with("data", writer.block.label(0)).find(|reader| reads_back(*reader, writer)) {
        Some(reader) => Err(format!("`{}` reads it back into the state", reader.block.address())),
        None => Ok(()),
    }
}

/// Whether it is the argument of a module that writes it to a store.
fn stores_it<'a>(sink: &Sink<'a>, source: &Source, tracer: &mut Tracer<'a>) -> bool {
    sink.declared.block.is("module")
        && tracer.routes_behind(sink.declared).iter().any(|(address, routes)| {
            address.split('.').any(is_store) && routes.iter().any(|route| route.address == source.address)
        })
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

/// `None` where it is write-only already.
fn write_only_form(
    sink: &Sink,
    is_derived: bool,
    module: &WholeModule,
    context: &Context,
) -> Result<Option<&'static Attribute>, String> {
    let (FileBlock { file, block }, address) = (sink.declared, sink.address());
    match sink.kind {
        SinkKind::WriteOnly(_) if block.is("resource") || is_ephemeral_argument(sink, module) => Ok(None),
        SinkKind::Twin(attribute) if !is_derived => {
            let item =
                declared_by(module, sink.declared).ok_or_else(|| format!("`{address}` cannot be read"))?;
            let slots = slots(&item, context);
            let slot = slots
                .iter()
                .find(|slot| slot.twin().is_some_and(|twin| twin.key.span == sink.field.key.span));
            let uses = Uses { module, file };
            match slot.map_or(Some("has no write-only form".to_owned()), |slot| obstacle(slot, &slots, uses))
            {
                Some(reason) => Err(format!("`{address}` {reason}")),
                None => Ok(Some(attribute)),
            }
        }
        _ if block.is("output") => Err(format!("the output `{}` gives it out", block.label(0))),
        _ if block.is("module") && is_ephemeral_argument(sink, module) => {
            Err(format!("`{address}` has no version that the others can share"))
        }
        _ if block.is("module") => Err(format!("`{address}` is not known to be ephemeral and write-only")),
        _ if block.is("resource") || block.is("data") => {
            Err(format!("`{address}` uses it, and has no write-only form"))
        }
        _ => Err(format!("a `{}` block uses it", block.keyword.text)),
    }
}

/// A test, a computed key or text that does not parse may name it where no expression is seen.
fn has_no_unseen_use(address: &str, module: &WholeModule) -> Result<(), String> {
    let Some(uses) = Uses::in_own_file(module) else { return Ok(()) };
    let is_comment = |before: &str| {
        let line = before[line_start(before, before.len())..].trim_start();
        line.starts_with('#') || line.starts_with("//")
    };
    let mentions = uses.mentions(address).filter(|(before, _)| !is_comment(before)).count();
    if mentions > references(module, address).len() {
        return Err(format!("`{address}` has a use that cannot be followed"));
    }
    Ok(())
}
