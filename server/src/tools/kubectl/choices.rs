//! Suggests flags, timeouts and resource types for a word of a command. The value of `--for` is completed as a wait.

use super::invocation::{Invocation, Verb};
use crate::analysis::WordChoice;
use crate::catalog::names;
use crate::model::duration::{self, MINUTE};
use crate::model::{Item, Node};

pub const ROLLED_OUT: [&str; 3] = ["deployment", "statefulset", "daemonset"];
const AWAITED: [&str; 8] = ["pod", "deployment", "job", "service", "node", "crd", "pvc", "namespace"];

pub fn of(item: &Item, word: &Node) -> Vec<WordChoice> {
    let Some((call, text)) = Invocation::of(item).zip(word.text()) else { return Vec::new() };
    let choice = |start, text: &str, detail: &str| WordChoice {
        start,
        text: text.to_owned(),
        detail: detail.to_owned(),
    };
    if let Some(value) = call.values("--timeout").into_iter().find(|value| value.node.span == word.span) {
        // A number that is begun needs only its unit.
        let lengths = [1, 5, 10]
            .map(|minutes| minutes * MINUTE)
            .into_iter()
            .filter(|_| !value.text().starts_with(|c: char| c.is_ascii_digit()));
        return lengths
            .map(|length| choice(value.start, &duration::spell(length), &duration::in_words(length)))
            .collect();
    }
    if call.unknown_flags.iter().any(|flag| flag.node.span == word.span) && !text.contains('=') {
        let flags = [("--for=", "what to wait for"), ("--timeout=", "how long to wait")];
        let own = flags.into_iter().filter(|(name, _)| {
            let name = name.trim_end_matches('=');
            call.verb.flags().any(|flag| flag.name == name) && call.given(name).is_none()
        });
        return own
            .filter(|(name, _)| name.starts_with(text))
            .map(|(name, detail)| choice(0, name, detail))
            .collect();
    }
    if call.targets.first().is_none_or(|first| first.node.span != word.span)
        || text.contains('/')
        || call.may_have_earlier_target
    {
        return Vec::new();
    }
    if call.verb == Verb::RolloutStatus {
        return ROLLED_OUT.map(|name| choice(0, name, "built in")).into();
    }
    let custom = names::bundled()
        .map(|name| choice(0, &format!("{}.{}", name.plural, name.gvk.group), &name.gvk.kind));
    AWAITED.into_iter().map(|name| choice(0, name, "built in")).chain(custom).collect()
}
