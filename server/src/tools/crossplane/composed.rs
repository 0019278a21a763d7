//! A Composition is a group of the resources that it composes.

use std::path::PathBuf;

use super::composition;
use crate::analysis::{DefinitionSearch, DeploymentReader, DocumentSummary};
use crate::model::{Node, Object, Origin};
use crate::project::{Contents, DeploymentKind, Group};
use crate::tools::kubernetes::manifest::object_at;

pub struct Compositions;

impl DeploymentReader for Compositions {
    fn summarize(&self, document: &mut DocumentSummary) {
        for object in document.whole_objects("apiextensions.crossplane.io", "Composition") {
            let place = document.place(object.kind_span);
            let mut group = Group::new(DeploymentKind::Composition, object.fixed_name(), place);
            for base in composition::templates(object).filter_map(composition::Template::patched_base) {
                let resource = object_at(&base, Origin::Nested);
                group.contents.add_object(
                    &resource,
                    &document.view.document.source,
                    document.place(resource.kind_span),
                    Default::default(),
                );
            }
            add_steps(object, document, &mut group.contents);
            document.summary.facts.groups.push(group);
        }
    }

    /// A Composition holds all of itself, so only a target can define one around a target.
    fn defining_files(&self, _: &DefinitionSearch) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Adds the resources of inline Go templates, and a gap for each step whose output cannot be seen.
fn add_steps(object: &Object, document: &mut DocumentSummary, contents: &mut Contents) {
    for step in composition::items(&object.body, &["spec", "pipeline"]) {
        let api_version = step.lookup(&["input", "apiVersion"]).text().unwrap_or_default();
        let template = step.lookup(&["input", "inline", "template"]).node();
        match (api_version.split('/').next().unwrap_or_default(), template) {
            ("pt.fn.crossplane.io" | "environmentconfigs.fn.crossplane.io", _) => {}
            ("gotemplating.fn.crossplane.io", Some(template)) => add_template(template, document, contents),
            _ => contents
                .leave_unread("the output of a step's function is not read", document.place(step.span)),
        }
    }
}

fn add_template(template: &Node, document: &mut DocumentSummary, contents: &mut Contents) {
    let inner_views = document.view.inner_views().filter(|(host, _)| template.span.covers(host.span));
    for (_, view) in inner_views {
        // Any later object of a document is nested in the first.
        let resource = view.document.objects().next().filter(|first| first.origin == Origin::Nested);
        let is_instruction =
            |one: &&Object| one.gvk().is_some_and(|gvk| gvk.group.ends_with(".fn.crossplane.io"));
        if let Some(resource) = resource.filter(|one| !is_instruction(one)) {
            contents.add_object(
                resource,
                &view.document.source,
                document.summary.add_place(view.span_in_file(resource.kind_span)),
                Default::default(),
            );
        }
    }
}
