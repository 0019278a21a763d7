//! The annotations that a code action can add.

use super::awaited::{effective_waits, readiness_skip, skips_readiness, waits_with_skip_await};
use super::deletion_policy::DeletionPolicy;
use super::keys;
use super::precedence::Until;
use super::wait_grammar::wait_context;
use crate::analysis::{ObjectSubject, Offer};
use crate::catalog::ReadyMade;

pub fn offers(subject: ObjectSubject) -> Vec<Offer> {
    let mut offers = Vec::new();
    if !skips_readiness(subject) {
        for wait in wait_context(subject).ready_made().into_iter().filter(ReadyMade::is_on_status).take(8) {
            let title = format!("Wait for `{}` in Pulumi ({})", wait.expression, wait.means);
            offers.push(Offer::new(title, keys::WAIT_FOR, &wait.expression));
        }
    }
    offers.extend(skips(subject));
    offers.push(Offer::new("Set a timeout for Pulumi's waits", keys::TIMEOUT_SECONDS, "300"));
    let background = DeletionPolicy::Background.name();
    offers.push(Offer::new("Delete in the background, in Pulumi", keys::DELETION_POLICY, background));
    offers
}

/// Each title says what `skipAwait` does on this kind. Where it does nothing, there is no offer.
fn skips(subject: ObjectSubject) -> Vec<Offer> {
    const READINESS_ONLY: &str = "Skip the readiness wait only, in Pulumi";
    let delete = waits_with_skip_await(subject, "true").delete.until;
    let awaits_readiness = !matches!(effective_waits(subject).create.until, Until::Nothing | Until::Skipped);
    let skip_await = |title| Offer::new(title, keys::SKIP_AWAIT, "true");
    let mut offers = Vec::new();
    if awaits_readiness && matches!(delete, Until::Skipped | Until::Unknown) {
        offers.extend(readiness_skip(subject).map(|(key, value)| Offer::new(READINESS_ONLY, key, value)));
    }
    match delete {
        Until::Skipped => offers.push(skip_await("Skip all waits in Pulumi")),
        _ if !awaits_readiness => {}
        Until::Unknown => {
            offers.push(skip_await("Skip the readiness wait, and perhaps the delete's, in Pulumi"))
        }
        _ => offers.push(skip_await(READINESS_ONLY)),
    }
    offers
}
