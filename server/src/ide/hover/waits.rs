//! A resource's effective waits, in full.

use crate::ide::markdown::escape;
use crate::ide::waits::{is_applied, overridden, steps, upjet_timeouts};
use crate::rules::{Proposal, Subject};
use crate::runtime::annotation::Operation;
use crate::runtime::duration::{self, UPJET_CEILING};
use crate::text::either;

pub fn pulumi(subject: &Subject) -> Option<String> {
    let rows = steps(subject).map(|step| {
        let timeout =
            step.timeout.map(|(length, source)| format!("{} ({source})", duration::in_words(length)));
        format!(
            "| {} | {} ({}) | {} |",
            step.operation.name(),
            escape(&step.waits_for),
            step.decided_by,
            timeout.unwrap_or_default()
        )
    });
    let mut text = format!(
        "| On | Pulumi waits for | At most |\n| :-- | :-- | :-- |\n{}\n\nWith {}.",
        rows.join("\n"),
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
    let rows = Operation::ALL.map(|operation| {
        let own =
            upjet_timeouts(subject).find(|(set_for, ..)| *set_for == operation).map(|(.., length)| length);
        let timeout = match own {
            Some(length) if !subject.context.has(Proposal::UpjetTimeouts) => {
                format!("the provider's own; {} is only a proposal", duration::spell(length))
            }
            Some(length) if length > UPJET_CEILING && operation != Operation::Read => {
                format!("{}, cut to 1 hour", duration::in_words(length))
            }
            Some(length) => duration::in_words(length),
            None => "the provider's own".to_owned(),
        };
        format!("| {} | {timeout} |", operation.name())
    });
    let layers = "The provider's own is its author's setting, or else the Terraform provider's default. \
                  An asynchronous create, update or delete ends after one hour regardless.";
    subject
        .resource
        .is_upjet()
        .then(|| format!("| On | upjet's timeout |\n| :-- | :-- |\n{}\n\n{layers}", rows.join("\n")))
}
