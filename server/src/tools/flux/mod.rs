//! Checks the annotations that decide how Flux prunes and applies an object, and the durations and CEL in Flux's own kinds.

mod annotations;
mod cluster;
mod durations;
mod expressions;
#[cfg(test)]
mod tests;

use crate::analysis::{
    AnnotationTable, Context, DeploymentReader, Help, ObjectSubject, Secrets, Section, Timeout, Tool, Wait,
};
use crate::model::Item;
use crate::project::{Deployers, DeploymentKind};

pub struct Flux;

impl Tool for Flux {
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
        expressions::sections(object).chain(durations::sections(object, offset)).collect()
    }
}

impl Secrets for Flux {}
