//! Checks the annotations that decide how Flux prunes and applies an object, and the durations and CEL in Flux's own kinds.

mod annotations;
mod cluster;
mod durations;
mod expressions;
mod references;
mod schedule;
#[cfg(test)]
mod tests;

use crate::analysis::{
    AnnotationTable, Check, Context, DeploymentReader, Help, ObjectSubject, Referent, RuleChecks, Scheduler,
    Secrets, Section, SectionKind, Timeout, Tool, Wait,
};
use crate::model::Item;
use crate::project::{Deployers, DeploymentKind};
use crate::rules::{broken_reference, setting_no_effect};

pub struct Flux;

static RULES: &[RuleChecks] = &[
    (&broken_reference::RULE, &[Check::Object(references::check_names)]),
    (&setting_no_effect::RULE, &[Check::Object(references::check_are_read)]),
];

impl Tool for Flux {
    fn rules(&self) -> &'static [RuleChecks] {
        RULES
    }

    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::FluxScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&cluster::Clusters)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }

    fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        item.as_object().map(|object| expressions::waits(object, context)).unwrap_or_default()
    }

    fn timeouts<'a>(&self, item: &'a Item, _: &Context) -> Vec<Timeout<'a>> {
        item.as_object().map(durations::all).unwrap_or_default()
    }
}

impl Help for Flux {
    fn may_deploy(&self, _: ObjectSubject, text: &str, known: &Deployers) -> bool {
        known.include(DeploymentKind::FluxCluster) || text.contains(".toolkit.fluxcd.io/")
    }

    fn summary(&self, item: &Item, _: &Context, _: bool) -> Option<String> {
        let kind = item.as_object().filter(|object| object.is_whole())?.kind_name();
        Some(format!(
            "Flux waits for this {kind} only if the Kustomization that applies it has `wait: true`, or lists it in `healthChecks`."
        ))
    }

    fn sections<'a>(&self, item: &'a Item, offset: usize) -> Vec<Section<'a>> {
        let Some(object) = item.as_object() else { return Vec::new() };
        let named = references::referent(object, offset)
            .map(|(map, _)| Section { map, kind: SectionKind::References });
        named
            .into_iter()
            .chain(expressions::sections(object))
            .chain(durations::sections(object, offset))
            .collect()
    }

    fn referent<'a>(&self, item: &'a Item, offset: usize) -> Option<Referent<'a>> {
        references::referent(item.as_object()?, offset).map(|(_, referent)| referent)
    }
}

impl Secrets for Flux {}
