//! Parses the value of `pulumi.com/skipAwait`, including the modes that pulumi-kubernetes pull request 3147 proposes.

use crate::analysis::{Choice, Context, Proposal};
use crate::text::{Span, intended_flag, nearest};

/// This `waitFor` holds at once, and so skips the readiness wait on released providers.
pub const READY_AT_ONCE: &str = "jsonpath={.metadata.name}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipAwait {
    True,
    False,
    Modes { ready: bool, delete: bool },
}

impl SkipAwait {
    /// Parses the annotation's value. An error holds the part of `text` at fault.
    pub fn parse(text: &str) -> Result<Self, Span> {
        match text {
            "true" => return Ok(Self::True),
            "false" => return Ok(Self::False),
            _ if !text.contains(',') && text != text.trim() => return Err(Span::of(text)),
            _ => {}
        }
        let (mut ready, mut delete) = (false, false);
        let mut start = 0;
        for mode in text.split(',') {
            match mode.trim() {
                "ready" => ready = true,
                "delete" => delete = true,
                "" => return Err(Span::of(text)),
                _ => return Err(Span::of(mode).shifted(start).trimmed(text)),
            }
            start += mode.len() + 1;
        }
        Ok(Self::Modes { ready, delete })
    }
}

/// Returns the valid value that is closest to the invalid `text`.
pub fn intended(text: &str) -> Option<String> {
    if let Some(flag) = intended_flag(text) {
        return Some(flag.to_owned());
    }
    let mut modes = Vec::new();
    for word in text.split([',', ' ', ';', '|', '\n']).filter(|word| !word.is_empty()) {
        let mode = match word.to_lowercase().as_str() {
            "true" | "all" | "both" => return Some("true".to_owned()),
            "readiness" | "create" | "update" => "ready",
            "deletion" | "destroy" => "delete",
            word => nearest(word, ["ready", "delete"])?,
        };
        if !modes.contains(&mode) {
            modes.push(mode);
        }
    }
    (!modes.is_empty()).then(|| modes.join(","))
}

pub const CHOICES: [Choice; 5] = [
    Choice::new("true", "skips the wait"),
    Choice::new("false", "waits as usual"),
    mode("ready", "skips the wait on create and update"),
    mode("delete", "skips the wait on delete"),
    mode("ready,delete", "skips every wait"),
];

const fn mode(value: &'static str, meaning: &'static str) -> Choice {
    Choice { value, meaning, proposal: Some(Proposal::SkipAwaitModes) }
}

/// Says what `value` does, for a hover. Returns `None` for `true`, which the annotation's own help explains.
pub fn meaning(value: &str, context: &Context) -> Option<String> {
    let parsed = SkipAwait::parse(value).ok().filter(|parsed| *parsed != SkipAwait::True)?;
    let choice = CHOICES.iter().find(|choice| SkipAwait::parse(choice.value) == Ok(parsed))?;
    let is_unreleased = choice.proposal.is_some_and(|proposal| !context.has(proposal));
    let note = if is_unreleased { ", but is **only a proposal**: released providers ignore it" } else { "" };
    Some(format!("{}{note}", choice.meaning))
}
