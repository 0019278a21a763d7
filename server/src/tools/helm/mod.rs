//! Checks Helm's hooks, its policy for keeping an object, and its `--timeout`.

mod annotations;
mod chart;
mod chart_facts;
pub mod commands;
pub mod hooks;
mod included_needs;
mod schedule;
pub mod staging;
#[cfg(test)]
mod tests;

pub use annotations::HOOK_KEY;

use crate::analysis::{
    AnnotationTable, Check, Context, DeploymentReader, Help, ObjectSubject, RuleChecks, Scheduler, Secrets,
    Tool,
};
use crate::model::Item;
use crate::project::Deployers;
use crate::rules::timeout_duration;
use crate::text::code;
use crate::tools::kubernetes::folders::is_in_chart;

pub struct Helm;

static RULES: &[RuleChecks] = &[(&timeout_duration::RULE, &[Check::Item(commands::check)])];

impl Tool for Helm {
    fn rules(&self) -> &'static [RuleChecks] {
        RULES
    }

    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::HelmScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&chart::Charts)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for Helm {
    fn may_deploy(&self, ObjectSubject { context, .. }: ObjectSubject, text: &str, _: &Deployers) -> bool {
        is_in_chart(&context.sources, context.file.folder()) || text.contains(HOOK_KEY)
    }

    fn summary(&self, item: &Item, context: &Context, _: bool) -> Option<String> {
        let object = item.as_object().filter(|object| object.is_whole())?;
        let (kind, hook) = (object.kind_name(), object.annotation(HOOK_KEY));
        if hook.is_unset() {
            let is_template = context.file.path().iter().any(|folder| folder == "templates");
            return is_template.then(|| {
                format!("Helm installs this {kind} after the `pre-install` hooks, and waits for it only with `--wait`.")
            });
        }
        let runs_to_end = object.gvk().is_some_and(|gvk| gvk.is_job() || gvk.is_pod());
        let wait = if runs_to_end { ", and waits until it has finished" } else { "" };
        Some(format!("Helm creates this {kind} as a hook, at {}{wait}.", code(hook.text()?)))
    }
}

impl Secrets for Helm {}
