//! A Composition is a group of the resources that it composes.

use std::path::PathBuf;

use super::pipeline::{Function, Pipeline, Step, Written};
use crate::analysis::{
    Context, DefinitionSearch, DeploymentReader, Document, DocumentSummary, Finding, Severity,
};
use crate::model::{Node, Value};
use crate::project::{DeploymentKind, Group};
use crate::rules::unreadable_file;

pub struct Compositions;

impl DeploymentReader for Compositions {
    fn summarize(&self, document: &mut DocumentSummary) {
        let pipelines = Pipeline::all(document.view.document, document.context);
        for pipeline in pipelines.iter().filter(|pipeline| pipeline.composition.is_whole()) {
            let place = document.place(pipeline.composition.kind_span);
            let mut group = Group::new(DeploymentKind::Composition, pipeline.composition.fixed_name(), place);
            for step in &pipeline.steps {
                for resource in &step.resources {
                    let holder = match resource.written {
                        Written::AsBase(_) => pipeline.document,
                        Written::Inline { index, .. } => &pipeline.embedded(index).document,
                    };
                    let place = document.place(pipeline.outer_span(resource, resource.object.kind_span));
                    group.contents.add_object(&resource.object, &holder.source, place, Default::default());
                }
                if let Some(reason) = unread_part(pipeline, step) {
                    group.contents.leave_unread(reason, document.place(step.node.span));
                }
            }
            document.summary.facts.groups.push(group);
        }
    }

    /// A Composition holds all of itself, so only a target can define one around a target.
    fn defining_files(&self, _: &DefinitionSearch) -> Vec<PathBuf> {
        Vec::new()
    }
}

fn unread_part(pipeline: &Pipeline, step: &Step) -> Option<&'static str> {
    match step.function {
        Function::Remote(_) => Some("a step's source is remote or templated"),
        Function::Unknown => Some("the output of a step's function is not read"),
        Function::Template(..) => {
            let mut inner =
                pipeline.document.embedded.iter().filter(|inner| step.node.span.covers(inner.host.span));
            let is_computed = |root: &Node| {
                matches!(root.value, Value::Unknown)
                    || root.items().iter().any(|item| item.alternatives()[0].as_map().is_none())
            };
            inner
                .any(|inner| inner.document.root.as_ref().is_none_or(is_computed))
                .then_some("a step computes some of its resources")
        }
        Function::Patches | Function::AutoReady(_) | Function::Passive => None,
    }
}

/// Says where a step's source is elsewhere, so that its Composition is not taken for checked.
pub fn check_sources(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    for step in Pipeline::all(document, context).iter().flat_map(|pipeline| &pipeline.steps) {
        if let Function::Remote(span) = step.function {
            let message = "This step's source is remote or templated, so what it composes and marks ready was not read.";
            findings.push(unreadable_file::RULE.finding(span, message).severity(Severity::Hint));
        }
    }
}
