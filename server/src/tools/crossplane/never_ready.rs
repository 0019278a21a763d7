//! Reports a composed resource that no step can mark ready.

use serde_json::json;

use super::marks::{KNOWS_BUILT_IN_KINDS, Mark, Test, is_checked_by_auto_ready};
use super::pipeline::{AUTO_READY, Function, Pipeline, Resource, Step, Written};
use super::{applied, composition};
use crate::analysis::{Advice, Context, Document, Finding, Fix, ObjectSubject};
use crate::catalog::{Unreported, managed};
use crate::model::{CONDITION, Edit, Gvk, Node, Object, Str};
use crate::rules::never_ready::RULE;
use crate::text::code;

/// Says what shows that an object without a `Ready` condition is ready.
enum Sign {
    Existence,
    Condition(String),
    /// No check of one field or condition is enough.
    Other,
}

pub fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    for pipeline in Pipeline::all(document, context) {
        let marked = pipeline.marked();
        let unmarked: Vec<_> = marked.iter().filter(|(.., marks)| marks.is_empty()).collect();
        if let [(step, ..), ..] = unmarked[..] {
            let resources = unmarked.iter().map(|(_, resource, _)| *resource);
            findings.push(missing_step(&pipeline, step, resources.collect(), context));
        }
        for (step, resource, marks) in &marked {
            if !marks.is_empty() && marks.iter().all(|mark| mark.test == Test::ReadyCondition) {
                findings.extend(without_condition(step, resource, marks, context));
            }
        }
    }
}

fn missing_step(pipeline: &Pipeline, step: &Step, resources: Vec<&Resource>, context: &Context) -> Finding {
    let what = match resources[..] {
        [only] => format!("the {} that this step composes", only.object.kind_name()),
        _ => format!("{} of the composed resources", resources.len()),
    };
    let sentence = format!("End the pipeline with {AUTO_READY}");
    let installed = context.index.as_ref().and_then(|index| index.functions()).unwrap_or_default();
    let is_taken = pipeline.steps.iter().any(|step| step.node.lookup(&["step"]).text() == Some("auto-ready"));
    let mut names =
        installed.iter().filter(|function| function.package == AUTO_READY).map(|function| &function.name);
    // A step whose function is not installed would fail the whole pipeline.
    let name = names.next().filter(|first| !is_taken && names.all(|other| other == *first));
    let fix = name.zip(pipeline.composition.body.lookup(&["spec"]).node()).map(|(name, spec)| {
        let item = json!({"step": "auto-ready", "functionRef": {"name": name}});
        Fix::new(&sentence, [Edit::Append { parent: spec.clone(), key: "pipeline", item }])
    });
    let finding =
        RULE.finding(step.span(), format!("No step marks {what} ready, so the composite is never ready."));
    resources.iter().fold(finding.advise(Advice { sentence, fix }), |finding, resource| {
        finding
            .related(pipeline.outer_span(resource, resource.object.kind_span), "Nothing marks this resource.")
    })
}

