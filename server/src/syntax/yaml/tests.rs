use crate::testing::{Fixture, annotated, manifest};

const NOT_STRING: &str = "annotation-not-string";
const MISTAKE: &str = "pulumi.com/patchForce: «true»";

#[test]
fn every_scalar_style_maps_back_to_its_characters() {
    for value in [
        "jsonpath={.é.«a-b»}",
        "'jsonpath={[''é''].«a-b»}'",
        r#""jsonpath={[\"\u00e9\ud83d\ude00\x41\"].«a-b»}""#,
        "\"jsonpath={.x\\\n  .«a-b»}\"",
        "\"jsonpath={.x\n  .«a-b»}\" # c",
        "jsonpath={.x\n  .«a-b»}",
        ">-\n  jsonpath={.é\n  .«a-b»}",
        "|\r\n  [\r\n    \"jsonpath={.«a-b»}\"\r\n  ]",
        "&w !!str jsonpath={.«a-b»}",
    ] {
        let fixed = value.replace(".«a-b»", if value.starts_with('\'') { "[''a-b'']" } else { "['a-b']" });
        annotated("Widget", &format!("pulumi.com/waitFor: {value}"))
            .finds("wait-for-syntax")
            .safely_becomes(&format!("pulumi.com/waitFor: {fixed}"));
    }
}

#[test]
fn what_kubernetes_accepts_is_read() {
    for odd in [
        "args: [a,\nb, # c\n]",
        "text: \"a\nb\"",
        "text: 'a'#c",
        "text:\ta\t# c",
        "text: \"\\'\"\n\t",
        "? text\n: a",
        "text: a\ntext: b",
        "text: \"\u{7f}\u{85}\"",
    ] {
        manifest(
            "Widget",
            &format!(
                "spec:\n  {}\nmetadata:\n  annotations:\n    {MISTAKE}",
                odd.replace("\n:", "\n  :").replace("\ntext", "\n  text")
            ),
        )
        .finds(NOT_STRING);
    }
}

#[test]
fn documents_and_their_separators() {
    let one = format!("annotations:\n  {MISTAKE}\n");
    Fixture::named(
        "a.yaml",
        &format!("\u{feff}%YAML 1.1\n---\n{one}--- # c\n{one}...\n---\n---\n\u{feff}{one}"),
    )
    .finds(NOT_STRING);
    Fixture::named("a.yaml", &one.replace('\n', "\r")).finds(NOT_STRING);
    let json = "{\"annotations\":{\"pulumi.com\\/patchForce\":«true»}}";
    Fixture::named("a.json", &format!("{json}\n{json}")).finds(NOT_STRING);
}

#[test]
fn a_half_typed_line_costs_only_that_line() {
    for broken in [
        "pulumi.com/sk",
        "\"pulumi.com/sk",
        "a: \"open",
        "a: 'open",
        "a: [open,",
        "a: {open",
        "a: b: c",
        "- a",
        "a: *nothing",
        "@",
    ] {
        annotated("Widget", &format!("{broken}\n{MISTAKE}\nb: \"c\"")).finds_in_editor(NOT_STRING);
        annotated("Widget", &format!("{MISTAKE}\n{broken}\nb: \"c\"")).finds_in_editor(NOT_STRING);
        annotated("Widget", &format!("a: \"b\"\n{broken}\nb: c\n{broken}\n{MISTAKE}"))
            .finds_in_editor(NOT_STRING);
    }
    manifest("Widget", &format!("metadata:\n  labels\n    a: b\n  annotations:\n    {MISTAKE}"))
        .finds_in_editor(NOT_STRING);
    for broken in ["\"pul", "\"a\"", "\"a\": \"b\"", "\"a\": \"b", "\"a\":"] {
        let text =
            format!("{{\n \"annotations\": {{\n  {broken}\n  \"pulumi.com/patchForce\": «true»\n }}\n}}");
        Fixture::named("a.json", &text).finds_in_editor(NOT_STRING);
    }
}

#[test]
fn a_mistake_under_an_anchor_is_reported_once() {
    let item = "- {apiVersion: v1, kind: Service, metadata: {annotations: {<<: *a}}}\n";
    manifest("List", &format!("x: &a\n  {MISTAKE}\nitems:\n{item}{item}")).finds(NOT_STRING);
}

