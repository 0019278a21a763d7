//! Says in which phase and wave Argo CD applies an object.

use super::annotations::{HOOK, SYNC_WAVE};
use crate::analysis::DocumentSummary;
use crate::project::{Phase, Stage};
use crate::tools::helm::HOOK_KEY;
use crate::tools::helm::staging::{Annotations, WEIGHT_KEY};

/// Each phase has its own hook, and those of Helm's that Argo CD maps to it.
const PHASES: [(Phase, &[&str]); 3] = [
    (Phase::Before, &["PreSync", "pre-install", "pre-upgrade"]),
    (Phase::Main, &["Sync", ""]),
    (Phase::After, &["PostSync", "post-install", "post-upgrade"]),
];

pub fn of(annotations: &Annotations, document: &mut DocumentSummary) -> Option<Stage> {
    let hooks = match annotations.text(HOOK)? {
        "" => annotations.text(HOOK_KEY)?,
        own => own,
    };
    let (phase, _) =
        PHASES.into_iter().find(|(_, names)| hooks.split(',').any(|hook| names.contains(&hook.trim())))?;
    let wave = match annotations.number(SYNC_WAVE)? {
        None => annotations.number(WEIGHT_KEY)?.unwrap_or(0),
        Some(wave) => wave,
    };
    Some(Stage { phase, wave, place: annotations.place(&[HOOK, SYNC_WAVE, HOOK_KEY, WEIGHT_KEY], document) })
}
