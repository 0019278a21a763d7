pub mod write_only_available;
mod write_only_version_value;

use super::write_only::check_required_version;
use crate::analysis::{Check, RuleChecks};
use crate::rules::{needs_newer_version, write_only_version};

pub static RULES: &[RuleChecks] = &[
    (&write_only_available::RULE, write_only_available::CHECKS),
    (&write_only_version::RULE, write_only_version_value::CHECKS),
    (&needs_newer_version::RULE, &[Check::Item(check_required_version)]),
];
