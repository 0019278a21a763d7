//! Checks the names by which a step's resources are tracked, and that each has its own function's annotations.

use std::collections::HashMap;

use super::composition::Template;
use super::functions::{GO_TEMPLATING, KCL, TemplateFunction};
use super::pipeline::{Function, Pipeline, Resource, Step, Written};
use crate::analysis::{Context, Document, Finding, Fix, Language, Severity};
use crate::model::{Edit, Node, Str};
use crate::rules::{annotation_no_effect, annotation_value};
use crate::text::{Span, code};

const FAILS: &str = "the function fails, and composes no resources";

pub fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    if let Some(items) = document.root.as_ref().filter(|_| context.language == Language::Kcl) {
        check_file(items, findings);
    }
    for pipeline in Pipeline::all(document, context) {
        for step in &pipeline.steps {
            if matches!(step.function, Function::Patches) {
                check_bases(step, &document.source, findings);
            }
            let Function::Template(function, source) = step.function else { continue };
            let mut named = HashMap::new();
            for resource in &step.resources {
                if !function.is_kcl() {
                    findings.extend(
                        unnamed(&pipeline, source, resource).map(|found| resource.written.holding(found)),
                    );
                }
                if let Some(earlier) = resource.name.and_then(|name| named.insert(name, resource)) {
                    findings.extend(duplicate(&pipeline, function, earlier, resource));
                }
            }
        }
    }
}

pub fn check_keys(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    for step in Pipeline::all(document, context).iter().flat_map(|pipeline| &pipeline.steps) {
        let Function::Template(function, _) = step.function else { continue };
        for resource in &step.resources {
            findings.extend(
                other_functions_keys(function, resource).map(|found| resource.written.holding(found)),
            );
        }
    }
}

fn other_functions_keys(function: &TemplateFunction, resource: &Resource) -> impl Iterator<Item = Finding> {
    let other = if function.is_kcl() { &GO_TEMPLATING } else { &KCL };
    let pairs = [(other.ready_key(), function.ready_key()), (other.name_key(), function.name_key())];
    pairs.into_iter().filter_map(move |(written, meant)| {
        let entry = resource
            .object
            .annotation(written)
            .entry()
            .filter(|_| !resource.object.may_have_annotation(meant))?;
        let message = format!(
            "Only {} reads this key, and this step runs {}. Write `{meant}`.",
            other.name, function.name
        );
        // A resource that KCL tracks by its own name would be deleted under a new one.
        let fix = (meant != KCL.name_key())
            .then(|| Fix::new(format!("Rename to `{meant}`"), [Edit::rename(entry, meant)]));
        Some(annotation_no_effect::RULE.finding(entry.key.contents(), message).fix(fix))
    })
}

fn unnamed(pipeline: &Pipeline, source: &Str, resource: &Resource) -> Option<Finding> {
    let (Written::Inline { index, .. }, object) = (resource.written, &resource.object) else { return None };
    let (key, inner) = (GO_TEMPLATING.name_key(), &pipeline.embedded(index).document);
    let has_near_miss = object.annotations().any(|entry| GO_TEMPLATING.is_misspelt(&entry.key));
    let may_be_fragment =
        source.contains("define ") || is_cut_by_comment(&inner.source) || !inner.errors.is_empty();
    if !object.annotation(key).is_unset() || has_near_miss || may_be_fragment {
        return None;
    }
    let message = format!("This {} has no `{key}`, so {FAILS}.", object.kind_name());
    // No fix names it: if it is deployed and has only lost this line, another name would delete it.
    let finding = annotation_value::RULE.finding(object.kind_span, message).severity(Severity::Error);
    Some(Finding { held_within: Some(object.extent), ..finding })
}

/// A `---` inside a template's comment ends no document, so the resource may go on beyond this text.
fn is_cut_by_comment(text: &str) -> bool {
    let starts_inside = text.find("*/").is_some_and(|end| !text[..end].contains("/*"));
    starts_inside || text.rfind("/*") > text.rfind("*/")
}

