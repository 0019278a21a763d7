//! Checks Argo CD's sync waves, hooks, sync options and compare options.

mod annotations;
mod application;
mod hooks;
mod options;
mod schedule;
mod stage;
mod sync_policy;
#[cfg(test)]
mod tests;

use crate::analysis::{
    AnnotationTable, Check, Context, DeploymentReader, Help, ObjectSubject, RuleChecks, Scheduler, Secrets,
    Section, Tool,
};
use crate::model::Item;
use crate::project::{Deployers, DeploymentKind};
use crate::rules::annotation_value;
use crate::text::code;
use crate::tools::helm;

pub struct ArgoCd;

static RULES: &[RuleChecks] = &[(&annotation_value::RULE, &[Check::Object(sync_policy::check)])];

impl Tool for ArgoCd {
    fn rules(&self) -> &'static [RuleChecks] {
        RULES
    }

    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::ArgoCdScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&application::Applications)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for ArgoCd {
    fn sections<'a>(&self, item: &'a Item, _: usize) -> Vec<Section<'a>> {
        Vec::from_iter(item.as_object().and_then(sync_policy::section))
    }

    fn may_deploy(&self, _: ObjectSubject, text: &str, known: &Deployers) -> bool {
        known.include(DeploymentKind::ArgoCdApplication) || text.contains("argocd.argoproj.io/")
    }

    fn summary(&self, item: &Item, _: &Context, _: bool) -> Option<String> {
        let object = item.as_object().filter(|object| object.is_whole())?;
        // Argo CD maps Helm's hooks and weights to its own phases and waves.
        let has_helm_hook = object.annotations().any(|entry| entry.key.starts_with(helm::HOOK_KEY));
        let setting = |key, default| match object.annotation(key) {
            found if found.is_unset() => Some(default).filter(|_| !has_helm_hook),
            found => found.text(),
        };
        let (phase, wave) = (setting(annotations::HOOK, "Sync")?, setting(annotations::SYNC_WAVE, "0")?);
        let kind = object.kind_name();
        if phase == "Skip" {
            return Some(format!("Argo CD does not apply this {kind}."));
        }
        let (phase, wave) = (code(phase), code(wave));
        Some(format!(
            "Argo CD applies this {kind} in the phase {phase} and the wave {wave}. The next wave starts once this wave is healthy."
        ))
    }
}

impl Secrets for ArgoCd {}
