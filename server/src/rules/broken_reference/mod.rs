mod keys;
mod near_misses;
mod rule;

pub use rule::RULE;

use crate::analysis::{Check, Context, DeploymentFinding};
use crate::project::{Deployment, Relations};

pub const CHECKS: &[Check] = &[Check::Deployment(check)];

fn check(deployment: &Deployment, _: &Context, findings: &mut Vec<DeploymentFinding>) {
    for relations in &Relations::of(deployment) {
        keys::check(relations, findings);
        near_misses::check_names(relations, findings);
        near_misses::check_selectors(relations, findings);
    }
}
