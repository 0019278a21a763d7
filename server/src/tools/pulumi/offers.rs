//! Lists the annotations that a code action can add.

use super::awaited::{effective_waits, is_awaited_by_default, skips_readiness, waits_with_skip_await};
use super::deletion_policy::DeletionPolicy;
use super::keys;
use super::precedence::{Decider, Until};
use super::skipping::{readiness_skip, skipping_may_race};
use super::wait_grammar::wait_context;
use crate::analysis::{ObjectSubject, Offer};
use crate::catalog::ReadyMade;

/// This is twice Pulumi's default timeout, so that the action cuts no wait short.
const LONGER_SECONDS: &str = "1200";

pub fn offers(subject: ObjectSubject) -> Vec<Offer> {
    let mut offers = Vec::new();
    // Any `waitFor` would turn the built-in wait off.
    if !skips_readiness(subject) && !is_awaited_by_default(subject) {
        for wait in wait_context(subject).ready_made().into_iter().filter(ReadyMade::is_on_status).take(8) {
            let title = format!("Wait for `{}` in Pulumi ({})", wait.expression, wait.means);
            offers.push(Offer::new(title, keys::WAIT_FOR, &wait.expression));
        }
    }
    offers.extend(skips(subject));
    let timeout = effective_waits(subject).create.timeout;
    let is_all_skipped = effective_waits(subject).all().iter().all(|wait| wait.until == Until::Skipped);
    if !is_all_skipped && !matches!(timeout, Some((_, Decider::FixedLimit | Decider::CustomTimeouts))) {
        offers.push(Offer::new("Set a timeout for Pulumi's waits", keys::TIMEOUT_SECONDS, LONGER_SECONDS));
    }
    let background = DeletionPolicy::Background.name();
    offers.push(Offer::new("Delete in the background, in Pulumi", keys::DELETION_POLICY, background));
    offers
}

/// Offers the ways to skip a wait. Each title says what `skipAwait` does on this kind. Nothing is offered that would
/// have no effect, or that may start a race.
fn skips(subject: ObjectSubject) -> Vec<Offer> {
    const READINESS_ONLY: &str = "Skip the readiness wait only, in Pulumi";
    let delete = waits_with_skip_await(subject, "true").delete.until;
    let awaits_readiness = !matches!(effective_waits(subject).create.until, Until::Nothing | Until::Skipped);
    let skip_await = |title| Offer::new(title, keys::SKIP_AWAIT, "true");
    let mut offers = Vec::new();
    if awaits_readiness && matches!(delete, Until::Skipped | Until::Unknown) {
        offers.extend(readiness_skip(subject).map(|(key, value)| Offer::new(READINESS_ONLY, key, value)));
    }
    if skipping_may_race(subject) || subject.object.may_have_annotation(keys::WAIT_FOR) {
        return offers;
    }
    match delete {
        Until::Skipped => offers.push(skip_await("Skip all waits in Pulumi")),
        _ if !awaits_readiness => {}
        Until::Unknown => {
            offers.push(skip_await("Skip the readiness wait, and perhaps the wait on delete, in Pulumi"))
        }
        _ => offers.push(skip_await(READINESS_ONLY)),
    }
    offers
}

#[cfg(test)]
mod tests {
    use crate::catalog::built_in_kinds;
    use crate::testing::Fixture;
    use crate::text::apply_edits;

    #[test]
    fn no_action_brings_a_finding_or_replaces_a_built_in_wait() {
        let mut actions = 0;
        for gvk in built_in_kinds().filter(|gvk| ["", "apps", "batch"].contains(&&*gvk.group)) {
            let version = format!("{}/{}", gvk.group, gvk.version);
            let text = format!(
                "apiVersion: {}\nkind: ‸{}\nmetadata:\n  name: a\n",
                version.trim_start_matches('/'),
                gvk.kind
            );
            for provider in ["3.30.1", "4.16.0", "4.18.3", "4.34.0"] {
                let fixture = Fixture::named("a.yaml", &text).provider(provider);
                for action in fixture.actions() {
                    let changed = apply_edits(fixture.file().text(), &action.edits[0].edits).unwrap();
                    Fixture::named("a.yaml", &changed).provider(provider).is_clean();
                    let replaces =
                        action.title.starts_with("Wait for") && super::super::kinds::has_built_in_wait(gvk);
                    assert!(!replaces, "{changed}");
                    actions += 1;
                }
            }
        }
        assert!(actions > 100);
    }
}
