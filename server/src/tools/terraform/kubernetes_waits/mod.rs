//! The `wait` of hashicorp's `kubernetes_manifest`, and the `wait_for` of alekc's `kubectl_manifest`.

mod block_checks;
mod blocks;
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

pub const SYNTAX_CHECKS: &[Check] = &[Check::Item(block_checks::refused), Check::Item(field_checks::invalid)];
pub const MISREAD_CHECKS: &[Check] = &[Check::Item(field_checks::misread)];
pub const PATH_CHECKS: &[Check] = &[Check::Item(field_checks::wrong_step)];
pub const VALUE_CHECKS: &[Check] =
    &[Check::Item(field_checks::unmatched), Check::Item(block_checks::incomplete)];
pub const IMMEDIATE_CHECKS: &[Check] = &[Check::Item(field_checks::immediate)];
pub const IMPOSSIBLE_CHECKS: &[Check] = &[Check::Item(block_checks::contradictory)];
pub const NO_EFFECT_CHECKS: &[Check] = &[Check::Item(block_checks::ignored)];
