//! Reads and raises the version of a write-only attribute, for the rules that compare it with git.

use crate::analysis::{Finding, Fix, Slot};
use crate::model::{Edit, Entry, Node, Value};

pub(super) fn literal(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Number(decimal) => Some(decimal),
        _ => node.text(),
    }
}

pub(super) fn number_in(version: &Node) -> Option<i64> {
    literal(version)?.parse().ok()
}

/// Adds the fix that sets the version to `next`, and a label on the version's value if that is written elsewhere.
pub(super) fn with_raise(finding: Finding, slot: &Slot, version: &Entry, next: Option<i64>) -> Finding {
    let (definition, raise) =
        slot.handling.version_definition(version, next).map(|one| (one.place, one.raise)).unzip();
    let fix = next.map(|next| {
        let raised = if version.value.as_str().is_some() {
            Edit::set(&version.value, &*next.to_string())
        } else {
            Edit::set(&version.value, next)
        };
        let title = format!("Raise `{}` to {next}", slot.spelled(&version.key));
        match raise.flatten() {
            Some(migration) => Fix::migrate(title, migration),
            None => Fix::new(title, [raised]),
        }
    });
    match definition {
        Some(place) => finding.fix(fix).related_in(place, "The version's value is written here."),
        None => finding.fix(fix),
    }
}
