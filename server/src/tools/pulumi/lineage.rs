//! Reads how Pulumi knows a resource from one deployment to the next.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::inheritance::TRANSFORMS;
use super::keys::{ALIASES, PROTECT};
use crate::model::{Item, Lookup, Node, ResourceType, ValueId};
use crate::project::{ItemKey, Lineage, ResourceLink};

pub const RESOURCE_PREFIX: &str = "resourcePrefix";

/// `source` is the text of the program that declares the resource.
pub fn of(item: &Item, source: &str) -> Lineage {
    let option = |name| item.options().map_or(Lookup::Unknown, |options| options.lookup(&[name]));
    let spelled = |field| {
        item.values().lookup(&["metadata", field]).node()?.spelling().filter(|text| !may_be_unset(text))
    };
    let mut digest = DefaultHasher::new();
    for node in item.options().into_iter().chain([item.values()]) {
        add_to_digest(node, &mut digest);
    }
    let parent = match link(option("parent")) {
        // In C#, a stack's own class is the parent that a resource has anyway.
        ResourceLink::OwnComponent if source.contains(": Stack") => ResourceLink::Hidden,
        parent => parent,
    };
    Lineage {
        key: ItemKey::of(item, source),
        kind: item
            .as_inputs()
            .map_or(item.kind_name().to_owned(), |(resource_type, _)| resource_type.full_name()),
        label: item.label().map(str::to_owned),
        parent,
        provider: link(option("provider")),
        spelled_address: ["namespace", "name"].map(spelled),
        may_guard_children: !option(ALIASES).is_unset() || !option(PROTECT).is_unset(),
        applied_files: child_naming(item).and_then(|_| applied_files(item)),
        child_naming: child_naming(item),
        digest: ValueId::of(digest.finish()),
    }
}

/// Tells whether an expression is a setting that is read without a default, as `config.get("name")` is.
fn may_be_unset(spelling: &str) -> bool {
    let is_only_a_key = |rest: &str| rest.strip_suffix('"').is_some_and(|key| !key.contains('"'));
    spelling.to_lowercase().rsplit_once(".get\"").is_some_and(|(_, rest)| is_only_a_key(rest))
}

fn link(option: Lookup) -> ResourceLink {
    let Some(node) = option.node().filter(|node| !node.is_null()) else {
        return if option.is_unset() { ResourceLink::Unset } else { ResourceLink::Hidden };
    };
    // Go's component is a struct, and the other languages' is `this`.
    if node.as_map().is_some() || node.as_computed().is_some_and(|computed| computed.is_never_null) {
        return ResourceLink::OwnComponent;
    }
    node.spelling()
        .map_or(ResourceLink::Hidden, |spelling| ResourceLink::Other(node.formula().whole(), spelling))
}

fn add_to_digest(node: &Node, digest: &mut DefaultHasher) {
    for entry in node.entries() {
        entry.key.text.hash(digest);
        add_to_digest(&entry.value, digest);
    }
    for item in node.items() {
        add_to_digest(item, digest);
    }
    if node.entries().is_empty() && node.items().is_empty() {
        node.spelling().hash(digest);
    }
}

/// Returns the text from which a `ConfigFile` or its like makes the logical names of its objects. The second version
/// puts its own logical name before theirs, unless it is given a prefix.
pub fn child_naming(item: &Item) -> Option<String> {
    let (ResourceType::Pulumi { package, name }, inputs) = item.as_inputs()? else { return None };
    let has_transform = TRANSFORMS.iter().any(|key| !inputs.lookup(&[key]).is_unset());
    if package != "kubernetes"
        || !(name.starts_with("yaml.") || name.starts_with("kustomize."))
        || has_transform
    {
        return None;
    }
    let prefix = inputs.lookup(&[RESOURCE_PREFIX]);
    let default = if name.contains(".v2.") { item.label() } else { Some("") };
    Some(format!("{name} {}", if prefix.is_unset() { default? } else { prefix.text()? }))
}

fn applied_files(item: &Item) -> Option<String> {
    let given =
        ["file", "files", "directory"].into_iter().find_map(|key| item.values().lookup(&[key]).node())?;
    let paths = if given.items().is_empty() { std::slice::from_ref(given) } else { given.items() };
    let namespace = item.values().lookup(&["namespace"]).node().and_then(Node::spelling);
    Some(format!("{:?} {namespace:?}", paths.iter().map(Node::text).collect::<Option<Vec<_>>>()?))
}
