//! Checks Argo CD's sync waves, hooks, sync options and compare options.

mod annotations;
mod application;
mod hooks;
mod options;
#[cfg(test)]
mod tests;

use crate::analysis::{AnnotationTable, DeploymentReader, Help, Secrets, Tool};

pub struct ArgoCd;

impl Tool for ArgoCd {
    fn deployments(&self) -> Option<&'static dyn DeploymentReader> {
        Some(&application::Applications)
    }

    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}

impl Help for ArgoCd {}

impl Secrets for ArgoCd {}
