use std::collections::BTreeMap;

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

#[test]
fn a_crd_in_a_chart_counts_where_its_schema_is_literal() {
    let chart = |phase: &str| {
        format!(
            r#"{{{{- if .Values.crds.enabled }}}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    {{{{- include "labels" . | nindent 4 }}}}
spec:
  group: example.com
  names: {{kind: Widget}}
  versions:
    {{{{- if .Values.crds.v1 }}}}
    - name: v1
      served: {{{{ .Values.served }}}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              description: Set by {{{{ .Release.Name }}}}
              type: object
              properties:
                {phase}
    {{{{- end }}}}
  {{{{- if .Values.webhook }}}}
  conversion:
    strategy: Webhook
  {{{{- end }}}}
{{{{- end }}}}
"#
        )
    };
    for (fields, expected) in [
        ("phase: {type: string}", &["wait-for-path"][..]),
        ("phase: {type: string}\n                {{- toYaml .Values.fields | nindent 16 }}", &[]),
        ("phase: {type: string}\n                {{ .Values.field }}: {type: string}", &[]),
    ] {
        let project = Project::new().with("c/Chart.yaml", "").with("c/templates/crd.yaml", chart(fields));
        assert_eq!(rules(&project, "v1", "Widget", MISSPELT), expected, "{fields}");
    }
}

#[test]
fn a_crd_decides_the_schema_of_a_bundled_kind_which_keeps_its_facts() {
    let mut crd = definition("Prometheus", "phase");
    crd["spec"]["group"] = "monitoring.coreos.com".into();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["conditions"] =
        json!({"type": "array", "items": {"type": "object"}});
    let project = Project::new().with("crd.json", crd.to_string());
    for (wait_for, expected) in [
        ("jsonpath={.status.phase}", None),
        ("jsonpath={.status.availableReplicas}", Some("has no field")),
        ("condition=Ready", Some("Change to `condition=Available`")),
        ("condition=Reconcild", Some("Change to `condition=Reconciled`")),
    ] {
        project.write(
            "a.yaml",
            object("v1", "Prometheus", wait_for).replace("example.com", "monitoring.coreos.com"),
        );
        let run = project.run(&["check", "a.yaml"]);
        assert!(expected.map_or(run.code == 0, |text| run.stdout.contains(text)), "{}", run.stdout);
    }
}

#[test]
fn a_step_of_a_path_leads_to_its_field_in_the_crd() {
    let crds = format!("kind: Other\n---\n{CRD}");
    let project = Project::new().with("crd.yaml", &crds);
    let wait_for =
        "'[\"jsonpath={.status.conditions[?(@.type==\\\"A\\\")].status}\", \"jsonpath={.status.phaze}\"]'";
    let text = object("v1", "Widget", wait_for);
    let file = uri(&project.path("a.yaml"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "yaml", &text);
    client.await_rules(&file, &["wait-for-path"]);
    let mut declared = |word: &str| {
        let column = text.lines().nth(4).unwrap().find(word).unwrap() + 1;
        let found = client.at("textDocument/definition", &file, (4, column));
        let [line, start] = ["line", "character"].map(|part| found[0]["range"]["start"][part].as_u64());
        assert!(found.is_null() || found[0]["uri"] == uri(&project.path("crd.yaml")));
        Some(crds.lines().nth(line? as usize)?[start? as usize..].split(':').next()?.to_owned())
    };
    assert_eq!(declared("conditions").as_deref(), Some("conditions"));
    assert_eq!(declared("type").as_deref(), Some("type"));
    assert_eq!(declared("phaze"), None);
    assert_eq!(declared("waitFor"), None);
}

/// Returns the objects in `tests/fixtures/custom-kinds`, grouped by kind and version.
fn sample_objects() -> BTreeMap<(String, String), Vec<String>> {
    let mut samples = BTreeMap::<_, Vec<_>>::new();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/custom-kinds")).unwrap()
    {
        for object in std::fs::read_to_string(file.unwrap().path()).unwrap().split("---\n") {
            let field = |key| object.lines().find_map(|line| line.strip_prefix(key)).unwrap().to_owned();
            samples.entry((field("apiVersion: "), field("kind: "))).or_default().push(object.to_owned());
        }
    }
    samples
}

#[test]
fn every_ready_made_wait_holds_on_a_ready_object_and_not_on_a_pending_one() {
    let facts: toml::Table = include_str!("../../schemas/data/custom-kinds.toml").parse().unwrap();
    let (project, samples) = (Project::new(), sample_objects());
    for (name, facts) in &facts {
        let is_sample = |api_version: &str, kind: &str| {
            let (group, _) = api_version.split_once('/').unwrap();
            [format!("{kind}.{group}"), format!("{kind}.{api_version}")].contains(name)
        };
        let objects = samples.iter().filter(|((api_version, kind), _)| is_sample(api_version, kind));
        let (pending, ready): (Vec<_>, Vec<_>) =
            objects.flat_map(|(_, objects)| objects).partition(|object| object.contains("name: pending"));
        for wait in facts.get("waits").and_then(|waits| waits.as_array()).into_iter().flatten() {
            let expression = wait["expression"].as_str().unwrap();
            let code = |object: &&String| project.pipe(&["eval", expression], object).code;
            assert!(ready.iter().any(|object| code(object) == 0), "{name}: {expression}");
            assert!(
                !pending.is_empty() && pending.iter().all(|object| code(object) == 1),
                "{name}: {expression}"
            );
        }
    }
}
