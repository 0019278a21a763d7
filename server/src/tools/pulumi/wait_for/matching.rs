//! Whether an object satisfies an expression, decided as the provider decides it.

use serde_json::Value;

use super::secrets::is_secret_in;
use super::{WaitParser, misread};
use crate::model::jsonpath::Query;
use crate::model::{Expression, PathWait, as_go_prints};
use crate::text::{code, either};

pub struct Match {
    pub holds: bool,
    /// What was found, and why that is or is not enough.
    pub reason: String,
    /// It is about a secret, which the expression may spell out.
    pub is_secret: bool,
}

impl Match {
    fn new(holds: bool, reason: String) -> Self {
        Self { holds, reason, is_secret: false }
    }
}

/// `None` for a path that only kubectl's parser understands.
pub fn matches(text: &str, expression: &Expression, parser: WaitParser, object: &Value) -> Option<Match> {
    Some(match expression {
        Expression::Condition { name, status } => {
            condition(&text[*name], status.map_or("True", |status| &text[status]), object)
        }
        Expression::Path(PathWait { braces: None, .. }) => {
            Match::new(true, "without braces the path is plain text".to_owned())
        }
        Expression::Path(wait)
            if parser == WaitParser::Legacy && misread::dotted_name_in_brackets(wait).is_some() =>
        {
            Match::new(false, "the path selects nothing".to_owned())
        }
        Expression::Path(wait) => {
            let found = path(text, wait, wait.query.as_ref()?, object);
            let stale = stale(object, &object["status"]["observedGeneration"]);
            Match { is_secret: found.is_secret, ..stale.unwrap_or(found) }
        }
    })
}

fn stale(object: &Value, observed: &Value) -> Option<Match> {
    let (observed, current) = (observed.as_i64()?, object["metadata"]["generation"].as_i64()?);
    (observed < current).then(|| {
        Match::new(
            false,
            format!("the controller has seen generation {observed}, and the object is at {current}"),
        )
    })
}

fn condition(name: &str, wanted: &str, object: &Value) -> Match {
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

fn compared(found: String, holds: bool, wanted: &str) -> Match {
    Match::new(holds, if holds { found } else { format!("{found}, not {}", code(wanted)) })
}

fn path(text: &str, wait: &PathWait, query: &Query, object: &Value) -> Match {
    let nodes = query.select(object);
    let Some(first) = nodes.first() else {
        let prefix = |length: usize| Query { segments: query.segments[..length].to_vec(), ..query.clone() };
        let failing = (1..=query.segments.len()).find(|&length| prefix(length).select(object).is_empty());
        let step = failing.map_or(query.span, |length| query.segments[length - 1].span);
        return Match::new(false, format!("the path selects nothing from {} on", code(&text[step])));
    };
    let which = if nodes.len() > 1 {
        format!("the first of {} matches", nodes.len())
    } else {
        "the match".to_owned()
    };
    let shape = if first.is_array() { "a list" } else { "an object" };
    match (as_go_prints(first), wait.value.map(|value| &text[value])) {
        (None, None) => Match::new(true, format!("{which} is {shape}")),
        (None, Some(_)) => Match::new(false, format!("{which} is {shape}, which never equals a value")),
        (Some(found), wanted) if is_secret_in(object, first) => {
            let holds = wanted.is_none_or(|wanted| wanted == found);
            let outcome = if holds { "" } else { ", and differs from the value" };
            Match { is_secret: true, ..Match::new(holds, format!("{which} is a secret{outcome}")) }
        }
        (Some(found), wanted) => compared(
            format!("{which} is {}", code(&found)),
            wanted.is_none_or(|wanted| wanted == found),
            wanted.unwrap_or_default(),
        ),
    }
}
