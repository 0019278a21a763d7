use super::programs::{finds, program};
use crate::analysis::Severity;

const RULE: &str = "not-awaited";
const FRONT: &str = "const front = new k8s.core.v1.Service('front', {metadata: {annotations: {'pulumi.com/skipAwait': 'true'}}, spec: {type: 'LoadBalancer'}});\n";
const CERTIFICATE: &str = "const tls = new k8s.apiextensions.CustomResource('tls', {apiVersion: 'cert-manager.io/v1', kind: 'Certificate', spec: {issuerRef: {name: 'ca'}}});\n";

#[test]
fn the_address_of_a_skipped_service() {
    let text =
        format!("{FRONT}export const [a, b] = [front.«status».loadBalancer, front.status.conditions];");
    let fixed = text
        .replace("skipAwait': 'true", "waitFor': 'jsonpath={.status.loadBalancer.ingress[0]}")
        .replace(['«', '»'], "");
    program(&text).finds(RULE).becomes(&fixed);
    program(&text).provider("4.18.3").finds(RULE).says("needs pulumi-kubernetes 4.18.4").has_no_fix();
    for (old, new) in [("'true'", "'false'"), ("LoadBalancer", "ClusterIP"), ("status", "spec")] {
        program(&text.replace(['«', '»'], "").replace(old, new)).is_clean();
    }
}

#[test]
fn one_mistake_has_one_finding_across_files() {
    let reader = "import {front} from './front';\nexport const address = front.«status»;";
    finds(RULE, reader, &[("front.ts", &format!("export {FRONT}"))]);
    finds(
        RULE,
        &reader.replace(['«', '»'], ""),
        &[("front.ts", &format!("export {FRONT}front.«status».apply(log);"))],
    );
}

#[test]
fn depending_on_a_custom_resource_is_a_hint() {
    let user = "new k8s.core.v1.ConfigMap('a', {}, {«dependsOn»: [tls]});";
    let found = program(&format!("{CERTIFICATE}{user}")).finds(RULE).at(Severity::Hint);
    assert!(found.fixed_text().contains("'pulumi.com/waitFor': 'condition=Ready'"));
    let unmarked = format!("{CERTIFICATE}{user}").replace(['«', '»'], "");
    program(&unmarked.replace("cert-manager.io", "example.com")).is_clean();
    program(&unmarked).provider("4.17.0").is_clean();
    program(&unmarked.replace("'a', {}", "'a', {metadata: {name: 'ca'}}")).is_clean();
    program(&format!("{CERTIFICATE}tls.«status».apply(log);")).finds(RULE).at(Severity::Warning);
}

#[test]
fn only_a_v3_chart_needs_ready() {
    let text = |class: &str, option: &str| {
        format!(
            "const chart = new k8s.helm.{class}('a', {{}});\nnew k8s.core.v1.ConfigMap('a', {{}}, {{{option}}});"
        )
    };
    for written in ["[chart]", "chart", "[\n  chart,\n]"] {
        program(&text("v3.Chart", &format!("«dependsOn»: {written}")))
            .finds(RULE)
            .becomes(&text("v3.Chart", "dependsOn: chart.ready"));
    }
    program(&text("v3.Chart", "«dependsOn»: [other, chart]")).finds(RULE).has_no_fix();
    program(&text("v3.Chart", "«dependsOn»: [...all]").replace("\nnew", "\nconst all = [chart];\nnew"))
        .finds(RULE)
        .has_no_fix();
    for class in ["v4.Chart", "v3.Release"] {
        program(&text(class, "dependsOn: [chart]")).is_clean();
    }
}

#[test]
fn no_fix_makes_a_wait_that_cannot_pass() {
    let read = "front.«status».apply(log);\n";
    let shared = FRONT.replace("{annotations: {'pulumi.com/skipAwait': 'true'}}", "{annotations}");
    let other = "new k8s.core.v1.Pod('a', {metadata: {annotations}});";
    program(&format!("const annotations = {{'pulumi.com/skipAwait': 'true'}};\n{shared}{read}{other}"))
        .finds(RULE)
        .has_no_fix();
    program(&format!("{FRONT}{read}new k8s.helm.v3.Release('metallb', {{}}, {{dependsOn: [front]}});"))
        .finds(RULE)
        .has_no_fix();

    let user = "const user = new k8s.core.v1.ConfigMap('a', {}, {dependsOn: [tls]});\n";
    program(&format!(
        "{CERTIFICATE}{user}new k8s.core.v1.Secret('a', {{metadata: {{name: 'ca'}}}}, {{parent: user}});"
    ))
    .is_clean();
    program(&(CERTIFICATE.replace("spec: {", "spec: {suspend: true, ") + user)).is_clean();
}

#[test]
fn a_chart_of_a_wider_type_gets_no_fix_and_one_of_its_objects_is_enough() {
    let text = "const chart: pulumi.Resource = new k8s.helm.v3.Chart('a', {});\nnew k8s.core.v1.Secret('a', {}, {«dependsOn»: [chart]});";
    program(text).finds(RULE).has_no_fix();
    program(&text.replace("«dependsOn»: [chart]", "dependsOn: [chart, chart.getResource('v1/Pod', 'a')]"))
        .is_clean();
}
