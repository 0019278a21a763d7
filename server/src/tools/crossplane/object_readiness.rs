//! Checks the `spec.readiness` of a provider-kubernetes `Object`.

use super::applied::{GROUPS, manifest, model_of, spec};
use crate::analysis::{
    Advice, CelGrammar, Choice, Context, Finding, Fix, ObjectSubject, Section, SectionKind, SettingHelp,
    SettingValue, Wait, WaitContext,
};
use crate::catalog::{KindModel, Unreported};
use crate::model::cel::Dialect;
use crate::model::{CONDITION, Edit, Entry, Gvk, Node, Object};
use crate::rules::{setting_no_effect, wait_for_condition, wait_for_syntax};
use crate::text::{code, either, nearest};

const ON_CREATE: &str = "SuccessfulCreate";
const FROM_OBJECT: &str = "DeriveFromObject";
const ALL_TRUE: &str = "AllTrue";
const FROM_QUERY: &str = "DeriveFromCelQuery";
const QUERY: &str = "celQuery";
const POLICY_HELP: &str = "When this Object counts as ready.";
const NEWER_VERSION: &str = "Move to `kubernetes.crossplane.io/v1alpha2`, and use `DeriveFromCelQuery`";
const GRAMMAR: CelGrammar = CelGrammar {
    dialect: Dialect { variables: &["object"], must_hold: true },
    when_unmet: "the Object is never ready",
    when_rejected: "provider-kubernetes cannot compile this query, so the Object is never ready",
};

const POLICIES: &[Choice] = &[
    Choice::new(ON_CREATE, "is ready as soon as the object is applied"),
    Choice::new(FROM_OBJECT, "is ready when the object's `Ready` condition is true"),
    Choice::new(ALL_TRUE, "is ready when the object has conditions, and all are true"),
    Choice::new(FROM_QUERY, "is ready when `celQuery` is true"),
];

static SETTINGS: &[SettingHelp] = &[
    SettingHelp { key: "policy", help: POLICY_HELP, value: SettingValue::Choices(POLICIES) },
    SettingHelp {
        key: QUERY,
        help: "A CEL expression about `object`, for `DeriveFromCelQuery`.",
        value: SettingValue::Free,
    },
];

static SETTINGS_WITHOUT_QUERY: &[SettingHelp] = &[SettingHelp {
    key: "policy",
    help: POLICY_HELP,
    value: SettingValue::Choices(POLICIES.split_at(POLICIES.len() - 1).0),
}];

/// Tells whether this version of `Object` has `celQuery` and its policy. The first version of the cluster-wide kind has
/// neither.
fn has_query(object: &Object) -> bool {
    object.gvk().is_none_or(|gvk| gvk.group != GROUPS[0] || gvk.version != "v1alpha1")
}

fn settings(object: &Object) -> &'static [SettingHelp] {
    if has_query(object) { SETTINGS } else { SETTINGS_WITHOUT_QUERY }
}

fn readiness(object: &Object) -> Option<&Node> {
    spec(object)?.lookup(&["readiness"]).node()
}

pub fn section(object: &Object) -> Option<Section<'_>> {
    Some(Section { map: readiness(object)?, kind: SectionKind::Settings(settings(object)) })
}

/// Returns the query as a wait, unless another policy ignores it.
pub fn wait<'a>(object: &'a Object, context: &'a Context) -> Option<Wait<'a>> {
    let readiness = readiness(object).filter(|_| has_query(object))?;
    let is_ignored = readiness.lookup(&["policy"]).text().is_some_and(|policy| policy != FROM_QUERY);
    let query = readiness.lookup(&[QUERY]).node().filter(|_| !is_ignored)?;
    let manifest = manifest(object);
    let kind = manifest.as_ref().and_then(|manifest| model_of(manifest, context));
    Wait::read(
        WaitContext::on_template(manifest.and_then(|manifest| manifest.gvk), kind, context, GRAMMAR),
        query,
    )
}

/// Reports a policy that Kubernetes refuses. Less is reported on a partial object, since an overlay or a function may
/// add a field or replace a placeholder.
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
    let policies = || settings(subject.object)[0].choices().iter().map(|choice| choice.value);
    let meant = nearest(policy, policies());
    if **policy == *FROM_QUERY && !has_query(subject.object) {
        // An overlay may change the version too.
        let advice = Advice { sentence: NEWER_VERSION.to_owned(), fix: None };
        findings.extend(
            subject
                .object
                .is_whole()
                .then(|| report("its `apiVersion` does not have this policy").advise(advice)),
        );
    } else if meant != Some(policy) && (meant.is_some() || subject.object.is_whole()) {
        let reason = format!("the policy must be {}, not {}", either(policies()), code(policy));
        findings.push(report(&reason).fix(meant.map(|meant| Fix::change_to(node, meant))));
    } else if **policy == *FROM_QUERY && subject.object.is_whole() && readiness.lookup(&[QUERY]).is_unset() {
        findings.push(report("this policy needs a `celQuery`"));
    }
}

pub fn check_query_is_read(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let Some(readiness) = readiness(subject.object) else { return };
    if !has_query(subject.object) {
        return;
    }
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
    // If there is a query, `check_query_is_read` reports the mistake.
    readiness.all_at(&[QUERY]).is_empty().then_some(())?;
    let manifest = manifest(subject.object)?;
    let kind = model_of(&manifest, subject.context)?;
    let lack = match kind.unreported("Ready", false, true) {
        _ if !kind.may_report_conditions() => "has no conditions in `.status.conditions`",
        Some(Unreported::Never | Unreported::Trap(_)) if **policy == *FROM_OBJECT => "never reports `Ready`",
        _ => return None,
    };
    let message =
        format!("This {} {lack}, so with `{}` the Object is never ready.", manifest.kind_name(), &**policy);
    let advice = if kind.root().field("status").is_empty() {
        Fix::new(
            format!("Change to `{ON_CREATE}`, since the manifest has no status to wait for"),
            [Edit::set(node, ON_CREATE)],
        )
        .into()
    } else if !has_query(subject.object) {
        Advice { sentence: NEWER_VERSION.to_owned(), fix: None }
    } else {
        let without_fix = Advice { sentence: format!("Use `{FROM_QUERY}`"), fix: None };
        query_fix(manifest.gvk()?, &kind, readiness, node).map_or(without_fix, Advice::from)
    };
    Some(wait_for_condition::RULE.finding(policy.contents(), message).advise(advice))
}

/// Returns a fix that writes the kind's readiness check as a `celQuery`.
fn query_fix(gvk: &Gvk, kind: &KindModel, readiness: &Node, policy: &Node) -> Option<Fix> {
    let condition = kind.facts.waits.first()?.expression.strip_prefix(CONDITION)?;
    let (awaited, query) = if gvk.has_rollout() {
        ("the rollout".to_owned(), GRAMMAR.dialect.rolled_out())
    } else {
        (code(condition), GRAMMAR.dialect.condition(condition))
    };
    let edits = [Edit::set(policy, FROM_QUERY), Edit::put(readiness, &[QUERY], &*query)?];
    Some(Fix::new(format!("Wait for {awaited} with a `{QUERY}`"), edits))
}
