//! Tests a live object against a wait, in the steps that Pulumi and kubectl share.

use serde_json::Value;

use crate::text::{code, either};

pub struct Match {
    pub holds: bool,
    /// The reason says what was found, and why that meets the wait or does not.
    pub reason: String,
    /// If this is set, the wait is on a secret, so its expression may spell the secret out.
    pub is_secret: bool,
}

impl Match {
    pub fn new(holds: bool, reason: String) -> Self {
        Self { holds, reason, is_secret: false }
    }
}

/// Returns a failed match if the controller has not yet seen the object's newest generation.
pub fn stale(object: &Value, observed: &Value) -> Option<Match> {
    let (observed, current) = (observed.as_i64()?, object["metadata"]["generation"].as_i64()?);
    (observed < current).then(|| {
        Match::new(
            false,
            format!("the controller has seen generation {observed}, and the object is at {current}"),
        )
    })
}

/// Tests whether the object's condition `name` has the status `wanted`, ignoring case.
pub fn condition(name: &str, wanted: &str, object: &Value) -> Match {
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let listed = object["status"]["conditions"].as_array().into_iter().flatten();
    let all: Vec<_> = listed
        .filter_map(|condition| Some((condition["type"].as_str()?, condition["status"].as_str()?, condition)))
        .collect();
    let Some(&(found, status, condition)) = all.iter().find(|(found, ..)| same(found, name)) else {
        let reason = if all.is_empty() {
            "the object has no conditions".to_owned()
        } else {
            format!("there is no condition {}, only {}", code(name), either(all.iter().map(|found| found.0)))
        };
        return Match::new(false, reason);
    };
    let observed = condition.get("observedGeneration").unwrap_or(&object["status"]["observedGeneration"]);
    stale(object, observed).unwrap_or_else(|| {
        compared(format!("the condition {} is {}", code(found), code(status)), same(status, wanted), wanted)
    })
}

/// Builds a match from the words for what was `found`, and adds the `wanted` value if the wait does not hold.
pub fn compared(found: String, holds: bool, wanted: &str) -> Match {
    Match::new(holds, if holds { found } else { format!("{found}, not {}", code(wanted)) })
}
