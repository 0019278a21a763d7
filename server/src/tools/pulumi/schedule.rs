//! Says which of a program's resources come after which, and what Pulumi waits for on each.

use std::collections::HashMap;

use super::deployment::{applies_files, has_transform};
use super::helm_release::{HelmRelease, SKIP_AWAIT};
use super::{annotations, dependencies, summary};
use crate::analysis::{
    Context, DeployedItem, DeployedItems, NOTHING, ObjectSubject, OperationWait, ScheduleEntry, Scheduler,
    Turn,
};
use crate::model::{Item, Object, ProviderResource};
use crate::project::DeploymentKind;

pub struct PulumiScheduler;

impl Scheduler for PulumiScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::PulumiProject
    }

    fn is_meant_by(&self, text: &str) -> bool {
        annotations::TABLE.rows.iter().any(|row| text.contains(row.key))
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let items = &deployed.items;
        let by_id: HashMap<_, _> = items
            .iter()
            .enumerate()
            .filter_map(|(index, one)| Some((one.item.identity()?.id, index)))
            .collect();
        let is_group =
            |&index: &usize| matches!(items[index].item, Item::Resource(resource) if applies_files(resource));
        let groups: Vec<_> = (0..items.len()).filter(is_group).collect();
        let entry = |&one: &DeployedItem| {
            let applier = one.deployed.and_then(|object| object.applier.as_ref()?.1.step);
            let within = applier.and_then(|id| by_id.get(&id).copied());
            let entry = match (within.map(|index| items[index].item), one.object()) {
                (Some(Item::Resource(applier)), Some(object)) => applied_entry(object, one, applier),
                _ => one.entry(waits(one.item, one.file.context)),
            };
            let earlier =
                dependencies::of(one.item).into_iter().filter_map(|found| by_id.get(&found.on).copied());
            let holds = |&group: &usize| {
                let group = items[group];
                std::ptr::eq(group.file, one.file)
                    && group.view.span_in_file(group.item.extent()).covers(one.span)
            };
            let inline = groups
                .iter()
                .copied()
                .find(holds)
                .filter(|_| one.object().is_some() && one.item.identity().is_none());
            ScheduleEntry { after: earlier.collect(), within: within.or(inline), ..entry }
        };
        items.iter().map(entry).collect()
    }
}

/// Returns `None` for another provider's resource.
fn waits(item: &Item, context: &Context) -> Option<[OperationWait; 3]> {
    if let Some(release) = HelmRelease::of(item) {
        return Some(release.operation_waits());
    }
    let Item::Resource(resource) = item else {
        return ObjectSubject::of(item, context).map(summary::operation_waits);
    };
    applies_files(resource).then(|| match HelmRelease(resource).flag(SKIP_AWAIT) {
        Some(false) => OperationWait::on_apply("each of its objects", "default", None),
        Some(true) => OperationWait::on_apply(NOTHING, SKIP_AWAIT, None),
        None => OperationWait::unknown_on_apply("its inputs are computed"),
    })
}

/// Returns the entry of an object that a Chart, a ConfigFile or the like takes from a file.
fn applied_entry(object: &Object, item: DeployedItem, applier: &ProviderResource) -> ScheduleEntry {
    let is_dropped = item.deployed.is_some_and(|one| {
        one.facts.links.hook.is_some() && one.applier.as_ref().is_some_and(|(_, applier)| applier.drops_hooks)
    });
    if applier.resource_type.is_pulumi("kubernetes", super::token::HELM_RELEASE) {
        let waits = OperationWait::unknown_on_apply("Helm applies it, as its Release says");
        return ScheduleEntry { turn: Turn::Unlisted, ..item.entry(Some(waits)) };
    }
    item.entry(Some(match HelmRelease(applier).flag(SKIP_AWAIT) {
        _ if is_dropped => OperationWait::on_apply("nothing, as a hook is left out", "default", None),
        _ if has_transform(applier) => OperationWait::unknown_on_apply("a transform may change it"),
        None => OperationWait::unknown_on_apply("the inputs of what applies it are computed"),
        Some(is_skipped) => {
            let object = &Object { skipped_by: is_skipped.then_some(object.kind_span), ..object.clone() };
            summary::operation_waits(ObjectSubject { object, context: item.file.context })
        }
    }))
}