#[test]
fn a_fix_never_changes_an_anchors_other_uses() {
    annotated("Widget", "a: &t true\npulumi.com/patchForce: «*t»")
        .finds(NOT_STRING)
        .safely_becomes("a: &t true\npulumi.com/patchForce: \"true\"");
    annotated("Widget", "pulumi.com/patchForce: &t «true»\na: *t").finds(NOT_STRING).has_no_fix();
}

#[test]
fn nested_resources_keep_their_own_kind() {
    let object =
        "apiVersion: v1\nkind: Service\nmetadata:\n  annotations:\n    «pulumi.com/replaceUnready»: 'true'";
    let nested = |indent: usize| object.replace('\n', &format!("\n{:indent$}", ""));
    manifest("Widget", &format!("spec:\n  forProvider:\n    manifest:\n      {}", nested(6)))
        .finds("annotation-no-effect");
    manifest("Widget", &format!("spec:\n  resources:\n  - base:\n      {}", nested(6)))
        .finds("annotation-no-effect");
    let step = "input:\n  apiVersion: gotemplating.fn.crossplane.io/v1beta1\n  kind: GoTemplate\n  inline:\n    template: |\n      {{ $a := 1 }}\n      ---\n      ";
    let text = format!("{step}{}\n          pulumi.com/waitFor: \"{{{{ $a }}}}\"\n", nested(6));
    manifest("Widget", &text).finds("annotation-no-effect");
}

#[test]
fn kustomizations() {
    let kustomization = |text: &str| Fixture::named("kustomization.yaml", text);
    kustomization(&format!("commonAnnotations:\n  {MISTAKE}")).finds(NOT_STRING);
    kustomization("commonLabels:\n  «pulumi.com/patchForce»: 'true'").finds("annotation-misplaced");
    let merge = |line: &str| {
        format!(
            "patches:\n- patch: |-\n    kind: Job\n    metadata:\n      annotations:\n        a: b{line}\n  target: {{kind: Job}}"
        )
    };
    kustomization(&merge("\n        pulumi.com/waitFor: «[condition=Complete]»"))
        .finds(NOT_STRING)
        .safely_becomes(&merge("\n        pulumi.com/waitFor: '[\"condition=Complete\"]'"));
    let pointer = |key: &str| {
        format!(
            "patches:\n- patch: |\n    - op: add\n      path: /metadata/annotations/{key}\n      value: 'true'\n"
        )
    };
    kustomization(&pointer("«pulumi.com~1patchforce»"))
        .finds("annotation-unknown")
        .becomes(&pointer("pulumi.com~1patchForce"));
}

#[test]
fn templated_values_are_unknown_and_the_rest_is_checked() {
    let lines = "{{- include \"a\" . | nindent 4 }}\npulumi.com/waitFor: {{ .W | quote }}\n{{/* a\n: b */}}\n{{ .K }}: v\n\
                 pulumi.com/skipAwait: \"{{ .S }}\"\npulumi.com/timeoutSeconds:\n  {{ .T }}\n{{- if .X }}\nMISTAKE\n{{- end }}";
    annotated("Job", &lines.replace("MISTAKE", MISTAKE)).finds(NOT_STRING);
    annotated("Job", "pulumi.com/timeoutSeconds: ${TIMEOUT}").is_clean();
}

#[test]
fn branches_of_a_template_do_not_meet() {
    annotated("Job", "{{- if .X }}\npulumi.com/skipAwait: 'true'\n{{- else }}\npulumi.com/waitFor: condition=Complete\n{{- end }}").is_clean();
    let pod = "spec:\n  template:\n    metadata:\n      annotations:\n        pulumi.com/patchForce: 'true'";
    manifest("Job", &format!("metadata:\n  annotations:\n    {{{{- toYaml .A | nindent 4 }}}}\n{pod}"))
        .is_clean();
}

#[test]
fn braces_in_a_quoted_value_are_a_template_unless_they_hold_a_path() {
    let path = Fixture::named("a.yaml", "annotations:\n  pulumi.com/waitFor: \"jsonpath={{.a}}\"\n");
    assert_eq!(path.example_rules(), ["wait-for-syntax"]);
    let text = "annotations:\n  pulumi.com/skipAwait: \"{{ .S }}\"\n";
    Fixture::named("a.yaml", text).is_clean();
    Fixture::named("templates/a.yaml", text).is_clean();
    Fixture::named("a.yaml", &format!("{text}name: {{{{ .N }}}}")).is_clean();
}
