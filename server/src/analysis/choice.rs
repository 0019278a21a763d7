//! A choice is a value that can be suggested and explained.

use super::Proposal;

pub struct Choice {
    pub value: &'static str,
    /// This phrase follows the value in a sentence.
    pub meaning: &'static str,
    pub proposal: Option<Proposal>,
}

impl Choice {
    pub const CONDITION_STATUSES: &[Self] = &[
        Self::new("True", "means that the condition holds"),
        Self::new("False", "means that the condition does not hold"),
        Self::new("Unknown", "means that the controller cannot tell"),
    ];

    pub const fn new(value: &'static str, meaning: &'static str) -> Self {
        Self { value, meaning, proposal: None }
    }
}
