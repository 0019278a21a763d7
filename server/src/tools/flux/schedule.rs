//! Says in which order Flux applies Kustomizations and HelmReleases, and what each waits for.

use std::collections::HashMap;

use super::expressions::{is_reconciled, listed};
use crate::analysis::{DeployedItem, DeployedItems, Limit, NOTHING, OperationWait, ScheduleEntry, Scheduler};
use crate::model::duration::{self, SECOND};
use crate::model::{Node, Object, Operation};
use crate::project::{DeploymentKind, Prerequisites};
use crate::text::code;
use crate::tools::kubernetes::readiness;

const RELEASE_TIMEOUT: i64 = 300 * SECOND;
/// A Kustomization's default timeout is its interval less this, and no timeout is shorter than this.
const MARGIN: i64 = 30 * SECOND;

pub struct FluxScheduler;

/// A `Reconciled` is a Kustomization or a HelmRelease, with the Kustomization that applies it.
#[derive(Clone, Copy)]
struct Reconciled<'a> {
    object: &'a Object,
    item: DeployedItem<'a>,
    applier: Option<DeployedItem<'a>>,
}

impl Scheduler for FluxScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::FluxCluster
    }

    fn is_meant_by(&self, text: &str) -> bool {
        text.contains(".toolkit.fluxcd.io/")
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let items = &deployed.items;
        let by_place: HashMap<_, _> = items
            .iter()
            .enumerate()
            .map(|(index, item)| ((&item.file.context.file, item.span), index))
            .collect();
        let applier_of = |index: usize| {
            let place = (deployed.locate)(items[index].deployed?.applied_by.as_ref()?);
            by_place.get(&(&place.file, place.span)).copied().filter(|applier| *applier != index)
        };
        let reconciled = |index: usize| {
            let object = items[index].object().filter(|object| is_reconciled(object))?;
            Some(Reconciled {
                object,
                item: items[index],
                applier: applier_of(index).map(|applier| items[applier]),
            })
        };
        let entry = |(index, item): (usize, &DeployedItem)| {
            let waits = match reconciled(index) {
                Some(own) if own.object.kind_name() == "HelmRelease" => Some(own.release_waits()),
                Some(own) => Some(own.kustomization_waits()),
                None => item
                    .object()
                    .map(|object| applied_waits(object, *item, applier_of(index).and_then(reconciled))),
            };
            let within = applier_of(index);
            ScheduleEntry {
                within,
                is_awaited_by_parent: within.is_some() && reconciled(index).is_none(),
                ..item.entry(waits)
            }
        };
        let mut entries: Vec<_> = items.iter().enumerate().map(entry).collect();
        add_dependencies(deployed, &mut entries);
        entries
    }
}

fn add_dependencies(deployed: &DeployedItems, entries: &mut [ScheduleEntry]) {
    let objects = deployed.items.iter().enumerate();
    let indexes: HashMap<_, _> =
        objects.filter_map(|(index, item)| Some((std::ptr::from_ref(item.deployed?), index))).collect();
    let all = Prerequisites::of(deployed.deployment);
    for (user, wanted) in all.all().filter(|(_, wanted)| wanted.checked_kind.is_none()) {
        let Some(&index) = indexes.get(&std::ptr::from_ref(user)) else { continue };
        let found = all
            .resolved(user, wanted)
            .and_then(|found| indexes.get(&std::ptr::from_ref(all.objects[found].0)));
        match found {
            Some(&earlier) => entries[index].after.push(earlier),
            None => entries[index].after_unseen.push(wanted.name.clone()),
        }
    }
}

