//! A resource's effective waits, in full.

use super::table::table;
use crate::analysis::Proposal;
use crate::ide::markdown::escape;
use crate::ide::waits::{is_applied, overridden, steps, upjet_timeouts};
use crate::rules::{self, Severity, Subject};
use crate::runtime::annotation::{Key, Operation};
use crate::runtime::duration;
use crate::runtime::upjet::{DEADLINE, ignores_deadline};
use crate::text::either;

pub const WRONG: &str = "**This `waitFor` does not work as written.** Its finding says what happens instead.";

pub fn has_wrong_wait_for(subject: &Subject) -> bool {
    let values = subject.resource.annotation_values(Key::WaitFor);
    let spans: Vec<_> = values.map(|(_, text)| text.span).collect();
    !spans.is_empty()
        && rules::check(subject).iter().any(|finding| {
            finding.severity >= Severity::Warning && spans.iter().any(|span| span.covers(finding.span))
        })
}

pub fn pulumi(subject: &Subject) -> Option<String> {
    let is_wrong = has_wrong_wait_for(subject);
    let rows = steps(subject).map(|step| {
        let timeout =
            step.timeout.map(|(length, source)| format!("{} ({source})", duration::in_words(length)));
        let waits_for = if is_wrong && step.decided_by == Key::WaitFor.short_name() {
            "a `waitFor` that does not work as written".to_owned()
        } else {
            format!("{} ({})", escape(&step.waits_for), step.decided_by)
        };
        [step.operation.name().to_owned(), waits_for, timeout.unwrap_or_default()]
    });
    let mut text = format!(
        "{}\nWith {}.",
        table(["On", "Pulumi waits for", "At most"], &rows),
        escape(&subject.context.provider_name())
    );
    let unused = overridden(subject);
    if !unused.is_empty() {
        text += &format!(
            " Overridden or ignored here: {}.",
            either(unused.iter().map(|key| key.short_name())).replace(" or ", " and ")
        );
    }
    is_applied(subject.resource).then_some(text)
}

pub fn upjet(subject: &Subject) -> Option<String> {
    let has_deadline = !subject.resource.gvk().is_some_and(ignores_deadline);
    let rows = Operation::ALL.map(|operation| {
        let own =
            upjet_timeouts(subject).find(|(set_for, ..)| *set_for == operation).map(|(.., length)| length);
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
    subject.resource.is_upjet().then(|| format!("{}\n{layers}", table(["On", "upjet's timeout"], &rows)))
}
