//! Argo CD's waves, hooks, and sync and compare options.

mod annotations;
mod hooks;
mod options;
#[cfg(test)]
mod tests;

use crate::analysis::{AnnotationTable, Tool};

pub struct ArgoCd;

impl Tool for ArgoCd {
    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}
