//! Helm's hooks, and its policy for keeping an object.

mod annotations;
pub mod hooks;
#[cfg(test)]
mod tests;

pub use annotations::HOOK_KEY;

use crate::analysis::{AnnotationTable, Tool};

pub struct Helm;

impl Tool for Helm {
    fn annotations(&self) -> Option<&'static AnnotationTable> {
        Some(&annotations::TABLE)
    }
}
