pub mod write_only_available;

use super::write_only::check_required_version;
use crate::analysis::{Check, RuleChecks};
use crate::rules::needs_newer_version;

pub static RULES: &[RuleChecks] = &[
    (&write_only_available::RULE, write_only_available::CHECKS),
    (&needs_newer_version::RULE, &[Check::Item(check_required_version)]),
];
