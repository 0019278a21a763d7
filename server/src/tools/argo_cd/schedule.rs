//! Says in which phases and waves Argo CD syncs an Application, and what it waits for.

use super::stage;
use crate::analysis::{DeployedItem, DeployedItems, NOTHING, OperationWait, ScheduleEntry, Scheduler, Turn};
use crate::model::Object;
use crate::project::{DeploymentKind, Phase};
use crate::text::code;
use crate::tools::helm::staging::Annotations;
use crate::tools::kubernetes::readiness;

/// Argo CD also has a health check for these built-in kinds.
const OTHER_CHECKED_KINDS: [&str; 4] =
    ["APIService", "CronJob", "HorizontalPodAutoscaler", "PodDisruptionBudget"];

pub struct ArgoCdScheduler;

/// `Placement` says when an object is applied. Its turn has a rank only if it is part of a sync.
struct Placement {
    turn: Turn,
    is_hook: bool,
}

impl Scheduler for ArgoCdScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::ArgoCdApplication
    }

    fn is_meant_by(&self, text: &str) -> bool {
        text.contains("argocd.argoproj.io/")
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let mut placements: Vec<_> = deployed.items.iter().map(|&item| placement(item)).collect();
        if let Some(root) = deployed.root().filter(|&root| deployed.items[root].deployed.is_none()) {
            placements[root].turn = Turn::Unlisted;
        }
        let stages = placements.iter().filter(|one| matches!(one.turn, Turn::Stage { .. }));
        // A sync ends as soon as its last wave is applied, unless that wave has a hook.
        let last = stages.max_by_key(|one| (&one.turn, one.is_hook)).filter(|one| !one.is_hook);
        let unawaited = last.map(|one| one.turn.clone());
        // A later wave may stand in a file beside a loose one.
        let is_loose = deployed.deployment.summaries.len() == deployed.deployment.files.len();
        let is_all_known = !is_loose
            && deployed.deployment.gaps.is_empty()
            && placements.iter().all(|one| one.turn != unknown_turn());
        let entry = |(item, Placement { turn, is_hook }): (&DeployedItem, Placement)| {
            let waits = match item.object().map(|object| health(object, is_hook)) {
                _ if turn == Turn::Unlisted => OperationWait::endless_on_apply("its sync", "default"),
                None => return item.entry(None),
                Some(words) if Some(&turn) != unawaited.as_ref() || words == NOTHING => {
                    OperationWait::endless_on_apply(words, "default")
                }
                Some(_) if is_all_known => OperationWait::on_apply(NOTHING, "last wave", None),
                Some(words) => {
                    OperationWait::endless_on_apply(&format!("{words}, only if a wave follows"), "default")
                }
            };
            ScheduleEntry { turn, ..item.entry(Some(waits)) }
        };
        deployed.items.iter().zip(placements).map(entry).collect()
    }
}

fn unknown_turn() -> Turn {
    Turn::Aside("In a phase or a wave that is computed or patched".to_owned())
}

fn placement(item: DeployedItem) -> Placement {
    let overlays = item.deployed.into_iter().flat_map(|object| &object.overlays);
    let is_patched =
        |word| overlays.clone().any(|(_, overlay)| overlay.may_patch(item.item.kind_name(), word));
    let Some(object) = item.object().filter(|_| !is_patched("hook") && !is_patched("wave")) else {
        return Placement { turn: unknown_turn(), is_hook: false };
    };
    let annotations =
        Annotations::of(object, [&item.view.document.source, item.file.text], item.file.context);
    let hooks = stage::hooks(&annotations);
    let turn = match (stage::phase_and_wave(&annotations), hooks) {
        (Some((phase, wave)), _) => {
            let name = match phase {
                Phase::Before => "PreSync",
                Phase::Main => "Sync",
                Phase::After => "PostSync",
            };
            Turn::Stage { rank: (phase as u8, wave), title: format!("{name}, wave {wave}") }
        }
        (None, Some(hooks)) if stage::phase(hooks).is_none() => {
            Turn::Aside(format!("Outside a sync that succeeds: hooks at {}", code(hooks)))
        }
        (None, _) => unknown_turn(),
    };
    Placement { turn, is_hook: hooks.is_some_and(|hooks| !hooks.is_empty()) }
}

/// Returns words that complete "It waits for".
fn health(object: &Object, is_hook: bool) -> &'static str {
    let Some(gvk) = object.gvk().filter(|gvk| gvk.is_built_in()) else {
        return "its health, if its kind has a check";
    };
    match &*gvk.kind {
        "Pod" if is_hook => "its completion",
        "Ingress" => "an address",
        "ReplicationController" => NOTHING,
        kind if OTHER_CHECKED_KINDS.contains(&kind) => "its health",
        _ => readiness::of(object).or(readiness::of_load_balancer(object)).unwrap_or(NOTHING),
    }
}
