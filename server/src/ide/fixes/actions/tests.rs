use crate::testing::{Fixture, annotated, manifest};

const TIMEOUT: &str = "Set a timeout";
const UPJET: &str = "proposals = ['upjet-timeouts']";

#[test]
fn insertion_keeps_the_authors_style() {
    for (before, after) in [
        ("spec: {}‸", "metadata:\n  annotations:\n    KEY: \"1200\"\nspec: {}"),
        (
            "metadata:\n    name: a‸ # c\n",
            "metadata:\n    name: a # c\n    annotations:\n        KEY: \"1200\"\n",
        ),
        (
            "metadata:‸\r\n  name: 'a'\r\n",
            "metadata:\r\n  name: 'a'\r\n  annotations:\r\n    KEY: '1200'\r\n",
        ),
        (
            "metadata:‸\n  annotations: # c\n  name: a",
            "metadata:\n  annotations: # c\n    KEY: \"1200\"\n  name: a",
        ),
        ("metadata:‸\n  annotations: {}", "metadata:\n  annotations:\n    KEY: \"1200\""),
        ("metadata: {name: a}‸", "metadata: {name: a, annotations: {KEY: \"1200\"}}"),
        ("metadata:‸\n  annotations: { a: b }", "metadata:\n  annotations: { a: b, KEY: \"1200\" }"),
        (
            "metadata:‸\n  annotations:\n    a: |\n      b",
            "metadata:\n  annotations:\n    KEY: \"1200\"\n    a: |\n      b",
        ),
        (
            "x: &x {a: b}\nmetadata:‸\n  annotations: *x",
            "x: &x {a: b}\nmetadata:\n  annotations:\n    <<: *x\n    KEY: \"1200\"",
        ),
    ] {
        manifest("Job", before).acts(TIMEOUT, &after.replace("KEY", "pulumi.com/timeoutSeconds"));
    }
}

#[test]
fn insertion_in_json_and_in_list_items() {
    Fixture::named("a.json", "{\n\t\"apiVersion\": \"v1\",‸\n\t\"kind\": \"Pod\",\n\t\"spec\": {}\n}").acts(
        TIMEOUT,
        "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Pod\",\n\t\"metadata\": {\n\t\t\"annotations\": {\n\
         \t\t\t\"pulumi.com/timeoutSeconds\": \"1200\"\n\t\t}\n\t},\n\t\"spec\": {}\n}",
    );
    manifest("List", "items:\n- kind: Pod‸\n  apiVersion: v1\n").acts(
        TIMEOUT,
        "items:\n- kind: Pod\n  metadata:\n    annotations:\n      pulumi.com/timeoutSeconds: \"1200\"\n  apiVersion: v1\n",
    );
}

#[test]
fn insertion_stays_out_of_a_templates_conditions() {
    annotated("Job", "a: b‸\n{{- if .X }}\nc: d\n{{- end }}")
        .acts(TIMEOUT, "pulumi.com/timeoutSeconds: \"1200\"\na: b\n{{- if .X }}\nc: d\n{{- end }}");
    manifest("Job", "metadata:‸\n  name: a\n  {{- with .X }}\n  annotations:\n    a: b\n  {{- end }}")
        .lacks_action(TIMEOUT);
}

#[test]
fn a_shared_map_is_left_alone() {
    manifest("Job", "metadata:‸\n  annotations: &a {a: b}\nspec: {copy: *a}").lacks_action(TIMEOUT);
}

#[test]
fn each_annotation_on_offer() {
    for (kind, title, line) in [
        (
            "CustomResourceDefinition",
            "Wait for `condition=Est",
            "pulumi.com/waitFor: \"condition=Established\"",
        ),
        ("Job", "Skip the readiness wait only", "pulumi.com/waitFor: \"jsonpath={.metadata.name}\""),
        ("Job", "Delete in the background", "pulumi.com/deletionPropagationPolicy: \"background\""),
        ("Service", "Skip the readiness wait only", "pulumi.com/skipAwait: \"true\""),
    ] {
        annotated(kind, "a: b‸").acts(title, &format!("a: b\n{line}"));
    }
    const BACKGROUND: &str = "pulumi.com/deletionPropagationPolicy: background";
    annotated("Job", &format!("{BACKGROUND}‸"))
        .acts("Skip all waits", &format!("{BACKGROUND}\npulumi.com/skipAwait: \"true\""));
    annotated("Job", "a: b‸").lacks_action("Skip all waits");
    annotated("Instance", "a: b‸")
        .config(UPJET)
        .acts("Set an upjet create timeout", "a: b\nupjet.crossplane.io/create-timeout: \"50m\"");
    annotated("Instance", "a: b‸").lacks_action("Set an upjet");
    annotated("Job", "a: b‸").config(UPJET).lacks_action("Set an upjet");
    annotated("CustomResourceDefinition", "a: b‸").provider("4.17.0").lacks_action("Wait for");
    annotated("Job", "pulumi.com/timeoutSeconds: '5'‸").lacks_action(TIMEOUT);
}

#[test]
fn an_insertion_names_its_tool_and_is_offered_only_where_that_may_apply() {
    let titles =
        |fixture: Fixture| fixture.actions().into_iter().map(|action| action.title).collect::<Vec<_>>();
    let name = |tool: &str, titles: Vec<String>| {
        !titles.is_empty() && titles.iter().all(|title| title.contains(tool))
    };
    assert!(name("Pulumi", titles(annotated("Job", "a: b‸"))));
    assert!(name("upjet", titles(annotated("Instance", "a: b‸").config(UPJET))));
    annotated("Instance", "pulumi.com/patchForce: 'true'‸")
        .acts(TIMEOUT, "pulumi.com/patchForce: 'true'\npulumi.com/timeoutSeconds: '1200'");
    manifest("Widget", "spec:\n  manifest: {apiVersion: v1, kind: Pod‸, metadata: {name: a}}")
        .lacks_action(TIMEOUT);
}

#[test]
fn no_title_promises_more_than_skip_await_does() {
    annotated("Service", "a: b‸").lacks_action("Skip all");
    annotated("ConfigMap", "a: b‸").lacks_action("Skip");
    annotated("Namespace", "a: b‸").lacks_action("Skip the readiness");
}

#[test]
fn ignoring_adds_a_comment_where_one_may_stand() {
    annotated("Job", "pulumi.com/waitFor: |\n  non‸sense")
        .acts("Ignore", "# iac-ls: ignore[wait-for-syntax]\npulumi.com/waitFor: |\n  nonsense");
    Fixture::named("a.json", r#"{"annotations": {"pulumi.com/patchForce": tr‸ue}}"#).lacks_action("Ignore");
}
