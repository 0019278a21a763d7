pub mod breaks_on_upgrade;
mod broken_reference;
mod dead_timeouts;
mod delete_skip_replace;
mod in_deployment;
mod never_ready;
mod new_identity;
mod not_awaited;
mod rename_conflict;
mod replace_loses_data;
pub mod setting_no_effect;
mod shared;
mod skip_await_value;
#[cfg(test)]
mod tests;
mod wait_for_weaker;

use super::write_only::check_required;
use crate::analysis::{Check, RuleChecks};
use crate::rules::{
    annotation_no_effect, needs_newer_version, timeout_ceiling, unreadable_file, unreleased_feature,
    write_only_omitted,
};

pub static RULES: &[RuleChecks] = &[
    (&skip_await_value::RULE, skip_await_value::CHECKS),
    (&breaks_on_upgrade::RULE, breaks_on_upgrade::CHECKS),
    (&delete_skip_replace::RULE, delete_skip_replace::CHECKS),
    (&crate::rules::setting_no_effect::RULE, setting_no_effect::CHECKS),
    (
        &unreleased_feature::RULE,
        &[Check::Item(shared::check_global_switch), Check::Annotation(shared::check_modes)],
    ),
    (
        &needs_newer_version::RULE,
        &[
            Check::Object(shared::check_paths_to_collections),
            Check::ObjectEdit(never_ready::check_on_delete),
            Check::Relations(in_deployment::check_services_without_pods),
        ],
    ),
    (&annotation_no_effect::RULE, &[Check::Deployment(in_deployment::check_dropped_hooks)]),
    (&crate::rules::setting_no_effect::RULE, &[Check::Object(dead_timeouts::check)]),
    (&crate::rules::never_ready::RULE, never_ready::CHECKS),
    (&crate::rules::broken_reference::RULE, broken_reference::CHECKS),
    (&not_awaited::RULE, not_awaited::CHECKS),
    (&rename_conflict::RULE, rename_conflict::CHECKS),
    (&crate::tools::kubernetes::data_loss::RULE, replace_loses_data::CHECKS),
    (&wait_for_weaker::RULE, wait_for_weaker::CHECKS),
    (&timeout_ceiling::RULE, &[Check::Object(shared::check_fixed_limit)]),
    (&write_only_omitted::RULE, &[Check::Item(check_required)]),
    (&unreadable_file::RULE, &[Check::Object(shared::check_wait_size)]),
];
