mod cycles;
mod rule;
mod stages;
mod steps;
#[cfg(test)]
mod tests;

pub use rule::RULE;

use crate::analysis::Check;

pub const CHECKS: &[Check] =
    &[Check::Relations(steps::check), Check::Deployment(stages::check), Check::Deployment(cycles::check)];
