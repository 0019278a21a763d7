//! Tests a live object against an expression, as the provider does.

use serde_json::Value;

use super::{WaitParser, misread};
use crate::analysis::live_match::{Match, compared, condition, stale};
use crate::analysis::live_secrets::is_secret_in;
use crate::model::jsonpath::Query;
use crate::model::{Expression, PathWait, as_go_prints};
use crate::text::code;

/// Tests `object` against `expression`. Returns `None` for a path that only kubectl's parser understands.
pub fn matches(text: &str, expression: &Expression, parser: WaitParser, object: &Value) -> Option<Match> {
    Some(match expression {
        Expression::Condition { name, status } => {
            condition(&text[*name], status.map_or("True", |status| &text[status]), object)
        }
        Expression::Cel(_) => return None,
        Expression::Path(PathWait { braces: None, .. }) => {
            Match::new(true, "without braces, the path is read as plain text".to_owned())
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

fn path(text: &str, wait: &PathWait, query: &Query, object: &Value) -> Match {
    let nodes = query.select(object);
    let Some(first) = nodes.first() else {
        let prefix = |length: usize| Query { segments: query.segments[..length].to_vec(), ..query.clone() };
        let failing = (1..=query.segments.len()).find(|&length| prefix(length).select(object).is_empty());
        let step = failing.map_or(query.span, |length| query.segments[length - 1].span);
        return Match::new(false, format!("the path selects nothing at the step {}", code(&text[step])));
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
