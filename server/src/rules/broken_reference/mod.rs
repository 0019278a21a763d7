mod keys;
mod near_misses;
mod prerequisites;
mod rule;

pub use rule::RULE;

use crate::analysis::{Check, Context, DeploymentFinding};
use crate::project::Relations;

pub const CHECKS: &[Check] = &[
    Check::Relations(check),
    Check::Deployment(prerequisites::check),
    Check::DeploymentEdit(prerequisites::check_edit),
];

fn check(relations: &Relations, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    keys::check(relations, findings);
    near_misses::check_names(relations, findings);
    near_misses::check_selectors(relations, findings);
}
