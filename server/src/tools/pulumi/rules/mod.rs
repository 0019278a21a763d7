pub mod breaks_on_upgrade;
mod delete_skip_replace;
pub mod setting_no_effect;
mod shared;
mod skip_await_value;

use super::write_only::check_required;
use crate::analysis::{Check, RuleChecks};
use crate::rules::{
    needs_newer_version, timeout_ceiling, unreadable_file, unreleased_feature, write_only_omitted,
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
    (&needs_newer_version::RULE, &[Check::Object(shared::check_paths_to_collections)]),
    (&timeout_ceiling::RULE, &[Check::Object(shared::check_fixed_limit)]),
    (&write_only_omitted::RULE, &[Check::Item(check_required)]),
    (&unreadable_file::RULE, &[Check::Object(shared::check_wait_size)]),
];
