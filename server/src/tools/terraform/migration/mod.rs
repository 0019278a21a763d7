//! "Keep this secret out of the state": one change that makes a secret ephemeral and all its consumers write-only.

mod consumers;
mod edits;
mod source;
#[cfg(test)]
mod tests;
mod version;

use self::edits::ModuleEdits;
use super::facts::SECRET_STORES;
use super::flow::Route;
use super::whole_module::WholeModule;
use crate::analysis::{Context, Fix};

/// Fails with what stands in the way, as a clause.
pub fn plan(secrets: &[Route], module: &WholeModule, context: &Context) -> Result<Fix, String> {
    if module.has_overrides() {
        return Err("an override file may change its blocks".to_owned());
    }
    let mut edits = ModuleEdits::default();
    let mut sources: Vec<source::Source> = Vec::new();
    for route in secrets {
        if !sources.iter().any(|source| source.address == route.address) {
            sources.push(source::Source::of(route, module)?);
        }
    }
    let consumers = consumers::of(&sources, module, context)?;
    let generated = sources.iter().find(|source| source.is_generated);
    let keeps_a_copy = consumers.iter().any(|consumer| {
        let block = consumer.sink.declared.block;
        SECRET_STORES.iter().any(|(store, _)| *store == block.label(0)) || consumer.reaches_a_store
    });
    if let Some(source) = generated.filter(|source| !keeps_a_copy && !source.is_ephemeral) {
        return Err(format!(
            "the state has the only copy of `{}`, so write it to a secret store too",
            source.address
        ));
    }
    for source in sources.iter().filter(|source| !source.is_ephemeral) {
        source.make_ephemeral(module, &mut edits)?;
    }
    for consumer in &consumers {
        if let Some(attribute) = consumer.switches_to {
            edits.replace(consumer.sink.declared.file, consumer.sink.field.key.span, &attribute.names.name);
        }
    }
    let sends_again = version::share(&sources[0], generated.is_some(), &consumers, module, &mut edits)?;
    let effect =
        if generated.is_some() && sends_again { " (the next apply changes the password)" } else { "" };
    let title = format!("Keep this secret out of the state{effect}");
    Ok(Fix { migration: edits.finish(module)?, ..Fix::new(title, []) })
}
