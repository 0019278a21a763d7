//! Says what a composite waits for. Crossplane applies all its resources at once, and has no timeout.

use super::marks::{Mark, Test};
use super::pipeline::{Pipeline, Resource};
use crate::analysis::{DeployedItem, DeployedItems, OperationWait, ScheduleEntry, Scheduler};
use crate::model::Item;
use crate::project::DeploymentKind;
use crate::tools::upjet;

pub struct CrossplaneScheduler;

impl Scheduler for CrossplaneScheduler {
    fn kind(&self) -> DeploymentKind {
        DeploymentKind::Composition
    }

    fn entries(&self, deployed: &DeployedItems) -> Vec<ScheduleEntry> {
        let mut entries: Vec<_> = deployed.items.iter().map(|item| item.entry(None)).collect();
        let Some(index) = deployed.root() else { return entries };
        let root = deployed.items[index];
        entries[index].waits = Some(OperationWait::endless_on_apply("all that it composes", "default"));
        let pipelines = Pipeline::all(root.view.document, root.file.context);
        let is_own =
            |pipeline: &&Pipeline| root.object().is_some_and(|own| std::ptr::eq(own, pipeline.composition));
        for pipeline in pipelines.iter().filter(is_own) {
            for (_, resource, marks) in pipeline.marked() {
                entries.push(ScheduleEntry {
                    within: Some(index),
                    ..composed(pipeline, resource, &marks, root)
                });
            }
        }
        entries
    }
}

fn composed(pipeline: &Pipeline, resource: &Resource, marks: &[Mark], root: DeployedItem) -> ScheduleEntry {
    let readiness = in_words(resource, marks);
    // The timeouts of upjet are the only ones that a composed resource has.
    let waits = match upjet::operation_waits(&resource.object, root.file.context) {
        Some([create, update, delete]) => {
            let then = |wait| OperationWait {
                in_plain_words: Some(format!("the cloud, and then {readiness}")),
                ..wait
            };
            [then(create), then(update), delete]
        }
        None => OperationWait::endless_on_apply(&readiness, "default"),
    };
    let span = root.view.span_in_file(pipeline.outer_span(resource, resource.object.kind_span));
    let name = resource.object.body.lookup(&["metadata", "name"]).text();
    let item = Item::Object(resource.object.clone());
    ScheduleEntry {
        shown_name: resource.name.or(name).map(str::to_owned),
        extent: span,
        ..DeployedItem { item: &item, span, deployed: None, ..root }.entry(Some(waits))
    }
}

/// Returns words that complete "It waits for".
fn in_words(resource: &Resource, marks: &[Mark]) -> String {
    let way = |mark: &Mark| {
        let test = match mark.test {
            Test::ReadyCondition => "the condition `Ready`".to_owned(),
            Test::OwnChecks => "its `readinessChecks`".to_owned(),
            Test::Annotation => "its `ready` annotation".to_owned(),
            Test::ByKind => format!("the check for a {}", resource.object.kind_name()),
            Test::Unseen => return format!("whatever {} decides", mark.step.title()),
        };
        if mark.step.node.all_at(&["functionRef"]).is_empty() {
            test
        } else {
            format!("{test} in {}", mark.step.title())
        }
    };
    let ways: Vec<_> = marks.iter().map(way).collect();
    if ways.is_empty() { "a mark that no step gives it".to_owned() } else { ways.join(", or ") }
}
