use std::collections::BTreeSet;

use super::{FACTS, kind, kinds};
use crate::catalog::Schema;
use crate::model::Gvk;
use crate::testing::Fixture;
use crate::text::json_strings::quote;

const CERTIFICATE: &str = "cert-manager.io/v1/Certificate";
const APPLICATION: &str = "argoproj.io/v1alpha1/Application";
const ROUTE: &str = "gateway.networking.k8s.io/v1/HTTPRoute";
const GATEWAY: &str = "gateway.networking.k8s.io/v1/Gateway";
const PROMETHEUS: &str = "monitoring.coreos.com/v1/Prometheus";

fn wait_on(name: &str, value: &str) -> Fixture {
    let (api_version, kind) = name.rsplit_once('/').unwrap();
    let before = format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: \""
    );
    Fixture::framed("a.yaml", (before, "", "\"\n".to_owned()), value)
}

fn name(gvk: &Gvk) -> String {
    format!("{}/{}/{}", gvk.group, gvk.version, gvk.kind)
}

#[test]
fn every_wait_passes_the_rules_and_every_trap_is_reported() {
    for gvk in kinds() {
        let facts = kind(&gvk).unwrap().facts.clone();
        let offered = wait_on(&name(&gvk), "‸").labels();
        for wait in &facts.waits {
            wait_on(&name(&gvk), quote(&wait.expression).trim_matches('"')).is_clean();
            assert!(offered.contains(&wait.expression), "{gvk:?}: {}", wait.expression);
        }
        for condition in &facts.conditions {
            wait_on(&name(&gvk), &format!("condition={condition}")).is_clean();
        }
        for trap in &facts.traps {
            let trapped = wait_on(&name(&gvk), &format!("condition=«{}»", trap.condition));
            trapped.finds("wait-for-condition").says(&trap.because).becomes(&trap.instead);
        }
    }
}

#[test]
fn every_fact_is_about_a_bundled_kind_and_its_fields() {
    let mut unused: BTreeSet<_> = FACTS.keys().cloned().collect();
    let mut unplaced: BTreeSet<_> = FACTS
        .iter()
        .flat_map(|(name, facts)| facts.values.keys().map(move |path| (name.clone(), path)))
        .collect();
    for gvk in kinds() {
        let plain = format!("{}.{}", gvk.kind, gvk.group);
        let mut root = kind(&gvk).unwrap().roots[0].clone();
        for name in [format!("{plain}/{}", gvk.version), plain] {
            unused.remove(&name);
            unplaced.retain(|(owner, path)| *owner != name || Schema::at_mut(&mut root, path).is_none());
        }
    }
    assert_eq!((unused, unplaced), Default::default());
}

#[test]
fn a_near_miss_is_reported() {
    for (kind, written, rule, meant) in [
        (CERTIFICATE, "jsonpath={.status.«notAftr»}", "path", "jsonpath={.status.notAfter}"),
        (CERTIFICATE, "jsonpath={.«staus».notAfter}", "path", "jsonpath={.status.notAfter}"),
        (CERTIFICATE, "jsonpath={.«notAfter»}", "path", "jsonpath={.status.notAfter}"),
        (CERTIFICATE, "condition=«Redy»", "condition", "condition=Ready"),
        (CERTIFICATE, "condition=Ready=«Yes»", "value", "condition=Ready=True"),
        (GATEWAY, "condition=«Programed»", "condition", "condition=Programmed"),
        (
            APPLICATION,
            "jsonpath={.status.health.status}=«healthy»",
            "value",
            "jsonpath={.status.health.status}=Healthy",
        ),
        (
            ROUTE,
            "jsonpath={.status.parents[0].conditions[?(@.type==«'Acepted'»)]}",
            "value",
            "jsonpath={.status.parents[0].conditions[?(@.type=='Accepted')]}",
        ),
    ] {
        wait_on(kind, written).finds(&format!("wait-for-{rule}")).becomes(meant);
    }
}

#[test]
fn a_mistake_of_shape_is_reported() {
    wait_on(APPLICATION, "jsonpath={.status.health}=«Healthy»").finds("wait-for-value").says("is an object");
    wait_on(GATEWAY, "jsonpath={.status.addresses.«value»}")
        .finds("wait-for-path")
        .becomes("jsonpath={.status.addresses[*].value}");
    let accepted = "jsonpath={.status.parents[0].conditions[?(@.type=='Accepted')].status}=True";
    for written in [
        "condition=«accepted»",
        "condition=«Ready»",
        "jsonpath={.status.conditions[?(@.type=='«Accepted»')]}",
    ] {
        wait_on(ROUTE, written).finds("wait-for-condition").says(".status.parents").becomes(accepted);
    }
    wait_on(APPLICATION, "condition=«SyncError»").finds("wait-for-condition").has_no_fix();
    wait_on(PROMETHEUS, "condition=«Ready»=False").finds("wait-for-condition").has_no_fix();
}

#[test]
fn what_a_newer_release_may_add_is_not() {
    for (kind, written) in [
        (CERTIFICATE, "jsonpath={.status.phase}=Issued"),
        (CERTIFICATE, "jsonpath={.status.revisions[0].id}"),
        (CERTIFICATE, "jsonpath={.status.conditions[0].severity}"),
        (CERTIFICATE, "jsonpath={.status[?(@.fresh==true)]}"),
        (CERTIFICATE, "jsonpath={..serial}"),
        (CERTIFICATE, "jsonpath={.spec.anything}=1"),
        (CERTIFICATE, "condition=Revoked"),
        ("cert-manager.io/v2/Certificate", "jsonpath={.status.notAftr}"),
        (APPLICATION, "jsonpath={.operation.sync}"),
        (APPLICATION, "jsonpath={.status.health.status}=Hibernating"),
        (APPLICATION, "jsonpath={.status.conditions[?(@.type=='SyncError')]}"),
        (PROMETHEUS, "condition=Available=Degraded"),
    ] {
        wait_on(kind, written).is_clean();
    }
}

#[test]
fn completion_knows_a_bundled_kind_and_guesses_nothing() {
    assert!(wait_on(CERTIFICATE, "jsonpath={.status.‸}").labels().contains(&"notAfter".to_owned()));
    assert_eq!(
        wait_on(APPLICATION, "jsonpath={.status.sync.status}=‸").labels(),
        ["Synced", "OutOfSync", "Unknown"]
    );
    assert_eq!(wait_on(PROMETHEUS, "condition=‸").labels(), ["Available", "Reconciled"]);
    for kind in [PROMETHEUS, ROUTE, APPLICATION, "argoproj.io/v1alpha1/AppProject", "example.com/v1/Widget"] {
        assert!(!wait_on(kind, "‸").labels().contains(&"condition=Ready".to_owned()), "{kind}");
    }
    assert_eq!(wait_on("example.com/v1/Widget", "condition=‸").labels(), [""; 0]);
}

#[test]
fn a_hover_says_what_was_not_checked() {
    wait_on("example.com/v1/Widget", "jsonpath={.status.pha‸se}").hover_says("was not checked");
    wait_on(CERTIFICATE, "jsonpath={.status.pha‸se}").hover_says("Only misspellings");
    wait_on(CERTIFICATE, "jsonpath={.status.not‸After}").hover_says("expires");
}
