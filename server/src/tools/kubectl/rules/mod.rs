mod timeout;
mod versions;
mod wait_command;

use crate::analysis::{Check, RuleChecks};
use crate::rules::{needs_newer_version, timeout_duration, wait_for_impossible};

pub static RULES: &[RuleChecks] = &[
    (&wait_command::RULE, wait_command::CHECKS),
    (&timeout_duration::RULE, &[Check::Item(timeout::check)]),
    (&wait_for_impossible::RULE, &[Check::Item(versions::check_repeated)]),
    (&needs_newer_version::RULE, &[Check::Item(versions::check_release)]),
];
