//! Says in which order Helm installs a chart, and what it waits for.

use super::HOOK_KEY;
use super::staging::{Annotations, phase_and_weight};
use crate::analysis::{DeployedItem, DeployedItems, NOTHING, OperationWait, ScheduleEntry, Scheduler, Turn};
use crate::model::Object;
use crate::model::duration::SECOND;
use crate::project::{DeploymentKind, Phase};
use crate::text::code;
use crate::tools::kubernetes::readiness;

const DEFAULT_TIMEOUT: i64 = 300 * SECOND;
const CRD_TIMEOUT: i64 = 60 * SECOND;

pub struct HelmScheduler;

impl Scheduler for HelmScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::Chart
    }

    fn is_meant_by(&self, text: &str) -> bool {
        text.contains(HOOK_KEY)
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let entry = |&item: &DeployedItem| match item.object() {
            Some(object) => entry_of(object, item),
            None => item.entry(None),
        };
        deployed.items.iter().map(entry).collect()
    }
}

fn entry_of(object: &Object, item: DeployedItem) -> ScheduleEntry {
    let stage = |rank, title: &str| Turn::Stage { rank, title: title.to_owned() };
    let mut folders = item.file.context.file.folder().iter().rev();
    if folders.find(|name| *name == "crds" || *name == "templates").is_some_and(|name| name == "crds") {
        let waits_for = readiness::of(object).unwrap_or(NOTHING);
        let waits = OperationWait::on_apply(waits_for, "default", Some((CRD_TIMEOUT, "fixed limit")));
        return ScheduleEntry { turn: stage((0, 0), "The folder `crds`"), ..item.entry(Some(waits)) };
    }
    let annotations =
        Annotations::of(object, [&item.view.document.source, item.file.text], item.file.context);
    let hooks = annotations.text(HOOK_KEY);
    let turn = match (phase_and_weight(&annotations), hooks) {
        (Some((Phase::Before, weight)), _) => {
            stage((1, weight), &format!("`pre-install` hooks of weight {weight}"))
        }
        (Some((Phase::Main, _)), _) => stage((2, 0), "Ordinary objects"),
        (Some((Phase::After, weight)), _) => {
            stage((3, weight), &format!("`post-install` hooks of weight {weight}"))
        }
        (None, Some(hooks)) if hooks.contains("pre-install") => {
            stage((1, i64::MAX), "`pre-install` hooks of a computed weight, at any turn")
        }
        (None, Some(hooks)) if hooks.contains("post-install") => {
            stage((3, i64::MAX), "`post-install` hooks of a computed weight, at any turn")
        }
        (None, Some(hooks)) => Turn::Aside(format!("Outside an install: hooks at {}", code(hooks))),
        (None, None) => Turn::Aside("Objects that may be hooks".to_owned()),
    };
    let timeout = Some((DEFAULT_TIMEOUT, "default"));
    let waits = match (hooks, object.gvk()) {
        (None, _) => OperationWait::unknown_on_apply("its annotations are computed"),
        (_, None) => OperationWait::unknown_on_apply("its kind is not known"),
        (Some(""), Some(gvk)) => {
            let flag = if gvk.is_job() { "--wait --wait-for-jobs" } else { "--wait" };
            let waits_for = match readiness::of(object).or(readiness::of_load_balancer(object)) {
                Some(words) => format!("{words}, only with `{flag}`"),
                None if gvk.is_built_in() => NOTHING.to_owned(),
                None => "its conditions, only with `--wait` in Helm 4".to_owned(),
            };
            OperationWait::on_apply(&waits_for, "default", timeout)
        }
        (Some(_), Some(gvk)) => {
            let waits_for = if gvk.is_job() || gvk.is_pod() { "its completion" } else { NOTHING };
            OperationWait::on_apply(waits_for, "default", timeout)
        }
    };
    ScheduleEntry { turn, ..item.entry(Some(waits)) }
}
