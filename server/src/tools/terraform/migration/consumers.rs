//! Finding every place that a secret goes to. Each place must keep the secret out of the state, as it is or in its
//! write-only form.

use std::collections::BTreeSet;

use super::source::SecretSource;
use super::switch::{self, Consumer};
use crate::analysis::Context;
use crate::catalog::write_only::Attribute;
use crate::syntax::hcl::Flow;
use crate::tools::terraform::expressions::references;
use crate::tools::terraform::flow::{Route, Sink, SinkKind, SourceKind, Tracer};
use crate::tools::terraform::stores::reads_back;
use crate::tools::terraform::uses::ModuleUses;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub fn of<'a>(
    sources: &[SecretSource<'a>],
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
        } else if !accepts_ephemeral_value(&sink, source, module) {
            let is_derived = own.iter().all(|(_, route)| route.carries == Flow::None);
            let switches_to = write_only_form(&sink, is_derived, module, context)?;
            is_not_read_back(sink.declared, module)?;
            consumers.push(Consumer { sink, switches_to, routes });
        }
    }
    if tracer.was_cut_short {
        return Err("the secret has too many uses to follow".to_owned());
    }
    names.iter().try_for_each(|name| has_no_unseen_use(name, module))?;
    Ok(consumers)
}

fn is_not_read_back(writer: FileBlock, module: &WholeModule) -> Result<(), String> {
    match module.blocks_with("data", writer.block.label(0)).find(|reader| reads_back(*reader, writer)) {
        Some(reader) => Err(format!("`{}` reads the secret back into the state", reader.block.address())),
        None => Ok(()),
    }
}

fn has_attribute(source: &SecretSource, route: &Route) -> Result<(), String> {
    let (Some(form), SourceKind::Stored { attributes, .. }) = (source.form, &route.origin) else {
        return Ok(());
    };
    match attributes.first().filter(|attribute| !form.attributes.contains(attribute)) {
        Some(attribute) => Err(format!("the ephemeral form of `{}` has no `{attribute}`", source.address)),
        None => Ok(()),
    }
}

/// Returns whether an argument accepts an ephemeral value unchanged. A generated value differs on each run, so only an
/// attribute with a version suits it.
fn accepts_ephemeral_value(sink: &Sink, source: &SecretSource, module: &WholeModule) -> bool {
    let block = sink.declared.block;
    if source.is_generated || matches!(sink.kind, SinkKind::Repetition) {
        return false;
    }
    match block.keyword.text.as_str() {
        "provider" | "ephemeral" => true,
        "variable" => block.address() == source.address,
        "output" => block.sets_flag("ephemeral"),
        "module" => is_ephemeral_argument(sink, module),
        _ => block.is("resource") && matches!(sink.outermost_key(), "provisioner" | "connection"),
    }
}

fn is_ephemeral_argument(sink: &Sink, module: &WholeModule) -> bool {
    let variable = module.child(sink.declared.block).and_then(|child| child.block("variable", &[sink.key()]));
    variable.is_some_and(|variable| variable.block.sets_flag("ephemeral"))
}

/// Returns the attribute that an argument must be switched to, or `None` if the argument is write-only already.
fn write_only_form(
    sink: &Sink,
    is_derived: bool,
    module: &WholeModule,
    context: &Context,
) -> Result<Option<&'static Attribute>, String> {
    let (block, address) = (sink.declared.block, sink.address());
    let place = match sink.kind {
        SinkKind::WriteOnly(_) if block.is("resource") => return Ok(None),
        SinkKind::Twin(_) if is_derived => {
            format!("a computation in `{address}`, which would no longer be updated when the secret changes")
        }
        SinkKind::Repetition => format!("`{address}`, which cannot take an ephemeral value"),
        _ if block.is("resource") || block.is("data") => {
            return switch::write_only_form(sink, module, context).map(Some);
        }
        _ if block.is("output") => format!("the output `{}`", block.label(0)),
        _ if block.is("module") => format!("`{address}`, an argument of another module"),
        _ if block.is("import") || block.is("ephemeral") || block.is("action") => {
            format!("an `{}` block", block.keyword.text)
        }
        _ => format!("a `{}` block", block.keyword.text),
    };
    Err(format!("the secret is used in {place}"))
}

/// Fails if `address` is named outside any expression that was read, as in a test, a computed key or text that does not
/// parse.
fn has_no_unseen_use(address: &str, module: &WholeModule) -> Result<(), String> {
    let mentions = ModuleUses::in_own_file(module).map_or(0, |uses| uses.mentions_in_code(address));
    if mentions > references(module, address).len() {
        return Err(format!("`{address}` has a use that cannot be followed"));
    }
    Ok(())
}
