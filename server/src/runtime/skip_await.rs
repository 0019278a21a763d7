//! The value of `pulumi.com/skipAwait`, with the modes that pull request 3147 proposes.

use super::annotation::intended_flag;
use crate::text::{Span, nearest};

/// A `waitFor` that holds at once, and so skips the readiness wait on released providers.
pub const READY_AT_ONCE: &str = "jsonpath={.metadata.name}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipAwait {
    True,
    False,
    Modes { ready: bool, delete: bool },
}

impl SkipAwait {
    /// Fails with the part of `text` at fault.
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

/// The valid value closest to an invalid one.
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
