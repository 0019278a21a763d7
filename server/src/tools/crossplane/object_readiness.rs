//! `spec.readiness` of provider-kubernetes' `Object`.

use super::applied::{manifest, model_of, spec};
use crate::analysis::{Choice, Finding, Fix, ObjectSubject, Section, SectionKind, Setting};
use crate::catalog::{KindModel, Unreported};
use crate::model::{CONDITION, Edit, Entry, Node, Object};
use crate::rules::{setting_no_effect, wait_for_condition, wait_for_syntax};
use crate::text::{code, either, nearest};

const ON_CREATE: &str = "SuccessfulCreate";
const FROM_OBJECT: &str = "DeriveFromObject";
const ALL_TRUE: &str = "AllTrue";
const FROM_QUERY: &str = "DeriveFromCelQuery";
const QUERY: &str = "celQuery";

const POLICIES: &[Choice] = &[
    Choice::new(ON_CREATE, "is ready as soon as the object is applied"),
    Choice::new(FROM_OBJECT, "is ready when the object's `Ready` condition is true"),
    Choice::new(ALL_TRUE, "is ready when the object has conditions, and all are true"),
    Choice::new(FROM_QUERY, "is ready when `celQuery` is true"),
];

static SETTINGS: &[Setting] = &[
    Setting { key: "policy", help: "When this Object counts as ready.", choices: POLICIES },
    Setting { key: QUERY, help: "A CEL expression about `object`, for `DeriveFromCelQuery`.", choices: &[] },
];

fn readiness(object: &Object) -> Option<&Node> {
    spec(object)?.lookup(&["readiness"]).node()
}

pub fn section(object: &Object) -> Option<Section<'_>> {
    Some(Section { map: readiness(object)?, kind: SectionKind::Settings(SETTINGS) })
}

/// An overlay or a function may fill in what a part of an object lacks, or replace its placeholder.
pub fn check_policy(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let Some(readiness) = readiness(subject.object) else { return };
    let Some((node, policy)) =
        readiness.lookup(&["policy"]).node().and_then(|node| Some((node, node.as_str()?)))
    else {
        return;
    };
    let report = |reason: &str| {
        wait_for_syntax::RULE
            .finding(policy.contents(), format!("Kubernetes will refuse this Object: {reason}."))
    };
    let policies = || POLICIES.iter().map(|choice| choice.value);
    let meant = nearest(policy, policies());
    if meant != Some(policy) && (meant.is_some() || subject.object.is_whole()) {
        let reason = format!("its policy is {}, never {}", either(policies()), code(policy));
        findings.push(report(&reason).fix(meant.map(|meant| Fix::change_to(node, meant))));
    } else if **policy == *FROM_QUERY && subject.object.is_whole() && readiness.lookup(&[QUERY]).is_unset() {
        findings.push(report("this policy needs a `celQuery`"));
    }
}

pub fn check_query_is_read(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let Some(readiness) = readiness(subject.object) else { return };
    let is_written = |entry: &&Entry| entry.value.text().is_some_and(|query| !query.is_empty());
    let Some(query) = readiness.lookup(&[QUERY]).entry().filter(is_written) else { return };
    let policy = match readiness.lookup(&["policy"]) {
        unset if unset.is_unset() && subject.object.is_whole() => ON_CREATE,
        written => written.text().unwrap_or_default(),
    };
    if [ON_CREATE, FROM_OBJECT, ALL_TRUE].contains(&policy) {
        let message =
            format!("`{QUERY}` is ignored under the policy `{policy}`. Set `policy` to `{FROM_QUERY}`.");
        let fix = Edit::put(readiness, &["policy"], FROM_QUERY)
            .map(|edit| Fix::new(format!("Set `policy` to `{FROM_QUERY}`"), [edit]));
        findings.push(setting_no_effect::RULE.finding(query.key.contents(), message).fix(fix));
    }
}

pub fn check_conditions(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    findings.extend(never_ready(subject));
}

fn never_ready(subject: ObjectSubject) -> Option<Finding> {
    let readiness = readiness(subject.object)?;
    let node = readiness.lookup(&["policy"]).node()?;
    let policy = node.as_str().filter(|policy| [FROM_OBJECT, ALL_TRUE].contains(&&***policy))?;
    // With a query, the mistake is that it is not read.
    readiness.all_at(&[QUERY]).is_empty().then_some(())?;
    let manifest = manifest(subject.object)?;
    let kind = model_of(&manifest, subject.context)?;
    let lack = match kind.unreported("Ready", false, true) {
        _ if !kind.may_report_conditions() => "has no conditions in `.status.conditions`",
        Some(Unreported::Never | Unreported::Trap(_)) if **policy == *FROM_OBJECT => "never reports `Ready`",
        _ => return None,
    };
    let fix = own_check(&kind, readiness, node);
    let message = format!(
        "This {} {lack}, so with `{}` the Object is never ready. {}.",
        manifest.kind_name(),
        &**policy,
        fix.as_ref().map_or("Use `DeriveFromCelQuery`", |fix| &fix.title)
    );
    Some(wait_for_condition::RULE.finding(policy.contents(), message).fix(fix))
}

/// The kind's readiness check as a query. A kind without a status is ready once it is applied.
fn own_check(kind: &KindModel, readiness: &Node, policy: &Node) -> Option<Fix> {
    if kind.root().field("status").is_empty() {
        return Some(Fix::new(
            format!("Change to `{ON_CREATE}`, which holds at once"),
            [Edit::set(policy, ON_CREATE)],
        ));
    }
    let condition = kind.facts.waits.first()?.expression.strip_prefix(CONDITION)?;
    let query = format!("object.status.conditions.exists(c, c.type == '{condition}' && c.status == 'True')");
    let edits = [Edit::set(policy, FROM_QUERY), Edit::put(readiness, &[QUERY], &*query)?];
    Some(Fix::new(format!("Wait for `{condition}` with a `{QUERY}`"), edits))
}