impl Reconciled<'_> {
    /// A Kustomization is often patched to hold patches for its own HelmReleases.
    fn may_be_patched(self, field: &str) -> bool {
        let objects = [Some(self.item), self.applier].into_iter().filter_map(|item| item?.deployed);
        let count = if self.object.kind_name() == "HelmRelease" { 2 } else { 1 };
        let mut overlays = objects.take(count).flat_map(|object| &object.overlays);
        overlays.any(|(_, overlay)| overlay.may_patch(self.object.kind_name(), field))
    }

    /// Returns a switch of the spec, which is off if it is not set. Returns `None` if that is not known.
    fn switch(self, path: &[&str]) -> Option<bool> {
        let found = self.object.body.lookup(&[&["spec"], path].concat());
        let written = if found.is_unset() { Some(false) } else { found.node().and_then(Node::as_bool) };
        written.filter(|_| !self.may_be_patched(path[path.len() - 1]))
    }

    /// Returns a duration of the spec, or `Some(None)` if it is not set.
    fn length(self, path: &[&str]) -> Option<Option<i64>> {
        let found = self.object.body.lookup(&[&["spec"], path].concat());
        let written =
            if found.is_unset() { Some(None) } else { duration::parse(found.text()?).ok().map(Some) };
        written.filter(|_| !self.may_be_patched("timeout"))
    }

    fn kustomization_timeout(self) -> Option<Limit> {
        let (length, source) = match self.length(&["timeout"])? {
            Some(length) => (length, "timeout"),
            None => (self.length(&["interval"])?? - MARGIN, "interval"),
        };
        Some((length.max(MARGIN), source))
    }

    fn kustomization_waits(self) -> [OperationWait; 3] {
        let timeout = self.kustomization_timeout();
        let title = |check: &Node| {
            let text = |key| check.lookup(&[key]).text().unwrap_or("?");
            format!("{} {}", text("kind"), code(text("name")))
        };
        let checks: Vec<_> = listed(self.object, "healthChecks").map(title).collect();
        match (self.switch(&["wait"]), &checks[..]) {
            (Some(true), _) => OperationWait::on_apply("all that it applies", "wait", timeout),
            (None, _) => OperationWait::unknown_on_apply("its `wait` is computed or patched"),
            _ if self.may_be_patched("healthChecks") => {
                OperationWait::unknown_on_apply("its health checks are patched")
            }
            (_, []) => OperationWait::on_apply(NOTHING, "default", None),
            (_, [_] | [_, _]) => OperationWait::on_apply(&checks.join(" and "), "healthChecks", timeout),
            _ => OperationWait::on_apply(&format!("{} objects", checks.len()), "healthChecks", timeout),
        }
    }

    fn release_waits(self) -> [OperationWait; 3] {
        Operation::CHANGES.map(|operation| {
            let action = match operation {
                Operation::Create => "install",
                Operation::Update => "upgrade",
                _ => return OperationWait::unknown(operation),
            };
            let timeout =
                self.length(&[action, "timeout"]).zip(self.length(&["timeout"])).map(|(own, general)| {
                    own.or(general).map_or((RELEASE_TIMEOUT, "default"), |length| (length, "timeout"))
                });
            match self.switch(&[action, "disableWait"]) {
                Some(false) => OperationWait::new(operation, "its chart's objects", "default", timeout),
                Some(true) => OperationWait::new(operation, "its chart's hooks", "disableWait", timeout),
                None => OperationWait {
                    unknown_because: Some("its `disableWait` is computed or patched".to_owned()),
                    ..OperationWait::unknown(operation)
                },
            }
        })
    }

    fn checks(self, item: DeployedItem) -> bool {
        let name = item.deployed.and_then(|object| object.facts.name.known());
        listed(self.object, "healthChecks").any(|check| {
            check.lookup(&["kind"]).text() == Some(item.item.kind_name())
                && check.lookup(&["name"]).text() == name
        })
    }
}

fn applied_waits(object: &Object, item: DeployedItem, applier: Option<Reconciled>) -> [OperationWait; 3] {
    let is_custom = object.gvk().is_none_or(|gvk| !gvk.is_built_in());
    let Some(words) = readiness::of(object).or(is_custom.then_some("any conditions that it has")) else {
        return OperationWait::on_apply(NOTHING, "default", None);
    };
    match applier.and_then(|applier| Some((applier, applier.switch(&["wait"])?))) {
        None => {
            OperationWait::on_apply(&format!("{words}, only if its Kustomization waits"), "default", None)
        }
        Some((applier, true)) => OperationWait::on_apply(words, "wait", applier.kustomization_timeout()),
        Some((applier, false)) if applier.checks(item) => {
            OperationWait::on_apply(words, "healthChecks", applier.kustomization_timeout())
        }
        Some(_) => OperationWait::on_apply(NOTHING, "default", None),
    }
}