fn duplicate(
    pipeline: &Pipeline,
    function: &TemplateFunction,
    earlier: &Resource,
    later: &Resource,
) -> Option<Finding> {
    let name = later.name?;
    let place = |resource: &Resource| {
        let (Written::Inline { index, .. }, object) = (resource.written, &resource.object) else {
            return None;
        };
        let own_name = || object.body.lookup(&["metadata", "name"]).node().filter(|_| function.is_kcl());
        let span = match object.annotation(function.name_key()).node().or_else(own_name) {
            Some(node) => node.as_str()?.contents(),
            None => {
                let (before, _) =
                    pipeline.embedded(index).document.source.split_once(&format!("Annotation \"{name}\""))?;
                Span::of(name).shifted(before.len() + "Annotation \"".len())
            }
        };
        Some(pipeline.outer_span(resource, span))
    };
    let places = [place(earlier)?, place(later)?];
    if function.is_kcl() {
        let is_certain = |one: &Resource| matches!(one.written, Written::Inline { is_optional: false, .. });
        return (is_certain(earlier) || is_certain(later))
            .then(|| shared_name(name, places, FAILS).severity(Severity::Error));
    }
    // A template may print a resource again on purpose, to change it under a condition.
    let implies =
        |one: &Resource, other: &Resource| other.conditions.iter().all(|each| one.conditions.contains(each));
    let are_printed_together = match (implies(earlier, later), implies(later, earlier)) {
        (true, true) => true,
        (one_way, other_way) => (one_way || other_way) && earlier.object.gvk != later.object.gvk,
    };
    are_printed_together.then(|| {
        shared_name(name, places, &format!("the earlier {} is never created", earlier.object.kind_name()))
    })
}

/// Checks the `resources` of function-patch-and-transform. No fix names one, since a new name replaces a live resource.
fn check_bases(step: &Step, source: &str, findings: &mut Vec<Finding>) {
    let sets = step.node.all_at(&["input", "patchSets"]);
    let has_required = |node: &Node| source[node.span].contains("Required");
    // A template, a fork's `condition` or a required patch on the later resource may leave one of the two out.
    let may_choose = |earlier: &Node, later: &Node| {
        source.get(earlier.span.start..later.span.end).is_none_or(|both| both.contains("{{"))
            || !later.lookup(&["condition"]).is_unset()
            || has_required(later)
            || (source[later.span].contains("patchSetName") && sets.iter().any(|set| has_required(set)))
    };
    let mut named = HashMap::new();
    for resource in &step.resources {
        let Written::AsBase(Template { node, is_native: false, .. }) = resource.written else { continue };
        let (name, object) = (node.lookup(&["name"]), &resource.object);
        if name.is_unset() {
            let message = format!("The resource of this {} has no `name`, so {FAILS}.", object.kind_name());
            findings
                .push(annotation_value::RULE.finding(object.kind_span, message).severity(Severity::Error));
        } else if let Some(name) = name.node().and_then(Node::as_str)
            && let Some((earlier, span, kind)) =
                named.insert(&**name, (node, name.contents(), object.kind_name()))
            && !may_choose(earlier, node)
        {
            findings.push(shared_name(
                name,
                [span, name.contents()],
                &format!("the earlier {kind} is never created"),
            ));
        }
    }
}

/// Checks the `items` of a KCL file. Only the annotation shows that they are meant for the function.
fn check_file(items: &Node, findings: &mut Vec<Finding>) {
    let mut named = HashMap::new();
    for (item, is_certain) in
        items.items().iter().map(|item| (&item.alternatives()[0], item.alternatives().len() == 1))
    {
        let Some(name) =
            item.lookup(&["metadata", "annotations", KCL.name_key()]).node().and_then(Node::as_str)
        else {
            continue;
        };
        if let Some((earlier, was_certain)) = named.insert(&**name, (name.contents(), is_certain))
            && (is_certain || was_certain)
        {
            findings.push(shared_name(name, [earlier, name.contents()], FAILS).severity(Severity::Error));
        }
    }
}

fn shared_name(name: &str, [earlier, later]: [Span; 2], effect: &str) -> Finding {
    let message = format!("Two resources are named {}, so {effect}. Give each its own name.", code(name));
    let finding = annotation_value::RULE.finding(later, message);
    if earlier == later {
        finding
    } else {
        finding.related(earlier, "The earlier resource has the name here.")
    }
}
