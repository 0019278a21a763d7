//! Finds the `--timeout` of a `helm` command.

use crate::analysis::{Context, Finding};
use crate::model::{Item, Node};
use crate::rules::timeout_duration;

const VERBS: [&str; 6] = ["install", "upgrade", "rollback", "uninstall", "delete", "test"];
/// Only Helm 2 has these flags, and its timeout is a number of seconds.
const HELM_2_FLAGS: [&str; 5] = ["--name", "--tiller-namespace", "--tls", "--purge", "--recreate-pods"];
const FLAG: &str = "--timeout";

pub fn may_set_timeout(text: &str) -> bool {
    text.contains(FLAG)
        && text.contains("helm ")
        && !["tiller", "Tiller", "helm init"].iter().any(|sign| text.contains(sign))
}

/// Returns each word of a `helm` command that ends with a timeout, and the offset at which the timeout starts.
pub fn timeouts(item: &Item) -> Vec<(&Node, usize)> {
    let Item::Command(command) = item else { return Vec::new() };
    let words: Vec<_> =
        command.entries().iter().map(|word| (&word.value, word.value.text().unwrap_or_default())).collect();
    let is_flag_of_helm_2 =
        |(_, text): &(_, &str)| text.split('=').next().is_some_and(|name| HELM_2_FLAGS.contains(&name));
    // A plugin, such as `helm diff upgrade`, has flags of its own.
    let [(_, "helm"), (_, verb), ..] = words[..] else { return Vec::new() };
    if !VERBS.contains(&verb) || words.iter().any(is_flag_of_helm_2) {
        return Vec::new();
    }
    let value = |pair: &[(&'_ Node, &str)]| match pair[1].1.strip_prefix(FLAG) {
        Some(rest) if rest.starts_with('=') => Some(FLAG.len() + 1),
        _ => (pair[0].1 == FLAG).then_some(0),
    };
    words.windows(2).filter_map(|pair| Some((pair[1].0, value(pair)?))).collect()
}

pub fn check(item: &Item, _: &Context, findings: &mut Vec<Finding>) {
    for (word, start) in timeouts(item) {
        findings.extend(timeout_duration::in_flag("Helm", word, start));
    }
}
