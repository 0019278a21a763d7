//! Checks Argo CD's sync waves, hooks, sync options and compare options.

mod annotations;
mod application;
mod hooks;
mod options;
#[cfg(test)]
mod tests;

use crate::analysis::{AnnotationTable, DeploymentReader, Help, ObjectSubject, Secrets, Tool};
use crate::project::{Deployers, DeploymentKind};

pub struct ArgoCd;

impl Tool for ArgoCd {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&application::Applications)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for ArgoCd {
    fn may_deploy(&self, _: ObjectSubject, text: &str, known: &Deployers) -> bool {
        known.include(DeploymentKind::ArgoCdApplication) || text.contains("argocd.argoproj.io/")
    }
}

impl Secrets for ArgoCd {}
