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
    let (phase, wave) = phase_and_wave(annotations)?;
    Some(Stage { phase, wave, place: annotations.place(&[HOOK, SYNC_WAVE, HOOK_KEY, WEIGHT_KEY], document) })
}

/// Returns the object's own list of hooks, or else Helm's. The list is empty for an ordinary object.
pub fn hooks<'a>(annotations: &Annotations<'a>) -> Option<&'a str> {
    match annotations.text(HOOK)? {
        "" => annotations.text(HOOK_KEY),
        own => Some(own),
    }
}

/// Returns the first phase of a sync that a list of hooks names.
pub fn phase(hooks: &str) -> Option<Phase> {
    let is_named = |names: &[&str]| hooks.split(',').any(|hook| names.contains(&hook.trim()));
    PHASES.into_iter().find(|(_, names)| is_named(names)).map(|(phase, _)| phase)
}

pub fn phase_and_wave(annotations: &Annotations) -> Option<(Phase, i64)> {
    let phase = phase(hooks(annotations)?)?;
    let wave = match annotations.number(SYNC_WAVE)? {
        None => annotations.number(WEIGHT_KEY)?.unwrap_or(0),
        Some(wave) => wave,
    };
    Some((phase, wave))
}
