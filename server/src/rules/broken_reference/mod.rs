mod keys;
mod near_misses;
mod rule;

pub use rule::RULE;

use crate::analysis::{Check, Context, DeploymentFinding};
use crate::project::Relations;

pub const CHECKS: &[Check] = &[Check::Relations(check)];

fn check(relations: &Relations, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    keys::check(relations, findings);
    near_misses::check_names(relations, findings);
    near_misses::check_selectors(relations, findings);
}
