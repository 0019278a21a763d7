//! What one value means.

use crate::analysis::Proposal;
use crate::ide::markdown::code;
use crate::rules::Subject;
use crate::runtime::annotation::{DeletionPolicy, Key, timeout_seconds};
use crate::runtime::duration::{self, SECOND};
use crate::runtime::skip_await::{READY_AT_ONCE, SkipAwait};
use crate::runtime::wait_for::{self, Expression, WaitFor};

pub fn describe(key: Key, value: &str, subject: &Subject) -> Option<String> {
    let meaning = match key {
        Key::UpjetTimeout(_) => return duration(value),
        Key::WaitFor if value == READY_AT_ONCE => {
            "holds as soon as the controller has seen the object. The delete is still awaited, and a refresh still runs the built-in check".to_owned()
        }
        Key::WaitFor => return expressions(value, subject),
        Key::TimeoutSeconds => {
            format!("is {}", duration::in_words(timeout_seconds(value)?.checked_mul(SECOND)?))
        }
        Key::DeletionPropagationPolicy => policy(DeletionPolicy::parse(value)?).to_owned(),
        Key::SkipAwait => match SkipAwait::parse(value).ok()? {
            SkipAwait::True => return None,
            mode @ SkipAwait::Modes { .. } if !subject.context.has(Proposal::SkipAwaitModes) => {
                format!("{}, but is **only a proposal**: released providers ignore it", skip_await(mode))
            }
            mode => skip_await(mode).to_owned(),
        },
        _ => return None,
    };
    Some(format!("{} {meaning}.", code(value)))
}

pub fn duration(value: &str) -> Option<String> {
    Some(format!("{} is {}.", code(value), duration::in_words(duration::parse(value).ok()?)))
}

pub fn policy(policy: DeletionPolicy) -> &'static str {
    match policy {
        DeletionPolicy::Foreground => "keeps the object until its dependents are gone",
        DeletionPolicy::Background => "removes the object first, and its dependents afterwards",
        DeletionPolicy::Orphan => "leaves its dependents behind",
    }
}

pub fn skip_await(value: SkipAwait) -> &'static str {
    match value {
        SkipAwait::True => "skips the wait",
        SkipAwait::False => "waits as usual",
        SkipAwait::Modes { ready: true, delete: true } => "skips every wait",
        SkipAwait::Modes { ready: true, .. } => "skips the wait on create and update",
        SkipAwait::Modes { .. } => "skips the wait on delete",
    }
}

fn expressions(value: &str, subject: &Subject) -> Option<String> {
    let parsed = wait_for::is_within_limits(value).then(|| WaitFor::read(value, &subject.dialects()))?;
    let each = parsed.sound().map(|(element, expression)| {
        let quote = |span| code(&element.text[span]);
        match expression {
            Expression::Condition { name, status } => {
                format!("the condition {} is {}", quote(*name), status.map_or("`True`".to_owned(), quote))
            }
            Expression::Path(wait) => match wait.value {
                Some(value) => format!("the first match of {} is {}", quote(wait.subject), quote(value)),
                None => format!("{} exists", quote(wait.subject)),
            },
        }
    });
    let each: Vec<_> = each.collect();
    (!each.is_empty() && each.len() == parsed.parts.len())
        .then(|| format!("This holds when {}.", each.join(", and ")))
}
