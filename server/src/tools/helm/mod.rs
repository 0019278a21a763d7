//! Checks Helm's hooks, and its policy for keeping an object.

mod annotations;
mod chart;
pub mod hooks;
#[cfg(test)]
mod tests;

pub use annotations::HOOK_KEY;

use crate::analysis::{AnnotationTable, DeploymentReader, Help, Secrets, Tool};

pub struct Helm;

impl Tool for Helm {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&chart::Charts)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for Helm {}

impl Secrets for Helm {}
