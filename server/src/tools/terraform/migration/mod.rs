//! "Keep this secret out of the state": one change that makes a secret ephemeral and all its consumers write-only.

mod consumers;
mod edits;
mod generated;
mod source;
#[cfg(test)]
mod tests;
mod version;

use self::consumers::Consumer;
use self::edits::ModuleEdits;
use self::source::Source;
use super::facts::is_generated;
use super::flow::{Route, SourceKind};
use super::whole_module::WholeModule;
use crate::analysis::{Context, Fix};

/// Fails with what stands in the way, as a clause.
pub fn plan(secrets: &[Route], module: &WholeModule, context: &Context) -> Result<Fix, String> {
    if module.has_overrides() {
        return Err("an override file may change its blocks".to_owned());
    }
    let mut edits = ModuleEdits::default();
    let (sources, consumers) = sources_and_consumers(secrets, module, context)?;
    let generated = sources.iter().find(|source| source.is_generated);
    for source in sources.iter().filter(|source| !source.is_ephemeral) {
        if source.is_generated {
            generated::is_kept(source, &consumers)?;
        }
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

/// Generated secrets that share a consumer share its version, so they are migrated together.
fn sources_and_consumers<'a>(
    secrets: &[Route<'a>],
    module: &'a WholeModule,
    context: &Context,
) -> Result<(Vec<Source<'a>>, Vec<Consumer<'a>>), String> {
    let (mut sources, mut consumers) = (Vec::<Source>::new(), Vec::new());
    let mut secrets = secrets.to_vec();
    loop {
        let known = sources.len();
        for route in &secrets {
            if !sources.iter().any(|source| source.address == route.address) {
                sources.push(Source::of(route, module)?);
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
