//! Finds the resources that a resource comes after.

use crate::model::{Entry, Item, Node, ValueId};
use crate::project::Cause;

pub struct Reliance<'a> {
    pub on: ValueId,
    pub cause: Cause,
    pub entry: &'a Entry,
}

/// Lists the dependencies that are certain. Some may be on values that are no resources.
pub fn of(item: &Item) -> Vec<Reliance<'_>> {
    let mut found = Vec::new();
    for (option, cause) in [("dependsOn", Cause::DependsOn), ("parent", Cause::Parent)] {
        let Some(entry) = item.options().and_then(|options| options.lookup(&[option]).entry()) else {
            continue;
        };
        // A list with one of a chart's own objects waits for what its author needs, which is not known here.
        let is_from_chart = |node: &Node| {
            node.as_computed()
                .is_some_and(|one| one.spelling().replace('_', "").to_lowercase().contains(".getresource"))
        };
        if given(entry).any(is_from_chart) {
            continue;
        }
        let resources = given(entry).filter_map(|node| node.as_computed()?.formula.whole());
        found.extend(resources.map(|on| Reliance { on, cause, entry }));
    }
    add_outputs(item.values(), &mut found);
    found
}

/// Returns the value of an entry, and the items of that value.
pub fn given(entry: &Entry) -> impl Iterator<Item = &Node> {
    entry.value.items().iter().chain([&entry.value])
}

fn add_outputs<'a>(map: &'a Node, found: &mut Vec<Reliance<'a>>) {
    for entry in map.entries().iter().filter(|entry| entry.is_certain()) {
        for value in given(entry) {
            let reads = value.as_computed().into_iter().flat_map(|computed| computed.formula.reads());
            // The logical name of a resource is known at once.
            let outputs =
                reads.filter(|read| read.members.first().is_some_and(|name| !name.ends_with("resourcename")));
            found.extend(outputs.map(|read| Reliance { on: read.of, cause: Cause::Output, entry }));
            add_outputs(value, found);
        }
    }
}
