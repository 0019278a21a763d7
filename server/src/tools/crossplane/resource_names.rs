//! Checks the names by which a template's resources are tracked, and that each has its own function's annotations.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::functions::{GO_TEMPLATING, KCL, TemplateFunction};
use super::marks::is_named;
use super::pipeline::{Function, Pipeline, Resource, Written};
use crate::analysis::{Context, Document, Finding, Fix, Severity};
use crate::model::{Edit, Str};
use crate::rules::{annotation_no_effect, annotation_value};
use crate::text::{Span, code};

/// Matches an action that starts or ends a part of a Go template which may be printed never, or many times.
static BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{-?\s*(?:if|else|range|with|end|define|block|/\*)").expect("the pattern is tested")
});

pub fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    for pipeline in Pipeline::all(document, context) {
        for step in &pipeline.steps {
            let Function::Template(function, source) = step.function else { continue };
            let mut named = HashMap::new();
            for resource in &step.resources {
                if std::ptr::eq(function, &GO_TEMPLATING) {
                    findings.extend(
                        unnamed(&pipeline, source, resource).map(|found| resource.written.holding(found)),
                    );
                }
                if let Some(earlier) = resource.name.and_then(|name| named.insert(name, resource)) {
                    findings.extend(duplicate(&pipeline, function, source, earlier, resource));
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
    let other = if std::ptr::eq(function, &KCL) { &GO_TEMPLATING } else { &KCL };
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
    let may_be_fragment = source.contains("define ") || source.contains("/*") || !inner.errors.is_empty();
    if !object.annotation(key).is_unset() || is_named(&inner.source) || has_near_miss || may_be_fragment {
        return None;
    }
    let message = format!(
        "This {} has no `{key}`, so the function fails, and composes no resources.",
        object.kind_name()
    );
    // In a loop, one fixed name would let each resource take the place of the one before.
    let name = object.kind_name().to_lowercase();
    let is_free = !source.contains("range")
        && source.matches(&format!("kind: {}", object.kind_name())).count() == 1
        && !source.contains(&format!("name: {name}"))
        && !source.contains(&format!("\"{name}\""));
    let fix = object
        .put_annotation(key, &name)
        .filter(|_| is_free)
        .map(|edit| Fix::new(format!("Name it `{name}`"), [edit]));
    let finding =
        annotation_value::RULE.finding(object.kind_span, message).severity(Severity::Error).fix(fix);
    Some(Finding { held_within: Some(object.extent), ..finding })
}

fn duplicate(
    pipeline: &Pipeline,
    function: &TemplateFunction,
    source: &Str,
    earlier: &Resource,
    later: &Resource,
) -> Option<Finding> {
    let name = later.name?;
    let place = |resource: &Resource| {
        let Written::Inline { index, is_optional: false } = resource.written else { return None };
        let (inner, object) = (pipeline.embedded(index), &resource.object);
        let written = object.annotation(function.name_key()).node().or_else(|| {
            object.body.lookup(&["metadata", "name"]).node().filter(|_| std::ptr::eq(function, &KCL))
        });
        let span = match written {
            Some(node) => node.as_str()?.contents(),
            None => Span::of(name).shifted(
                inner.document.source.find(&format!("Annotation \"{name}\""))? + "Annotation \"".len(),
            ),
        };
        Some((span.shifted(inner.start), pipeline.outer_span(resource, span)))
    };
    let ((first, first_outside), (second, second_outside)) = (place(earlier)?, place(later)?);
    let (effect, severity) = if std::ptr::eq(function, &KCL) {
        ("the function fails, and composes no resources".to_owned(), Severity::Error)
    } else if BRANCH.is_match(source.get(first.end..second.start)?) {
        return None;
    } else {
        (format!("the earlier {} is never created", earlier.object.kind_name()), Severity::Warning)
    };
    let message =
        format!("Two resources of this step are named {}, so {effect}. Give each its own name.", code(name));
    let finding = annotation_value::RULE.finding(second_outside, message).severity(severity);
    Some(if first == second {
        finding
    } else {
        finding.related(first_outside, "The earlier resource has the name here.")
    })
}
