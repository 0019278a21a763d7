//! `timeouts` blocks, and the defaults that they replace.

use super::resources::declared;
use crate::analysis::UsualTimeout;
use crate::catalog::timeouts::SlowResource;
use crate::catalog::write_only::provider_of;
use crate::model::{Item, Node, Operation, ResourceType, duration};
use crate::text::markdown;
use crate::tools::terraform::facts::provider_releases;

/// Returns the `timeouts` blocks of a resource. A module call has none, since its `timeouts` is an argument like any
/// other.
pub fn blocks(item: &Item) -> Vec<&Node> {
    let Some((_, inputs)) = declared(item).filter(|(name, _)| *name != ResourceType::MODULE_CALL) else {
        return Vec::new();
    };
    let blocks = inputs.all_at(&["timeouts"]).into_iter().flat_map(|node| node.items().iter().chain([node]));
    blocks.flat_map(Node::alternatives).collect()
}

fn measured(item: &Item) -> Option<&'static SlowResource> {
    let (ResourceType::Terraform { name, requirements }, _) = item.as_inputs()? else { return None };
    let releases = provider_releases(&requirements.providers, provider_of(name), name)?;
    SlowResource::named(name).filter(|resource| resource.may_be_as_measured(releases))
}

/// Returns each operation's default timeout, in the order of `Operation`.
fn defaults(resource: &SlowResource) -> impl Iterator<Item = (&'static str, i64)> {
    Operation::ALL
        .into_iter()
        .filter_map(|operation| Some((operation.name(), resource.default.of(operation)?)))
}

pub fn usual(item: &Item, operation: Operation) -> Option<UsualTimeout> {
    Some(UsualTimeout { length: measured(item)?.default.of(operation)?, most: None })
}

pub fn table(item: &Item) -> Option<String> {
    let resource = measured(item)?;
    let rows: Vec<_> =
        defaults(resource).map(|(name, length)| [name.to_owned(), duration::in_words(length)]).collect();
    let table = markdown::table(["On", "Default timeout"], &rows);
    (!rows.is_empty()).then(|| format!("{table}\nAs measured on {}.", resource.as_measured()))
}

/// Returns the default timeouts as an inlay hint, if the resource has a `timeouts` block.
pub fn hint(item: &Item) -> Option<String> {
    blocks(item).first()?;
    let each: Vec<_> = defaults(measured(item)?)
        .map(|(name, length)| format!("{} {name}", duration::spell(length)))
        .collect();
    (!each.is_empty()).then(|| format!("{} by default", each.join(", ")))
}
