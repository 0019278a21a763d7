//! Applies each object's real wait: its deletion, its own annotations, or else that of its kind.

use serde_json::Value;

use super::answer::{Answer, Cause, State, Trail};
use super::causes;
use super::object::LiveObject;
use super::snapshot::Snapshot;
use crate::analysis::compared_secrets::masked_wait;
use crate::analysis::{Context, Severity, Topic};
use crate::model::{Item, Origin, Version};
use crate::syntax::data;
use crate::text::code;
use crate::tools::TOOLBOX;
use crate::tools::kubernetes::manifest::object_at;
use crate::tools::pulumi::wait_for::{self, WaitParser};
use crate::tools::pulumi::{keys, releases};

/// Returns an answer for each object that has a wait. An object that another one's answer covers has none of its own.
pub fn explain(values: &[Value], context: &Context) -> Vec<Answer> {
    let snapshot = Snapshot::of(values);
    let (owned, top): (Vec<_>, Vec<_>) =
        snapshot.objects.iter().copied().partition(|object| snapshot.has_owner_of(*object));
    // A deleted object may be stuck while its owner is ready.
    let judged = top.into_iter().chain(owned.into_iter().filter(|object| object.is_deleted()));
    judged.filter_map(|object| answer(object, &snapshot, context)).collect()
}

/// Returns an answer for each of the first `count` objects, unless that object has no wait.
pub fn explain_first(count: usize, values: &[Value], context: &Context) -> Vec<Option<Answer>> {
    let snapshot = Snapshot::of(values);
    snapshot.objects.iter().take(count).map(|&object| answer(object, &snapshot, context)).collect()
}

fn answer<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, context: &Context) -> Option<Answer> {
    let mut trail =
        Trail { state: State::Waiting, causes: Vec::new(), commands: Vec::new(), visited: Vec::new() };
    let own = object.annotation(keys::WAIT_FOR).filter(|wait| !wait.is_empty());
    let waits_for = match own {
        _ if object.is_deleted() => {
            causes::follow(object, snapshot, &mut trail);
            "its deletion".to_owned()
        }
        _ if object.annotation(keys::SKIP_AWAIT) == Some("true") => return None,
        Some(wait) => {
            apply_own(wait, object, snapshot, context, &mut trail);
            code(&masked_wait(wait, object.kind() == "Secret"))
        }
        None => {
            let waits_for = causes::wait_of(object)?;
            if causes::is_ready(object, snapshot) {
                trail.state = State::Ready;
                causes::note_despite_readiness(object, &mut trail);
            } else if let Some(exemption) = exemption(object, snapshot, context) {
                trail.state = State::Ready;
                trail.note(object, exemption);
            } else {
                causes::follow(object, snapshot, &mut trail);
            }
            waits_for.to_owned()
        }
    };
    let masked = |cause: Cause| Cause { message: snapshot.without_secrets(&cause.message), ..cause };
    Some(Answer {
        kind: object.kind().to_owned(),
        name: object.name().to_owned(),
        namespace: object.namespace().map(str::to_owned),
        state: trail.state,
        waits_for,
        causes: trail.causes.into_iter().map(masked).collect(),
        commands: trail.commands,
    })
}

/// Says why the release in use lets an object pass that is not ready.
fn exemption<'a>(object: LiveObject<'a>, snapshot: &Snapshot<'a>, context: &Context) -> Option<&'static str> {
    let is_from = |version: Version| releases::in_project(context).range.all_from(version);
    match object.kind() {
        "PersistentVolumeClaim" if is_from(releases::PENDING_CLAIM_PASSES) => {
            causes::binds_on_first_use(object, snapshot)
                .then_some("it has no volume until a pod uses it, which Pulumi does not wait for")
        }
        "Service" if is_from(releases::EMPTY_SERVICE_PASSES) => causes::selects_no_pod(object, snapshot)
            .then_some("it selects no pod, so it serves nothing, and Pulumi does not wait"),
        _ => None,
    }
}

fn apply_own<'a>(
    wait: &str,
    object: LiveObject<'a>,
    snapshot: &Snapshot<'a>,
    context: &Context,
    trail: &mut Trail,
) {
    let parser =
        WaitParser::all_in(releases::in_project(context).range).pop().unwrap_or(WaitParser::Balanced);
    let parts = if wait_for::is_within_limits(wait) { wait_for::read(wait, &[parser]) } else { Vec::new() };
    let tried = parts.iter().map(|(part, _)| {
        wait_for::matches(&part.text, &wait_for::parse(&part.text, parser).ok()?, parser, object.value)
    });
    let matches = tried.collect::<Option<Vec<_>>>().filter(|matches| !matches.is_empty());
    if matches.as_ref().is_some_and(|matches| matches.iter().all(|found| found.holds)) {
        trail.state = State::Ready;
        return;
    }
    let (root, _) = data::read(&object.value.to_string(), false);
    let findings = TOOLBOX.check(&Item::Object(object_at(&root, Origin::Manifest)), || None, context);
    let mistake =
        findings.iter().find(|found| found.rule.topic == Topic::Waits && found.severity >= Severity::Warning);
    match (mistake, matches) {
        (Some(mistake), _) => trail.block(object, &*mistake.message),
        (None, None) => {
            trail.state = State::Unknown;
            trail.note(object, "iac-ls cannot try this wait");
        }
        (None, Some(matches)) => {
            for found in matches.into_iter().filter(|found| !found.holds) {
                trail.note(
                    object,
                    if found.is_secret { "a secret differs from the value".to_owned() } else { found.reason },
                );
            }
            if !causes::is_ready(object, snapshot) {
                causes::follow(object, snapshot, trail);
            }
        }
    }
}
