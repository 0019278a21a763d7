//! Checks Crossplane's annotations, the readiness checks of a Composition, and provider-kubernetes' readiness policy.

mod annotations;
mod applied;
mod check_fields;
mod composed;
pub mod composition;
mod field_path;
mod object_readiness;
mod patch_keys;
mod readiness_checks;
#[cfg(test)]
mod tests;

use crate::analysis::{
    AnnotationTable, Check, Context, DeploymentReader, Help, RuleChecks, Secrets, Section, Tool, Wait, Words,
};
use crate::model::Item;
use crate::rules::{annotation_unknown, setting_no_effect, wait_for_condition, wait_for_syntax};

pub struct Crossplane;

static RULES: &[RuleChecks] = &[
    (&annotation_unknown::RULE, &[Check::Keys(patch_keys::check)]),
    (
        &wait_for_syntax::RULE,
        &[Check::Object(check_fields::check), Check::Object(object_readiness::check_policy)],
    ),
    (&wait_for_condition::RULE, &[Check::Object(object_readiness::check_conditions)]),
    (
        &setting_no_effect::RULE,
        &[Check::Object(object_readiness::check_query_is_read), Check::Object(check_fields::check_place)],
    ),
];

impl Tool for Crossplane {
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
        item.as_object().map(|object| readiness_checks::waits(object, context)).unwrap_or_default()
    }
}

impl Help for Crossplane {
    fn sections<'a>(&self, item: &'a Item, _: usize) -> Vec<Section<'a>> {
        let Some(object) = item.as_object() else { return Vec::new() };
        readiness_checks::sections(object).into_iter().chain(object_readiness::section(object)).collect()
    }
}

impl Secrets for Crossplane {}
