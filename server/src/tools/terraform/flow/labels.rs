//! A route as the labelled places of a finding.

use super::route::{Route, SourceKind};
use crate::analysis::Finding;

/// A longer route is shown by its first steps and its last, so that the output grows no faster than the input.
const MOST_STEPS: usize = 4;

impl Route<'_> {
    /// Labels the block that the value comes from, and then the steps that the value passes through.
    pub fn add_labels(&self, mut finding: Finding) -> Finding {
        if let Some(declared) = self.declared {
            finding = finding.related_in(declared.header(), self.source_label());
        }
        let steps: Vec<_> = self.via.steps().collect();
        let left_out = steps.len().saturating_sub(MOST_STEPS);
        for (index, step) in steps.iter().enumerate() {
            let others = match left_out {
                _ if index < MOST_STEPS - 1 => String::new(),
                _ if index < steps.len() - 1 => continue,
                0 => String::new(),
                1 => "1 more step, and then ".to_owned(),
                _ => format!("{left_out} more steps, and then "),
            };
            let label = format!("The value passes through {others}`{}`.", step.address);
            finding = finding.related_in(step.place.clone(), label);
        }
        finding
    }

    fn source_label(&self) -> String {
        let address = &self.address;
        match self.origin {
            SourceKind::Stored { .. } => format!("The value comes from `{address}`, which the state holds."),
            SourceKind::Variable if !self.is_ephemeral_variable() => {
                format!("The value comes from `{address}`, which is not ephemeral.")
            }
            _ => format!("The value comes from `{address}`, which is ephemeral."),
        }
    }
}
