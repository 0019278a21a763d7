//! How long upjet gives each operation, in words.

use super::timeouts::{self, DEADLINE, ignores_deadline};
use crate::analysis::{ObjectSubject, Proposal};
use crate::catalog::managed;
use crate::model::{Operation, duration};
use crate::text::markdown;

pub fn table(subject: ObjectSubject) -> Option<String> {
    if !managed::is_upjet(subject.object) {
        return None;
    }
    let has_deadline = !subject.object.gvk().is_some_and(ignores_deadline);
    let rows = Operation::ALL.map(|operation| {
        let own = timeouts::lengths(subject.object)
            .find(|(set_for, _)| *set_for == operation)
            .map(|(_, length)| length);
        let timeout = match own {
            Some(length) if !subject.context.has(Proposal::UpjetTimeouts) => {
                format!("the provider's own; {} is only a proposal", duration::spell(length))
            }
            Some(length) if has_deadline && length > DEADLINE && operation != Operation::Read => {
                format!("{}, cut to 1 hour", duration::in_words(length))
            }
            Some(length) => duration::in_words(length),
            None => "the provider's own".to_owned(),
        };
        [operation.name().to_owned(), timeout]
    });
    let deadline = if has_deadline {
        "An asynchronous create, update or delete has a deadline of one hour, which a few kinds ignore."
    } else {
        "This kind ignores upjet's deadline of one hour."
    };
    let layers = format!(
        "The provider's own is its author's setting, or else the Terraform provider's default. {deadline}"
    );
    Some(format!("{}\n{layers}", markdown::table(["On", "upjet's timeout"], &rows)))
}

pub fn hint(subject: ObjectSubject) -> Option<String> {
    let each: Vec<_> = timeouts::lengths(subject.object)
        .map(|(operation, length)| format!("{} {}", operation.name(), duration::spell(length)))
        .collect();
    let note = if subject.context.has(Proposal::UpjetTimeouts) { "" } else { " (ignored)" };
    (!each.is_empty()).then(|| format!("upjet {}{note}", each.join(", ")))
}
