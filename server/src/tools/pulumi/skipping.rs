//! Advises how to skip a wait without letting a replacement race the delete of the old object.

use super::awaited::{effective_waits, waits_with_skip_await};
use super::deletion_policy::DeletionPolicy;
use super::precedence::Until;
use super::skip_await::{READY_AT_ONCE, SkipAwait};
use super::{keys, kinds, releases};
use crate::analysis::{Advice, Fix, ObjectSubject, Proposal};
use crate::model::{Edit, Entry, Lookup, Node, Object, Origin};

pub fn deletes_first(object: &Object) -> bool {
    object.option("deleteBeforeReplace").node().and_then(Node::as_bool) == Some(true)
}

/// Tells whether `list` certainly holds a string, or is one.
pub fn has_any(list: Lookup) -> bool {
    list.node().is_some_and(|list| {
        list.as_str().is_some() || list.items().iter().any(|item| item.as_str().is_some())
    })
}

fn always_lingers(object: &Object) -> bool {
    object.gvk().is_some_and(kinds::always_lingers)
        || has_any(object.body.lookup(&["metadata", "finalizers"]))
}

/// Tells whether the object certainly keeps its name for a while after its delete is sent.
pub fn lingers(subject: ObjectSubject) -> bool {
    always_lingers(subject.object)
        || effective_waits(subject).policy.is_some_and(|policy| policy != DeletionPolicy::Background)
}

/// Tells whether `skipAwait: "true"` could let a replacement race the delete.
pub fn skipping_may_race(subject: ObjectSubject) -> bool {
    let (object, waits) = (subject.object, waits_with_skip_await(subject, "true"));
    let is_auto_named =
        object.origin == Origin::Program && object.body.lookup(&["metadata", "name"]).is_unset();
    let frees_name = waits.policy == Some(DeletionPolicy::Background) && !always_lingers(object);
    object.gvk().is_some()
        && matches!(waits.delete.until, Until::Skipped | Until::Unknown)
        && (deletes_first(object) || !(is_auto_named || frees_name))
}

/// Returns the key and value that skip the readiness wait and keep the wait on delete, if this provider has them.
pub fn readiness_skip(subject: ObjectSubject) -> Option<(&'static str, &'static str)> {
    if subject.context.has(Proposal::SkipAwaitModes) {
        return Some((keys::SKIP_AWAIT, "ready"));
    }
    releases::in_use(subject)
        .range
        .all_from(releases::WAIT_FOR_WINS)
        .then_some((keys::WAIT_FOR, READY_AT_ONCE))
}

/// Advises what to write in place of a `skipAwait` entry, so that only the wait for readiness is skipped.
pub fn skip_readiness_only(subject: ObjectSubject, skip_await: &Entry) -> Option<Advice> {
    let object = subject.object;
    let has_no_wait = object.gvk().is_some_and(|gvk| gvk.is_built_in() && !kinds::has_built_in_wait(gvk));
    if has_no_wait && !object.may_have_annotation(keys::WAIT_FOR) {
        let sentence =
            format!("Remove `skipAwait`: this {} has no readiness wait to skip", object.kind_name());
        return Some(Advice { sentence, fix: Fix::removal(object, skip_await) });
    }
    let (key, value) = readiness_skip(subject)?;
    let sentence = format!("To skip only the readiness wait, write `{key}: \"{value}\"` instead");
    let edits = in_place_of_skip_await(object, skip_await, key, value);
    Some(Advice { sentence, fix: edits.map(|edits| Fix::new("Skip the readiness wait only", edits)) })
}

/// Returns the edits that turn a `skipAwait` entry into this key and value.
pub fn in_place_of_skip_await(
    object: &Object,
    skip_await: &Entry,
    key: &str,
    value: &str,
) -> Option<Vec<Edit>> {
    let set = Edit::set(&skip_await.value, value);
    if key == keys::SKIP_AWAIT {
        return Some(vec![set]);
    }
    // A constant that spells the key or the value may have other uses.
    let is_written_here =
        [skip_await.key.span, skip_await.value.span].iter().all(|span| skip_await.span.covers(*span));
    let can_change =
        is_written_here && skip_await.value.as_str().is_some() && !object.may_have_annotation(key);
    can_change.then(|| vec![set, Edit::rename(skip_await, key)])
}

/// Advises the narrowest annotation that ends the wait for readiness in the release in use.
pub fn stop_waiting(subject: ObjectSubject) -> Advice {
    let skip_all = (!skipping_may_race(subject)).then_some((keys::SKIP_AWAIT, "true"));
    let Some((key, value)) = readiness_skip(subject).or(skip_all) else {
        let sentence =
            format!("To skip only that wait, upgrade to {}, which reads `waitFor`", releases::WAIT_FOR_WINS);
        return Advice { sentence, fix: None };
    };
    let fix =
        subject.object.put_annotation(key, value).map(|edit| Fix::new("Do not wait for readiness", [edit]));
    Advice { sentence: format!("If that is meant, skip the wait with `{key}: \"{value}\"`"), fix }
}

/// Advises what to write for an author who meant `skipAwait: "true"`, where `value` stands now.
pub fn skip_all(subject: ObjectSubject, value: &Node) -> Option<Advice> {
    if !skipping_may_race(subject) {
        let fix = Fix::change_to(value, "true");
        return Some(Advice { sentence: "Write `\"true\"`".to_owned(), fix: Some(fix) });
    }
    skip_readiness_only(subject, subject.object.annotation(keys::SKIP_AWAIT).entry()?)
}

/// Advises what works in the release in use, for an author who wrote proposed `modes` in `value`.
pub fn in_place_of_modes(subject: ObjectSubject, value: &Node, modes: SkipAwait) -> Option<Advice> {
    match modes {
        SkipAwait::Modes { ready: true, delete: false } => {
            let entry = subject.object.annotation(keys::SKIP_AWAIT).entry();
            entry.and_then(|entry| skip_readiness_only(subject, entry)).or_else(|| skip_all(subject, value))
        }
        SkipAwait::Modes { ready: false, .. } => {
            let has_policy = releases::in_use(subject).range.all_from(releases::DELETION_POLICY);
            let shorter =
                if has_policy { "; `deletionPropagationPolicy: background` shortens that wait" } else { "" };
            Some(Advice { sentence: format!("No setting skips only the wait on delete{shorter}"), fix: None })
        }
        _ => skip_all(subject, value),
    }
}

/// Advises a delete that frees the name at once, where the release and the object allow one.
pub fn background_delete(subject: ObjectSubject) -> Option<Advice> {
    let object = subject.object;
    if always_lingers(object)
        || deletes_first(object)
        || !releases::in_use(subject).range.all_from(releases::DELETION_POLICY)
    {
        return None;
    }
    // An author who orphans the dependents means them to outlive the object.
    if effective_waits(subject).policy != Some(DeletionPolicy::Foreground) {
        return None;
    }
    let edit = object.put_annotation(keys::DELETION_POLICY, DeletionPolicy::Background.name());
    Some(Advice {
        sentence: "Set `pulumi.com/deletionPropagationPolicy` to `background`, which frees the name at once"
            .to_owned(),
        fix: edit.map(|edit| Fix::new("Delete in the background", [edit])),
    })
}
