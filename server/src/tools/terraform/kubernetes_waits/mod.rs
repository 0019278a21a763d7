//! The `wait` of hashicorp's `kubernetes_manifest`, and the `wait_for` of alekc's `kubectl_manifest`.

mod block_checks;
pub mod blocks;
mod field_checks;
mod grammar;
mod key;
pub mod manifest;
mod pattern;
mod sections;
#[cfg(test)]
mod tests;
mod waits;

pub use sections::sections;
pub use waits::waits;

use crate::analysis::Check;

pub const SYNTAX_CHECKS: &[Check] =
    &[Check::Item(block_checks::check_refused_blocks), Check::Item(field_checks::check_invalid_patterns)];
pub const MISREAD_CHECKS: &[Check] = &[Check::Item(field_checks::check_misread_values)];
pub const PATH_CHECKS: &[Check] = &[Check::Item(field_checks::check_dots_and_brackets)];
pub const VALUE_CHECKS: &[Check] = &[
    Check::Item(field_checks::check_unmatched_values),
    Check::Item(block_checks::check_incomplete_conditions),
];
pub const IMMEDIATE_CHECKS: &[Check] = &[Check::Item(field_checks::check_immediate_matches)];
pub const IMPOSSIBLE_CHECKS: &[Check] = &[Check::Item(block_checks::check_contradictory_conditions)];
pub const NO_EFFECT_CHECKS: &[Check] = &[Check::Item(block_checks::check_ignored_waits)];
