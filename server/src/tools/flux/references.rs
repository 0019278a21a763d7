//! Reads the names in `dependsOn` and `healthChecks`, and checks those of a health check that can name nothing.

use super::expressions::{RECONCILED_KINDS, listed};
use crate::analysis::{DocumentSummary, Finding, Fix, ObjectSubject, Referent};
use crate::model::{Edit, Gvk, Node, Object};
use crate::project::{Name, Prerequisite};
use crate::rules::{broken_reference, setting_no_effect};
use crate::text::{Span, code, is_placeholder};

/// These kinds are often checked. Each is in a namespace, and has this `apiVersion`.
const CHECKED_KINDS: [(&str, &str); 6] = [
    ("DaemonSet", "apps/v1"),
    ("Deployment", "apps/v1"),
    ("StatefulSet", "apps/v1"),
    ("Job", "batch/v1"),
    ("HelmRelease", "helm.toolkit.fluxcd.io/v2"),
    ("Kustomization", "kustomize.toolkit.fluxcd.io/v1"),
];

/// These operators' kinds are often checked too. Each is in a namespace.
const CHECKED_CUSTOM_KINDS: [(&str, &str); 4] = [
    ("ceph.rook.io", "CephCluster"),
    ("cert-manager.io", "Certificate"),
    ("external-secrets.io", "ExternalSecret"),
    ("postgresql.cnpg.io", "Cluster"),
];

pub fn prerequisites(object: &Object, document: &mut DocumentSummary) -> Vec<Prerequisite> {
    // A template may print any item under a condition of its own.
    let is_templated = |key| {
        object.body.all_at(&["spec", key]).iter().any(|list| list.has_unknown())
            && document.view.document.source.contains("{{")
    };
    let dependencies = listed(object, "dependsOn").filter(|_| !is_templated("dependsOn"));
    let checks = listed(object, "healthChecks")
        .filter(|_| reads_health_checks(object) && !is_templated("healthChecks"));
    let checks = checks.filter_map(|check| Some((check, Some(checked_flux_kind(check)?))));
    let items: Vec<_> = dependencies.map(|item| (item, None)).chain(checks).collect();
    let prerequisite = |(item, checked_kind): (&Node, _)| {
        let entry = item.lookup(&["name"]).entry()?;
        let is_name = |name: &&str| !name.is_empty() && !is_placeholder(name) && !name.contains(['$', '*']);
        Some(Prerequisite {
            checked_kind,
            name: entry.value.text().filter(is_name)?.to_owned(),
            namespace: Name::of(item.lookup(&["namespace"])),
            has_own_test: !item.lookup(&["readyExpr"]).is_unset(),
            place: document.place_of_value(entry, item.span),
        })
    };
    items.into_iter().filter_map(prerequisite).collect()
}

/// Returns the kind of a health check that names a Kustomization or a HelmRelease in full.
fn checked_flux_kind(check: &Node) -> Option<&'static str> {
    check.lookup(&["namespace"]).text()?;
    let gvk = Gvk::new(check.lookup(&["apiVersion"]).text()?, check.lookup(&["kind"]).text()?);
    RECONCILED_KINDS.into_iter().find(|id| *id == gvk.id()).map(|(_, kind)| kind)
}

pub fn reads_health_checks(kustomization: &Object) -> bool {
    let wait = kustomization.body.lookup(&["spec", "wait"]);
    wait.is_unset() || wait.node().and_then(Node::as_bool) == Some(false)
}

/// Returns the item whose `name` is at `offset`, and the kind of object that it names.
pub fn referent(object: &Object, offset: usize) -> Option<(&Node, Referent<'_>)> {
    let is_here = |item: &&Node| item.lookup(&["name"]).node().is_some_and(|name| name.span.touches(offset));
    if let Some(item) = listed(object, "dependsOn").find(is_here) {
        return Some((item, Referent::InAnyNamespace { kind: object.kind_name() }));
    }
    let check = listed(object, "healthChecks").find(is_here)?;
    Some((check, Referent::InAnyNamespace { kind: check.lookup(&["kind"]).text()? }))
}

pub fn check_are_read(ObjectSubject { object, .. }: ObjectSubject, findings: &mut Vec<Finding>) {
    let waits = object.body.lookup(&["spec", "wait"]).node().and_then(Node::as_bool) == Some(true);
    if let Some(entry) = object.body.lookup(&["spec", "healthChecks"]).entry()
        && waits
        && listed(object, "healthChecks").next().is_some()
    {
        let message = "Flux ignores `healthChecks` beside `wait: true`, and waits only for the objects that it applies. \
                       Keep the one that you mean.";
        findings.push(setting_no_effect::RULE.finding(entry.key.contents(), message));
    }
}

pub fn check_names(ObjectSubject { object, .. }: ObjectSubject, findings: &mut Vec<Finding>) {
    if object.is_whole() && reads_health_checks(object) {
        findings.extend(listed(object, "healthChecks").filter_map(|check| unreachable(check, object)));
    }
}

fn unreachable(check: &Node, kustomization: &Object) -> Option<Finding> {
    let text = |key| check.lookup(&[key]).node().and_then(Node::as_str);
    let report = |span: Span, reason: String| {
        // An alias has the span of its anchor, where the value is right.
        let span = if check.span.covers(span) { span } else { check.lookup(&["name"]).entry()?.key.span };
        let finding =
            broken_reference::RULE.finding(span, format!("{reason}, so this health check never passes."));
        Some(Finding { held_within: Some(check.span), ..finding })
    };
    let (name, kind) = (text("name")?, text("kind")?);
    if name.contains('*') {
        return report(name.contents(), "Flux takes no wildcard in a name".to_owned());
    }
    let written = text("apiVersion").map(|written| (written, Gvk::new(written, kind)));
    let usual = CHECKED_KINDS.into_iter().find(|(known, _)| *known == &**kind).map(|(_, usual)| usual);
    if usual.is_none() && !written.as_ref().is_some_and(|(_, gvk)| CHECKED_CUSTOM_KINDS.contains(&gvk.id())) {
        return None;
    }
    if let Some(((written, gvk), usual)) = written.zip(usual)
        && let meant = Gvk::new(usual, kind)
        && gvk.group != meant.group
    {
        // Another project may have a kind of the same name.
        (gvk.is_built_in() || gvk.group.ends_with("fluxcd.io")).then_some(())?;
        let fix = Fix::change_to(check.lookup(&["apiVersion"]).node()?, usual);
        let reason = format!("A {} is in the group {}", &**kind, code(&meant.group));
        return Some(report(written.contents(), reason)?.advise(Some(fix.into())));
    }
    check.lookup(&["namespace"]).is_unset().then_some(())?;
    let target = kustomization.body.lookup(&["spec", "targetNamespace"]).text();
    let fix = target.and_then(|target| {
        Some(Fix::new(
            format!("Add the namespace {}", code(target)),
            [Edit::put(check, &["namespace"], target)?],
        ))
    });
    Some(report(name.contents(), format!("Flux gives this {} no default `namespace`", &**kind))?.fix(fix))
}
