//! Whole `waitFor` expressions that suit a resource.

use crate::catalog::{KindFacts, ReadyMade};
use crate::rules::Subject;
use crate::runtime::wait_for::WaitFor;

/// Those that the provider in use reads as written, best first.
pub fn ready_made(subject: &Subject) -> Vec<ReadyMade> {
    let mut waits = match subject.resource.gvk() {
        Some(gvk) if gvk.is_built_in() => {
            KindFacts::built_in(gvk).map(|facts| facts.waits.clone()).unwrap_or_default()
        }
        _ => {
            vec![ReadyMade { expression: "condition=Ready".to_owned(), means: "it reports Ready".to_owned() }]
        }
    };
    waits.retain(|wait| WaitFor::read(&wait.expression, &subject.dialects()).sound().count() == 1);
    waits
}
