//! Describes an object's effective waits in the few words of an inlay hint. The time is first, as editors cut hints.

use super::annotations::TABLE;
use super::awaited::{effective_waits, overridable, with_seen_options};
use super::deletion_policy::DeletionPolicy;
use super::keys::CUSTOM_TIMEOUTS;
use super::precedence::{EffectiveWaits, Until};
use super::skip_await::READY_AT_ONCE;
use super::summary::{INVALID, waits_for};
use crate::analysis::ObjectSubject;
use crate::model::{Entry, duration};

pub fn hints(subject: ObjectSubject) -> Vec<String> {
    let object = &with_seen_options(subject.object);
    let may_differ = !overridable(&subject.object.options, [CUSTOM_TIMEOUTS]).is_empty();
    let subject = ObjectSubject { object, ..subject };
    let decides_a_wait = |entry: &Entry| TABLE.row(&entry.key).is_some_and(|row| row.shows_summary);
    if !object.annotations().any(decides_a_wait)
        && object.option("customTimeouts").entry().is_none()
        && object.skipped_by.is_none()
    {
        return Vec::new();
    }
    let mut hints: Vec<_> = [readiness_hint(subject), delete_hint(subject)].into_iter().flatten().collect();
    if may_differ && hints.iter().any(|hint| hint.contains("waits for")) {
        hints.push("unless hidden options override the timeout".to_owned());
    }
    hints
}

fn readiness_hint(subject: ObjectSubject) -> Option<String> {
    const LONGEST: usize = 60;
    let EffectiveWaits { create, update, .. } = effective_waits(subject);
    let mut awaited = match create.until {
        Until::Unknown => return None,
        Until::Skipped | Until::Nothing | Until::Expression(READY_AT_ONCE) => {
            return Some("readiness not awaited".to_owned());
        }
        until => waits_for(until, subject),
    };
    if awaited == INVALID {
        return Some("fails: its waitFor is invalid".to_owned());
    }
    if let Some((cut, _)) = awaited.char_indices().nth(LONGEST) {
        awaited.replace_range(cut.., "…");
    }
    Some(match [create, update].map(|wait| wait.timeout.map(|(length, _)| duration::spell(length))) {
        [Some(first), Some(later)] if first != later => {
            format!("{first} (update {later}): waits for {awaited}")
        }
        [Some(length), Some(_)] => format!("{length}: waits for {awaited}"),
        _ => format!("waits for {awaited}"),
    })
}

fn delete_hint(subject: ObjectSubject) -> Option<String> {
    match effective_waits(subject).delete.until {
        Until::Skipped => Some("delete not awaited".to_owned()),
        Until::NotDeleted => Some("never deleted".to_owned()),
        Until::Gone(Some(policy)) if policy != DeletionPolicy::Foreground => {
            Some(format!("{} delete", policy.name()))
        }
        _ => None,
    }
}
