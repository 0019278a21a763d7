//! Suggests flags, timeouts and resource types for a word of a command. The value of `--for` is completed as a wait.

use super::invocation::{Invocation, Verb};
use crate::analysis::{WordChoice, WordChoices};
use crate::catalog::{built_in_kinds, names};
use crate::model::duration::{self, MINUTE};
use crate::model::{Item, Node};

pub const ROLLED_OUT: [&str; 3] = ["deployment", "statefulset", "daemonset"];
const AWAITED: [&str; 8] = ["pod", "deployment", "job", "service", "node", "crd", "pvc", "namespace"];

pub fn of(item: &Item, word: &Node) -> WordChoices {
    let Some((call, text)) = Invocation::of(item).zip(word.text()) else { return WordChoices::default() };
    let choices = choices(&call, word, text);
    let is_type = call.targets.first().is_some_and(|first| first.node.span == word.span);
    WordChoices { choices, also_valid: if is_type { other_names() } else { Vec::new() } }
}

/// Returns every name of a known type that is finished without a group.
fn other_names() -> Vec<String> {
    let plurals = AWAITED.iter().chain(&ROLLED_OUT).map(|name| format!("{name}s"));
    let short_names = names::SHORT_NAMES.iter().map(|&(short, _)| short.to_owned());
    let built_in = built_in_kinds().map(|gvk| gvk.kind.to_lowercase());
    plurals.chain(short_names).chain(built_in).chain(names::bundled().flat_map(|name| name.all())).collect()
}

fn choices(call: &Invocation, word: &Node, text: &str) -> Vec<WordChoice> {
    let choice = |start, text: &str, detail: &str| WordChoice {
        start,
        text: text.to_owned(),
        detail: detail.to_owned(),
    };
    if let Some(value) = call.values("--timeout").into_iter().find(|value| value.node.span == word.span) {
        // A number that is begun is the author's own, so only that number is offered, which closes the list.
        if value.text().starts_with(|c: char| c.is_ascii_digit()) {
            return vec![choice(value.start, value.text(), "")];
        }
        let lengths = [1, 5, 10].map(|minutes| minutes * MINUTE).into_iter();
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
