//! Checks Helm's hooks, and its policy for keeping an object.

mod annotations;
mod chart;
pub mod hooks;
#[cfg(test)]
mod tests;

pub use annotations::HOOK_KEY;

use crate::analysis::{AnnotationTable, DeploymentReader, Help, ObjectSubject, Secrets, Tool};
use crate::project::Deployers;
use crate::tools::kubernetes::folders::is_in_chart;

pub struct Helm;

impl Tool for Helm {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&chart::Charts)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for Helm {
    fn may_deploy(&self, ObjectSubject { context, .. }: ObjectSubject, text: &str, _: &Deployers) -> bool {
        is_in_chart(&context.sources, context.file.folder()) || text.contains(HOOK_KEY)
    }
}

impl Secrets for Helm {}
