mod edits;

use crate::analysis::Severity;
use crate::testing::{Fixture, annotated, manifest};

const NOT_STRING: &str = "annotation-not-string";

fn listed(fixture: Fixture) -> Fixture {
    let name = fixture.file().context().file.name().to_string();
    fixture.beside("kustomization.yaml", &format!("resources:\n- ./{name} # The app.\n"))
}

#[test]
fn kustomize_quotes_the_annotations_of_what_it_lists() {
    let lines = "argocd.argoproj.io/sync-wave: 5\ncrossplane.io/paused: true\npulumi.com/timeoutSeconds: 300";
    listed(annotated("ConfigMap", lines)).is_clean();
    for (before, after) in [
        ("pulumi.com/patchForce: «True»", "pulumi.com/patchForce: \"true\""),
        ("kustomize.toolkit.fluxcd.io/prune: «false»", "kustomize.toolkit.fluxcd.io/prune: disabled"),
    ] {
        listed(annotated("ConfigMap", before)).finds("annotation-value").becomes(after);
    }
}

#[test]
fn kustomize_quotes_what_a_patch_adds_but_refuses_a_common_annotation() {
    let kustomization = |text: &str| Fixture::named("kustomization.yaml", text);
    kustomization("patches:\n- patch: |\n    - {op: add, path: /metadata/annotations/pulumi.com~1patchForce, value: True}\n")
        .is_clean();
    kustomization(
        "patches:\n- patch: |\n    kind: Job\n    metadata: {annotations: {pulumi.com/timeoutSeconds: 5}}\n",
    )
    .is_clean();
    kustomization("commonAnnotations:\n  argocd.argoproj.io/sync-wave: «5»\n")
        .finds(NOT_STRING)
        .at(Severity::Error);
}

#[test]
fn kustomize_leaves_labels_and_pod_templates_alone() {
    for rest in [
        "metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: «false»}}",
        "spec: {template: {metadata: {annotations: {argocd.argoproj.io/compare-options: «true»}}}}",
    ] {
        listed(manifest("Job", rest)).finds(NOT_STRING).at(Severity::Error);
    }
}

#[test]
fn a_file_that_may_be_kustomized_gets_a_warning() {
    annotated("Job", "pulumi.com/timeoutSeconds: «300»")
        .beside("kustomization.yaml", "resources: [] # - a.yaml\n")
        .finds(NOT_STRING)
        .at(Severity::Warning);
    annotated("Job", "kustomize.toolkit.fluxcd.io/prune: «false»").finds(NOT_STRING).at(Severity::Warning);
}
