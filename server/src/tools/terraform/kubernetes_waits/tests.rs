use crate::testing::{Fixture, resource};

fn object(kind: &str) -> String {
    let api_version = match kind {
        "Deployment" | "StatefulSet" => "apps/v1",
        "Job" => "batch/v1",
        "Widget" => "example.com/v1",
        _ => "v1",
    };
    format!("{{ apiVersion = \"{api_version}\", kind = \"{kind}\" }}")
}

fn framed(type_name: &str, input: &str, open: &str, lines: &str) -> Fixture {
    let close = "\n}".repeat(open.matches('{').count() + 1);
    Fixture::framed(
        "a.tf",
        (format!("resource \"{type_name}\" \"a\" {{\n{input}\n{open}\n"), "", close + "\n"),
        lines,
    )
}

fn inside(kind: &str, open: &str, lines: &str) -> Fixture {
    framed("kubernetes_manifest", &format!("manifest = {}", object(kind)), open, lines)
}

fn wait(kind: &str, lines: &str) -> Fixture {
    inside(kind, "wait {", lines)
}

fn fields(kind: &str, lines: &str) -> Fixture {
    inside(kind, "wait {\nfields = {", lines)
}

fn condition(kind: &str, lines: &str) -> Fixture {
    inside(kind, "wait {\ncondition {", lines)
}

fn field(kind: &str, lines: &str) -> Fixture {
    framed(
        "kubectl_manifest",
        &format!("yaml_body = yamlencode({})", object(kind)),
        "wait_for {\nfield {",
        lines,
    )
}