fn without_condition(step: &Step, resource: &Resource, marks: &[Mark], context: &Context) -> Option<Finding> {
    let (object, last) = (&resource.object, marks.last()?.step);
    let sign = sign_of(object, context)?;
    let is_known_later = is_checked_by_auto_ready(object.gvk()?);
    let waiter = match last.function {
        Function::AutoReady(releases) if is_known_later && releases.all_before(KNOWS_BUILT_IN_KINDS) => {
            format!("{AUTO_READY} before {KNOWS_BUILT_IN_KINDS}")
        }
        Function::AutoReady(_) => AUTO_READY.to_owned(),
        _ => "the default check".to_owned(),
    };
    let message = format!(
        "This {} never reports `Ready`, which {waiter} waits for, so the composite is never ready.",
        object.kind_name()
    );
    let advice = match (&sign, resource.written, step.function) {
        (Sign::Existence, Written::AsBase(template), _) => {
            with_check(template.node, "Count it as ready once it exists".to_owned(), json!({"type": "None"}))
        }
        (Sign::Condition(name), Written::AsBase(template), _) => {
            let check = json!({"type": "MatchCondition", "matchCondition": {"type": name, "status": "True"}});
            with_check(template.node, format!("Add a check for {}", code(name)), check)
        }
        (Sign::Existence, _, Function::Template(function, _)) => {
            let sentence = format!("Set `{}` to `True`", function.ready_key());
            let fix =
                object.put_annotation(function.ready_key(), "True").map(|edit| Fix::new(&sentence, [edit]));
            Advice { sentence, fix }
        }
        (_, Written::AsBase(template), _) if template.is_native || !is_known_later => {
            Advice { sentence: "Add `readinessChecks` for its status".to_owned(), fix: None }
        }
        (_, _, Function::Template(function, _)) if !is_known_later => {
            Advice { sentence: format!("Set `{}` from its observed status", function.ready_key()), fix: None }
        }
        _ => Advice {
            sentence: format!("Let {AUTO_READY} {KNOWS_BUILT_IN_KINDS} or later check it"),
            fix: None,
        },
    };
    let span =
        object.body.lookup(&["kind"]).node().and_then(Node::as_str).map_or(object.kind_span, Str::contents);
    Some(resource.written.holding(RULE.finding(span, message).advise(advice)))
}

fn with_check(template: &Node, title: String, item: serde_json::Value) -> Advice {
    Fix::new(title, [Edit::Append { parent: template.clone(), key: "readinessChecks", item }]).into()
}

/// Returns the sign of an object that certainly never reports `Ready`.
fn sign_of(object: &Object, context: &Context) -> Option<Sign> {
    let gvk = object.gvk()?;
    match gvk.id() {
        ("apiextensions.crossplane.io", "EnvironmentConfig") => return Some(Sign::Existence),
        ("pkg.crossplane.io", "Provider" | "Configuration" | "Function") => {
            return Some(Sign::Condition("Healthy".to_owned()));
        }
        (_, "ProviderConfig" | "ClusterProviderConfig") => {
            return managed::is_generated(gvk).map(|_| Sign::Existence);
        }
        _ if managed::is_managed(object) => return None,
        _ => {}
    }
    let kind = applied::model_of(object, context)?;
    if matches!(kind.unreported("Ready", false, true)?, Unreported::Misspelt(_)) {
        return None;
    }
    let condition = kind
        .facts
        .waits
        .first()
        .filter(|wait| !wait.is_partial)
        .and_then(|wait| wait.expression.strip_prefix(CONDITION));
    Some(match condition.filter(|name| !name.contains('=') && !gvk.has_rollout()) {
        _ if kind.root().field("status").is_empty() || gvk.id() == ("", "Namespace") => Sign::Existence,
        Some(name) => Sign::Condition(name.to_owned()),
        None => Sign::Other,
    })
}

/// Reports a Composition's own `resources`, if its composite can only be served by Crossplane 2.
pub fn check_mode(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let Some(spec) = composition::native_spec(subject.object).filter(|_| subject.object.is_whole()) else {
        return;
    };
    let named = |key| spec.lookup(&["compositeTypeRef", key]).text();
    let (Some(entry), Some(api_version), Some(kind)) =
        (spec.lookup(&["resources"]).entry(), named("apiVersion"), named("kind"))
    else {
        return;
    };
    if subject
        .context
        .index
        .as_ref()
        .is_some_and(|index| index.needs_crossplane_2(&Gvk::new(api_version, kind)))
    {
        let message = format!(
            "The definition of {} needs Crossplane 2, which refuses a Composition with `resources`. \
             Move them into a step of function-patch-and-transform.",
            code(kind)
        );
        findings.push(RULE.finding(entry.key.contents(), message));
    }
}
