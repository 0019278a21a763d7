//! A generated secret exists for one run only. It must reach a store, and all its consumers, in that run.

use super::consumers::Consumer;
use super::source::Source;
use crate::syntax::hcl::{Flow, TermKind};
use crate::tools::terraform::flow::{Route, SourceKind};
use crate::tools::terraform::whole_module::FileBlock;

/// Fails with the way in which the secret could be lost.
pub fn is_kept(source: &Source, consumers: &[Consumer]) -> Result<(), String> {
    let is_own = |route: &&Route| route.address == source.address;
    let own: Vec<_> = consumers.iter().filter(|one| one.routes.iter().any(|route| is_own(&route))).collect();
    let stored: Vec<_> =
        own.iter().filter(|one| one.is_store).flat_map(|one| &one.routes).filter(is_own).collect();
    let mut used = own.iter().flat_map(|one| &one.routes).filter(is_own);
    if !used.all(|used| stored.iter().any(|stored| is_copy_of(stored, used))) {
        return Err(format!(
            "the state has the only copy of `{}`, so write it to a secret store too",
            source.address
        ));
    }
    let instances = |one: &Consumer| instances(one.sink.declared, source);
    let is_apart = |one: &&&Consumer| {
        instances(one) != instances(own[0]) || (may_grow(one.sink.declared) && !may_grow(source.declared))
    };
    match own.iter().find(is_apart) {
        Some(one) => Err(format!(
            "`{}` and the other consumers may not be created together, and would get different values",
            one.sink.declared.block.address()
        )),
        None => Ok(()),
    }
}

fn is_copy_of(stored: &Route, used: &Route) -> bool {
    // A hash, or a public key, does not give the secret back.
    let is_the_secret = match &stored.origin {
        SourceKind::Stored { attributes, .. } => {
            attributes.first().is_none_or(|name| !name.contains("hash") && !name.starts_with("public_"))
        }
        _ => true,
    };
    is_the_secret
        && stored.carries != Flow::None
        && (stored.instance.is_none() || stored.instance == used.instance)
        && stored.conditions.iter().all(|condition| used.conditions.contains(condition))
}

/// The text that decides which instances a block has.
fn instances(found: FileBlock, source: &Source) -> Option<String> {
    let text = found.text_of(found.block.repetition()?);
    let follows_source = text == source.address || text == format!("length({})", source.address);
    Some(
        if follows_source { source.declared.text_of(source.declared.block.repetition()?) } else { text }
            .to_owned(),
    )
}

/// Whether it may gain an instance while it has one. `count = a ? 1 : 0` cannot.
fn may_grow(found: FileBlock) -> bool {
    found.block.repetition().is_some_and(|term| match &term.kind {
        TermKind::Choice { arms, .. } => !arms.iter().all(|arm| matches!(found.text_of(arm), "0" | "1")),
        _ => true,
    })
}