#[test]
fn the_kind_is_read_however_the_manifest_is_written() {
    let yaml = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${var.a ? \"a\" : \"b\"}\n%{ if var.b }\nspec: {}\n%{ endif }\n";
    let indented = yaml.replace('\n', "\n  ");
    let ready = "type = \"«Ready»\"\nstatus = \"True\"";
    for text in [
        format!("<<YAML\n---\n{yaml}YAML\n"),
        format!("<<-YAML\n  {indented}YAML\n"),
        format!("yamlencode({})", object("Deployment")),
        "yamlencode(local.object)".to_owned(),
        "local.text".to_owned(),
        "\"apiVersion: apps/v1\\nkind: Deployment\"".to_owned(),
        "templatefile(\"${path.module}/a.yaml\", {})".to_owned(),
    ] {
        for fixture in [
            framed("kubectl_manifest", &format!("yaml_body = {text}"), "wait_for {\ncondition {", ready),
            framed(
                "kubernetes_manifest",
                &format!("manifest = yamldecode({text})"),
                "wait {\ncondition {",
                ready,
            ),
        ] {
            let locals = format!("locals {{\nobject = {}\ntext = <<A\n{yaml}A\n}}\n", object("Deployment"));
            let fixture = fixture.beside("b.tf", &locals).beside("a.yaml", yaml);
            let found = fixture.finds("wait-for-condition");
            let is_kubectl = found.fixed_text().contains("kubectl_manifest");
            let wait = if is_kubectl { "type = \"Available\"" } else { "wait {\nrollout = true\n}" };
            assert!(found.fixed_text().contains(wait), "{}", found.fixed_text());
        }
    }
}

#[test]
fn a_kind_that_is_not_certain_is_silent() {
    for text in [
        "var.text",
        "file(\"a.yaml\")",
        "<<A\napiVersion: apps/v1\nkind: ${var.kind}\nA",
        "<<A\napiVersion: apps/v1\n%{ if var.a }\nkind: Deployment\n%{ else }\nkind: Job\n%{ endif }\nA",
        "<<A\napiVersion: v1\nkind: Pod\n---\napiVersion: apps/v1\nkind: Deployment\nA",
    ] {
        framed(
            "kubectl_manifest",
            &format!("yaml_body = {text}"),
            "wait_for {\ncondition {",
            "type = \"Ready\"\nstatus = \"True\"",
        )
        .is_clean();
    }
}

#[test]
fn a_key_is_a_traversal() {
    for (before, after) in [
        ("«.»status.phase", "status.phase"),
        ("«{».status.phase}", "status.phase"),
        ("status.podIPs.«0».ip", "status.podIPs[0].ip"),
        ("status.podIPs«.[0]».ip", "status.podIPs[0].ip"),
        ("metadata.labels«['a.b']»", r#"metadata.labels[\"a.b\"]"#),
    ] {
        fields("Pod", &format!("\"{before}\" = \"Running\""))
            .finds("wait-for-syntax")
            .safely_becomes(&format!("\"{after}\" = \"Running\""));
    }
    for key in [
        "status.podIPs«[*]».ip",
        r#"status.conditions«[?(@.type==\"Ready\")]».status"#,
        "metadata.labels.a.«io/b»",
        "a«[-1]»",
    ] {
        fields("Pod", &format!("\"{key}\" = \"a\"")).finds("wait-for-syntax").has_no_fix();
    }
    for key in [r#""metadata.labels[\"a.io/b\"]""#, "\"status.${var.a}\"", "(var.a)", "\"status . phase\""] {
        fields("Pod", &format!("{key} = \"a\"")).is_clean();
    }
}

#[test]
fn a_computed_key_in_another_file_is_silent() {
    let locals = "locals {\nfields = { format(\"status.%s\",var.a) = \"a\" }\n}";
    wait("Pod", "fields = local.fields").beside("b.tf", locals).is_clean();
}

#[test]
fn a_path_follows_the_schema() {
    for (before, after) in [
        ("status.«phaze»", "status.phase"),
        ("«phase»", "status.phase"),
        ("status.podIPs.«ip»", "status.podIPs[0].ip"),
        ("metadata.labels«.app»", r#"metadata.labels[\"app\"]"#),
        (r#"status«[\"phase\"]»"#, "status.phase"),
    ] {
        fields("Pod", &format!("\"{before}\" = \"Running\""))
            .finds("wait-for-path")
            .becomes(&format!("\"{after}\" = \"Running\""));
    }
    fields("Widget", "\"metadata.labels.app\" = \"a\"").is_clean();
    let found = fields("Pod", "\"status.«podIp»\" = \"*\"").finds("wait-for-path");
    found.says("`.podIP`, with a pattern").has_no_fix();
}

#[test]
fn a_value_is_a_pattern() {
    fields("Pod", r#""status.phase" = "«running»""#)
        .finds("wait-for-value")
        .becomes(r#""status.phase" = "Running""#);
    fields("Pod", r#""status.phase" = "«*unning»""#)
        .finds("wait-for-syntax")
        .becomes(r#""status.phase" = "unning""#);
    fields("Pod", r#""status.conditions[0].status" = «true»"#)
        .finds("wait-for-value")
        .becomes(r#""status.conditions[0].status" = "True""#);
    fields("Pod", r#""status.conditions" = "«Ready»""#).finds("wait-for-value").says("fails");
    fields("Deployment", r#""status.readyReplicas" = "«>0»""#).finds("wait-for-value");
    for invalid in ["(a", "a)", "[a", "^(?!Pending)"] {
        fields("Widget", &format!("\"status.a\" = \"«{invalid}»\"")).finds("wait-for-syntax");
    }
    for value in [
        "\"Running|Succeeded\"",
        "\"Run\"",
        "\"(?i)running\"",
        "var.a",
        r#""\\QRunning\\E""#,
        "\"[[]|R\"",
        "\"{|R\"",
    ] {
        fields("Pod", &format!("\"status.phase\" = {value}")).is_clean();
    }
}

#[test]
fn a_value_inside_another() {
    fields("Widget", r#""status.state" = "Ready""#).is_clean();
    let fixture = fields("Pod", r#""spec.tolerations[0].effect" = "«NoSchedule»""#);
    fixture
        .finds("wait-for-misread")
        .says("`PreferNoSchedule`")
        .becomes(r#""spec.tolerations[0].effect" = "^NoSchedule$""#);
}

#[test]
fn an_unset_field_has_a_value() {
    fields("Pod", r#""status.podIP" = "«*»""#)
        .finds("wait-for-immediate")
        .becomes(r#""status.podIP" = ".+""#);
    fields("Job", r#""status.succeeded" = "«.+»""#)
        .finds("wait-for-immediate")
        .becomes(r#""status.succeeded" = "[1-9]""#);
    fields("Pod", r#""status.phase" = "«*»""#).finds("wait-for-immediate").has_no_fix();
    fields("Deployment", r#""status.unavailableReplicas" = «0»"#).finds("wait-for-immediate").has_no_fix();
    fields("Service", r#""status.loadBalancer.ingress[0].ip" = "*""#).is_clean();
    fields("Pod", r#""status.qosClass" = "«*»""#).finds("wait-for-immediate").has_no_fix();
    fields("Widget", r#""status.a" = "*""#).is_clean();
    fields("Pod", r#""metadata.name" = "*""#).is_clean();
}

#[test]
fn conditions_match_with_case() {
    let meant = "type = \"Ready\"\nstatus = \"True\"";
    condition("Pod", "type = \"«ready»\"\nstatus = \"True\"").finds("wait-for-condition").becomes(meant);
    condition("Pod", "type = \"Ready\"\nstatus = «true»").finds("wait-for-value").becomes(meant);
    condition("Pod", "type = \"Ready\"\nstatus = var.a").is_clean();
    let found = wait("Pod", "«condition» {\ntype = \"Ready\"\n}").finds("wait-for-value");
    assert!(found.fixed_text().contains("status = \"True\""));
    let block = |name: &str| format!("condition {{\ntype = \"{name}\"\nstatus = \"True\"\n}}\n");
    wait("Job", &(block("Complete") + &block("«Failed»"))).finds("wait-for-impossible");
}

#[test]
fn whole_blocks() {
    wait("Job", "«rollout» = true").finds("wait-for-syntax");
    wait("Deployment", "rollout = true").is_clean();
    wait("Deployment", "rollout = true\n«fields» = {}").finds("wait-for-syntax");
    wait("Deployment", "rollout = var.a\nfields = {}").is_clean();
    wait("Deployment", "rollout = true\ndynamic \"condition\" {\nfor_each = var.a\ncontent {\ntype = condition.key\nstatus = \"True\"\n}\n}").is_clean();
    resource("kubernetes_manifest", "«wait» {}").finds("setting-no-effect");
    resource("kubernetes_manifest", "wait_for = { fields = { \"«.»a.b\" = \"c\" } }")
        .finds("wait-for-syntax");
    resource("kubectl_manifest", "«wait_for» {}").finds("wait-for-syntax");
    resource("kubectl_manifest", "wait = true\nwait_for_rollout = true").is_clean();
    let service = "manifest = { apiVersion = \"v1\", kind = \"Service\", spec = { type = \"NodePort\" } }";
    framed(
        "kubernetes_manifest",
        service,
        "wait {\nfields = {",
        r#""«status.loadBalancer.ingress[0].ip»" = ".+""#,
    )
    .finds("wait-for-impossible");
}

#[test]
fn kubectl_manifest_has_its_own_keys_and_values() {
    let with_key = |key: &str| format!("key = \"{key}\"\nvalue = \"a\"");
    field("Pod", &with_key("status.podIPs«[0]».ip"))
        .locked("kubectl", "2.1.3")
        .finds("wait-for-syntax")
        .safely_becomes(&with_key("status.podIPs.[0].ip"));
    field("Pod", &with_key("status.podIPs.«ip»"))
        .finds("wait-for-path")
        .becomes(&with_key("status.podIPs.[0].ip"));
    for key in ["status.podIPs[0].ip", "status.podIPs.0.ip", "metadata.labels.app", "status.podIP.[0]"] {
        field("Pod", &with_key(key)).is_clean();
    }
    field("Pod", "key = \"status.phase\"\nvalue = \"«Run»\"").finds("wait-for-value");
    field("Pod", "key = \"status.phase\"\nvalue = \"Run\"\nvalue_type = \"regex\"").is_clean();
    field("Pod", "key = \"status.phase\"\nvalue = var.a").is_clean();
    field("Pod", "key = \"status.phase\"\nvalue = \"Run\"\nvalue_type = \"«regexp»\"")
        .finds("wait-for-syntax");
    let found = field("Pod", "key = \"status.phase\"\nvalue = \"«^Run»\"").finds("wait-for-misread");
    assert!(found.fixed_text().contains("value_type = \"regex\""));
}

#[test]
fn json() {
    let text = r#"{"resource": {"kubernetes_manifest": {"a": {"manifest": {"apiVersion": "v1", "kind": "Pod"}, "wait": [{"fields": {"status.«phaze»": "Running"}}]}}}}"#;
    Fixture::named("a.tf.json", text).finds("wait-for-path");
}

#[test]
fn completion() {
    fields("Pod", r#""status.ph‸" = "a""#).completes("phase", r#""status.phase" = "a""#);
    fields("Pod", r#""status.ph‸""#).completes("phase", r#""status.phase""#);
    fields("Pod", r#""status.phase" = "‸""#).completes("Running", r#""status.phase" = "Running""#);
    condition("Job", "type = \"‸\"").completes("Complete", "type = \"Complete\"");
    assert_eq!(
        condition("Job", "type = \"Complete\"\nstatus = \"‸\"").labels(),
        ["True", "False", "Unknown"]
    );
    assert_eq!(wait("Deployment", "ro‸").labels(), ["rollout"]);
    field("Pod", "key = \"status.podIPs.‸\"").completes("ip", "key = \"status.podIPs.[0].ip\"");
    assert_eq!(field("Pod", "value_type = \"‸\"").labels(), ["eq", "regex"]);
}

#[test]
fn hover() {
    fields("Pod", r#""status.ph‸ase" = "Running""#).hover_says("`Pending`");
    fields("Widget", r#""status.a" = "Re‸ady""#).hover_says("`^Ready$`");
    wait("Pod", "cond‸ition {\n}").hover_says("status.conditions");
    resource("kubernetes_manifest", "wa‸it {}").hover_says("10 minutes");
    condition("Widget", "type = \"Re‸ady\"").hover_says("was not checked");
}

#[test]
fn blocks_are_offered_and_lead_on_to_their_keys_and_values() {
    let manifest = |lines| resource("kubernetes_manifest", lines);
    manifest("wa‸").completes("wait", "wait {\n  ‸\n}");
    resource("kubectl_manifest", "wa‸").completes("wait_for", "wait_for {\n  ‸\n}");
    assert_eq!(manifest("wait {}\nwa‸").labels(), [""; 0]);
    assert_eq!(wait("Job", "‸").labels(), ["condition", "fields", "rollout"]);
    assert_eq!(wait("Job", "condition {}\n‸").labels(), ["condition"]);
    assert_eq!(wait("Job", "rollout = true\n‸").labels(), [""; 0]);
    for (fixture, key) in
        [(wait("Job", "‸"), "condition"), (condition("Job", "‸"), "type"), (condition("Job", "‸"), "status")]
    {
        assert!(fixture.completion(key).leads_on, "{key}");
    }
    condition("Job", "type = ‸").completes("Complete", "type = \"Complete\"");
    condition("Job", "type = \"Complete\"\nstatus = ‸")
        .completes("True", "type = \"Complete\"\nstatus = \"True\"");
    condition("Job", "status = ‸").completes("True", "status = \"True\"");
}

#[test]
fn a_key_of_fields_gets_a_path_while_its_quote_is_open() {
    wait("Pod", "fie‸").completes("fields", "fields = {\n  \"‸\"\n}");
    fields("Pod", "‸").completes("status", r#""status‸""#);
    wait("Deployment", "rollout = tr‸").is_finished();
    fields("Pod", r#""status.ph‸"#).completes("phase", r#""status.phase""#);
    for typed in [r#""‸"#, r#""‸""#] {
        assert_eq!(fields("Pod", typed).labels_while_typing()[0], "status", "{typed}");
    }
    wait("Pod", r#"fields = { "status.ph‸" }"#).completes("phase", r#"fields = { "status.phase" }"#);
    wait("Pod", r#"fields = { "status.ph‸ }"#).completes("phase", r#"fields = { "status.phase" }"#);
}
