//! "Keep this secret out of the state": one change that makes all the consumers of a secret write-only.
//!
//! Each step fails with what stands in the way, as a clause that follows "because".

mod bounds;
mod callers;
mod consumers;
mod edits;
mod generated;
mod inputs;
mod plan;
mod readers;
mod source;
mod switch;
#[cfg(test)]
mod tests;
mod version;

use self::plan::MigrationPlan;
use self::source::SecretSource;
use self::switch::Consumer;
use super::facts::is_generated;
use super::flow::{Route, Sink, SourceKind};
use super::whole_module::{FileBlock, WholeModule};
use crate::analysis::{Context, Fix};

const KEEP: &str = "Keep this secret out of the state";
const NEEDS_A_VERSION: &str = "changing it will need a new version";

/// Migrates `secrets` together with every attribute that takes them.
pub fn plan<'a>(secrets: &[Route<'a>], module: &'a WholeModule, context: &Context) -> Result<Fix, String> {
    let mut plan = MigrationPlan::new(module, context)?;
    let (sources, consumers) = sources_and_consumers(secrets, module, context)?;
    let addresses: Vec<_> = sources.iter().map(|source| &*source.address).collect();
    let switching: Vec<_> = consumers.iter().filter(|consumer| consumer.switches_to.is_some()).collect();
    for consumer in &switching {
        inputs::has_no_other_input(&consumer.sink, &addresses, module)?;
        switch::rename(consumer, &mut plan);
    }
    let is_generated = sources.iter().any(|source| source.is_generated);
    for consumer in consumers.iter().filter(|consumer| is_generated || consumer.switches_to.is_some()) {
        readers::none_reads_back(consumer.sink.declared, &sources, module, &plan.project)?;
    }
    let writers: Vec<_> = consumers.iter().map(|consumer| consumer.sink.declared).collect();
    for source in &sources {
        source.make_ephemeral(&mut plan)?;
        if !switching.is_empty() && source.declared.block.is("data") {
            readers::reads_no_own_secret(source, &writers, module)?;
        }
        if !switching.is_empty() && source.is_variable() {
            inputs::is_plainly_a_secret(source.declared, &writers)?;
        }
    }
    let title = if is_generated {
        let changes = generated::route_through_a_store(&sources, &consumers, &mut plan)?;
        let now = if changes { "the next apply changes the password, and " } else { "" };
        format!("{KEEP} ({now}{NEEDS_A_VERSION})")
    } else if !switching.is_empty() {
        for variable in sources.iter().filter(|source| source.is_variable()) {
            callers::pass_only_the_secret(variable.declared, module, &plan.project)?;
        }
        version::share(&sources[0], &switching, &mut plan)?;
        format!("{KEEP} ({NEEDS_A_VERSION})")
    } else if sources.iter().all(SecretSource::is_variable) {
        for variable in &sources {
            variable.mark_as_ephemeral(&mut plan)?;
        }
        "Keep this secret out of saved plans (applying one will need the variable again)".to_owned()
    } else {
        KEEP.to_owned()
    };
    plan.footprint.changes.extend(sources.iter().map(|source| source.address.clone()));
    plan.footprint.changes.extend(writers.iter().map(|writer| writer.block.address()));
    plan.finish(&addresses.join(" "), title)
}

/// Switches one attribute, whose value is made of literals and of `secrets`, which are not stored.
pub fn switch_alone<'a>(
    sink: &Sink<'a>,
    secrets: &[Route],
    module: &'a WholeModule,
    context: &Context,
) -> Result<Fix, String> {
    let mut plan = MigrationPlan::new(module, context)?;
    let attribute = switch::write_only_form(sink, module, context)?;
    let addresses: Vec<_> = secrets.iter().map(|route| &*route.address).collect();
    inputs::has_no_other_input(sink, &addresses, module)?;
    readers::none_reads_back(sink.declared, &[], module, &plan.project)?;
    let consumer = Consumer { sink: sink.clone(), switches_to: Some(attribute), routes: Vec::new() };
    switch::rename(&consumer, &mut plan);
    version::set(&consumer, &version::literal(&consumer, 1), &mut plan)?;
    plan.footprint.changes.insert(sink.declared.block.address());
    plan.finish(
        &format!("{:?}", sink.key_place()),
        format!("Switch to `{}` ({NEEDS_A_VERSION})", attribute.names.name),
    )
}

/// Sets an argument of a block to a reference, and adds the argument if the block lacks it.
pub fn set_argument<'a>(
    declared: FileBlock<'a>,
    key: &str,
    reference: &str,
    module: &'a WholeModule,
    context: &Context,
) -> Result<Fix, String> {
    let mut plan = MigrationPlan::new(module, context)?;
    let body = &declared.block.body;
    match body.field(key) {
        Some(value) => plan.edits.replace(declared.file, value.span, reference),
        None => plan.edits.add_to(declared, body, &format!("{key} = {reference}"))?,
    }
    plan.footprint.changes.insert(declared.block.address());
    plan.finish(&format!("{} {key}", declared.block.address()), format!("Set `{key}` to `{reference}`"))
}

/// Generated secrets that share a consumer share its version, so they are migrated together.
fn sources_and_consumers<'a>(
    secrets: &[Route<'a>],
    module: &'a WholeModule,
    context: &Context,
) -> Result<(Vec<SecretSource<'a>>, Vec<Consumer<'a>>), String> {
    let (mut sources, mut consumers) = (Vec::<SecretSource>::new(), Vec::new());
    let mut secrets = secrets.to_vec();
    loop {
        let known = sources.len();
        for route in &secrets {
            if !sources.iter().any(|source| source.address == route.address) {
                sources.push(SecretSource::of(route, module, context)?);
            }
        }
        if sources.len() == known {
            return Ok((sources, consumers));
        }
        consumers = consumers::of(&sources, module, context)?;
        let is_made_here = |route: &&Route| {
            matches!(&route.origin, SourceKind::Stored { type_name, .. } if is_generated(type_name))
                && route.is_own
                && route.is_in_state()
        };
        secrets = consumers.iter().flat_map(|one| &one.routes).filter(is_made_here).cloned().collect();
    }
}
