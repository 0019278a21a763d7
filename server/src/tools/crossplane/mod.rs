//! Checks Crossplane's annotations, what marks a Composition's resources ready, and provider-kubernetes' readiness policy.

mod annotations;
mod applied;
mod check_fields;
mod composed;
pub mod composition;
mod field_path;
pub mod functions;
mod marks;
mod never_ready;
mod object_readiness;
mod patch_keys;
mod pipeline;
mod readiness_checks;
mod resource_names;
mod schedule;
#[cfg(test)]
mod tests;

use crate::analysis::{
    AnnotationTable, Check, Context, DeploymentReader, Document, Help, Note, RuleChecks, Scheduler, Secrets,
    Section, Tool, Wait, Words,
};
use crate::model::Item;
use crate::rules::{
    self, annotation_no_effect, annotation_unknown, annotation_value, setting_no_effect, unreadable_file,
    wait_for_condition, wait_for_impossible, wait_for_syntax,
};

pub struct Crossplane;

static RULES: &[RuleChecks] = &[
    (&annotation_unknown::RULE, &[Check::Keys(patch_keys::check)]),
    (
        &wait_for_syntax::RULE,
        &[Check::Object(check_fields::check), Check::Object(object_readiness::check_policy)],
    ),
    (
        &rules::never_ready::RULE,
        &[Check::Document(never_ready::check), Check::Object(never_ready::check_mode)],
    ),
    (&annotation_value::RULE, &[Check::Document(resource_names::check)]),
    (&annotation_no_effect::RULE, &[Check::Document(resource_names::check_keys)]),
    (&unreadable_file::RULE, &[Check::Document(composed::check_sources)]),
    (&wait_for_impossible::RULE, &[Check::Object(check_fields::check_integer)]),
    (&wait_for_condition::RULE, &[Check::Object(object_readiness::check_conditions)]),
    (
        &setting_no_effect::RULE,
        &[Check::Object(object_readiness::check_query_is_read), Check::Object(check_fields::check_place)],
    ),
];

impl Tool for Crossplane {
    fn scheduler(&self) -> Option<&'static dyn Scheduler> {
        Some(&schedule::CrossplaneScheduler)
    }

    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&composed::Compositions)
    }

    fn words(&self) -> Words {
        Words { completed: &["readinesschecks", applied::GROUPS[0], applied::GROUPS[1]], ..Words::NONE }
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }

    fn rules(&self) -> &'static [RuleChecks] {
        RULES
    }

    fn waits<'a>(&self, item: &'a Item, context: &'a Context) -> Vec<Wait<'a>> {
        let Some(object) = item.as_object() else { return Vec::new() };
        readiness_checks::waits(object, context)
            .into_iter()
            .chain(object_readiness::wait(object, context))
            .collect()
    }
}

impl Help for Crossplane {
    fn sections<'a>(&self, item: &'a Item, offset: usize) -> Vec<Section<'a>> {
        let Some(object) = item.as_object() else { return Vec::new() };
        readiness_checks::sections(object, offset)
            .into_iter()
            .chain(object_readiness::section(object))
            .collect()
    }

    fn notes(&self, document: &Document, context: &Context) -> Vec<Note> {
        pipeline::Pipeline::all(document, context).iter().flat_map(pipeline::Pipeline::notes).collect()
    }
}

impl Secrets for Crossplane {}
