use serde_json::{Value, json};

use crate::support::{Client, Project, uri};

const CRD: &str = include_str!("../fixtures/widget-crd.yaml");
const MISSPELT: &str = "jsonpath={.status.phaze}";

fn object(version: &str, kind: &str, wait_for: &str) -> String {
    format!(
        "apiVersion: example.com/{version}\nkind: {kind}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: {wait_for}\n"
    )
}

fn rules(project: &Project, version: &str, kind: &str, wait_for: &str) -> Vec<String> {
    project.write("app/a.yaml", object(version, kind, wait_for));
    project
        .findings(&["app/a.yaml"])
        .iter()
        .map(|finding| finding.split_once(' ').unwrap().1.to_owned())
        .collect()
}

#[test]
fn a_crd_in_the_workspace_decides_what_can_hold() {
    let project = Project::new().with("crds/widget.yaml", CRD);
    for (wait_for, expected) in [
        (MISSPELT, &["wait-for-path"][..]),
        ("jsonpath={.status.phase}=Done", &["wait-for-value"]),
        ("jsonpath={.status.byZone.any}=yes", &["wait-for-value"]),
        ("condition=Synched", &["wait-for-condition"]),
        ("condition=Anything", &[]),
        ("jsonpath={.status.port}=http", &[]),
        ("jsonpath={.status.raw.a[0].b}=c", &[]),
        ("jsonpath={.status.source.oci}", &[]),
        ("jsonpath={.metadata.uid}", &[]),
    ] {
        assert_eq!(rules(&project, "v1", "Widget", wait_for), expected, "{wait_for}");
    }
    for version in ["v1alpha1", "v2"] {
        assert_eq!(rules(&project, version, "Widget", MISSPELT), [""; 0]);
    }
}

fn definition(kind: &str, field: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"status": {"type": "object", "properties": {field: {"type": "string"}}}}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {
        "group": "example.com", "names": {"kind": kind}, "versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}]}})
}

#[test]
fn kubectls_lists_under_schemas_count_even_if_git_ignores_them() {
    let json = json!({"apiVersion": "v1", "items": [definition("Gadget", "phaze"), definition("Widget", "phase")], "kind": "List"});
    let yaml = format!(
        "apiVersion: v1\nitems:\n- {}\n- {}\nkind: List\n",
        definition("Gadget", "phaze"),
        CRD.replace('\n', "\n  ")
    );
    for (name, list) in [("vendor/all.json", format!("{json:#}")), ("vendor/all.yaml", yaml)] {
        let project = Project::new().with(".gitignore", "vendor").with(name, list);
        assert_eq!(rules(&project, "v1", "Widget", MISSPELT), [""; 0]);
        project.write("iac-ls.toml", "schemas = ['vendor']");
        assert_eq!(rules(&project, "v1", "Widget", MISSPELT), ["wait-for-path"]);
    }
}

#[test]
fn a_path_may_fit_any_of_two_definitions() {
    let project =
        Project::new().with("old.json", definition("Widget", "phaze").to_string()).with("new.yaml", CRD);
    assert_eq!(rules(&project, "v1", "Widget", MISSPELT), [""; 0]);
}

#[test]
fn an_xrd_defines_a_claim_too_with_the_fields_crossplane_adds() {
    let mut xrd = definition("XWidget", "phase");
    (xrd["apiVersion"], xrd["kind"]) =
        (json!("apiextensions.crossplane.io/v1"), json!("CompositeResourceDefinition"));
    xrd["spec"]["claimNames"] = json!({"kind": "Widget"});
    let project = Project::new().with("xrd.json", xrd.to_string());
    for kind in ["XWidget", "Widget"] {
        assert_eq!(rules(&project, "v1", kind, MISSPELT), ["wait-for-path"]);
        assert_eq!(rules(&project, "v1", kind, "condition=Ready"), [""; 0]);
        assert_eq!(
            rules(&project, "v1", kind, "jsonpath={.status.connectionDetails.lastPublishedTime}"),
            [""; 0]
        );
    }
}

#[test]
fn a_broken_crd_is_skipped_and_logged() {
    let project = Project::new()
        .with("crd.yaml", CRD.replace("phase: {", "phase: \"{"))
        .with("a.yaml", object("v1", "Widget", MISSPELT));
    let run = project.run(&["check"]);
    assert!(
        run.code == 0 && run.stderr.contains("crd.yaml: skipped a definition of Widget"),
        "{}",
        run.stderr
    );
}

#[test]
fn the_server_finds_crds_in_the_background_and_notices_changes() {
    let project = Project::new().with("crd.yaml", CRD);
    let file = uri(&project.path("a.yaml"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "yaml", &object("v1", "Widget", MISSPELT));
    client.await_rules(&file, &["wait-for-path"]);

    let offered = client.at("textDocument/completion", &file, (4, 24));
    let labels: Vec<_> =
        offered["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
    assert_eq!(
        labels,
        [
            "condition=Synced",
            "jsonpath={.metadata.labels['example.com/owner']}",
            "condition=…",
            "jsonpath={.…}"
        ]
    );

    client.unread.clear();
    project.write("crd.yaml", CRD.replace("phase:", "phaze:"));
    client.await_rules(&file, &[]);
}
