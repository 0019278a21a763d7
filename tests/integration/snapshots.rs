//! Pins what users read, word for word. After a deliberate change, run these tests with `INSTA_UPDATE=always` and read
//! the diff.

use serde_json::{Value, json};

use crate::support::{Client, Project, VSCODE, uri};

/// This character marks a place in an input where the server is asked.
const CURSOR: char = '‸';

const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment";
const JOB: &str = "apiVersion: batch/v1\nkind: Job";
const POD: &str = "apiVersion: v1\nkind: Pod";
const UPJET_DATABASE: &str = "apiVersion: rds.aws.upbound.io/v1beta1\nkind: Instance";

const PROGRAM: &str = r#"import * as k8s from "@pulumi/kubernetes";
new k8s.batch.v1.Job("migrate", {
  metadata: { annotations: { "pulumi.com/waitFor": "condition=Complete" } },
}, { customTimeouts: { create: "1h" }, retainOnDelete: true });
new k8s.apps.v1.Deployment("computed", {
  metadata: { annotations: { "pulumi.com/skipAwait": process.env.SKIP } },
});
"#;

const MANIFESTS: &str = r#"apiVersion: v1
kind: Service
metadata:
  name: plain
---
apiVersion: v1
kind: Pod
metadata:
  name: skipped
  annotations:
    pulumi.com/skipAwait: "true"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: slow
  annotations:
    pulumi.com/timeoutSeconds: "900"
    pulumi.com/deletionPropagationPolicy: orphan
"#;

pub fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn manifest(header: &str, annotations: &[&str]) -> String {
    format!("{header}\nmetadata:\n  name: web\n  annotations:\n    {}\n", annotations.join("\n    "))
}

fn transcript(project: &Project, arguments: &[&str]) -> String {
    let run = project.run(arguments);
    format!("$ iac-ls {}\n{}{}[exit code {}]", arguments.join(" "), run.stdout, run.stderr, run.code)
}

/// An `OpenFile` is open in an editor, in a Pulumi project.
struct OpenFile {
    client: Client,
    uri: String,
    _project: Project,
}

impl OpenFile {
    fn new(name: &str, text: &str) -> Self {
        let project = Project::new().with("Pulumi.yaml", "name: shop\nruntime: nodejs\n");
        let uri = uri(&project.path(name));
        let mut client = VSCODE.start(&[&project.path("")]);
        // The server tells the language from the file's name.
        client.open(&uri, "plaintext", text);
        Self { client, uri, _project: project }
    }
}

type Question = fn(&mut OpenFile, (usize, usize)) -> String;

/// Returns the answer at each cursor of `text`, under the line that the cursor is in.
fn answers(name: &str, text: &str, ask: Question) -> String {
    let mut file = OpenFile::new(name, &text.replace(CURSOR, ""));
    let mut output = String::new();
    for (line_number, line) in text.lines().enumerate() {
        for (offset, _) in line.match_indices(CURSOR) {
            let before = line[..offset].replace(CURSOR, "");
            let after = line[offset..].replace(CURSOR, "");
            let answer = ask(&mut file, (line_number, before.len()));
            output += &format!("=== {}{CURSOR}{after}\n{}\n\n", before.trim_start(), answer.trim_end());
        }
    }
    output
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("expected a string, got {value}"))
}

fn hover(file: &mut OpenFile, position: (usize, usize)) -> String {
    let hover = file.client.at("textDocument/hover", &file.uri, position);
    string(&hover["contents"]["value"]).to_owned()
}

fn completions(file: &mut OpenFile, position: (usize, usize)) -> String {
    let list = file.client.at("textDocument/completion", &file.uri, position);
    let items = list["items"].as_array().unwrap();
    let width = items.iter().map(|item| string(&item["label"]).len()).max().expect("no completions");
    let mut output = String::new();
    for item in items {
        output += &format!("{:width$}  {}\n", string(&item["label"]), string(&item["detail"]));
    }
    output
}

fn action_titles(file: &mut OpenFile, position: (usize, usize)) -> String {
    let mut output = String::new();
    for action in file.client.actions(&file.uri, position) {
        let preferred = if action["isPreferred"] == true { " (preferred)" } else { "" };
        output += &format!("{}: {}{preferred}\n", string(&action["kind"]), string(&action["title"]));
    }
    output
}

fn inlay_hints(name: &str, text: &str) -> String {
    let mut file = OpenFile::new(name, text);
    let lines: Vec<_> = text.lines().collect();
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": lines.len(), "character": 0}});
    let params = json!({"textDocument": {"uri": file.uri}, "range": range});
    let mut output = String::new();
    for hint in file.client.request("textDocument/inlayHint", params).as_array().unwrap() {
        let line = lines[hint["position"]["line"].as_u64().unwrap() as usize];
        let (before, after) = line.split_at(hint["position"]["character"].as_u64().unwrap() as usize);
        output += &format!("{before}«{}»{after}\n", string(&hint["label"]));
    }
    output
}

#[test]
fn check_at_every_severity() {
    let deployment =
        ["pulumi.com/patchForce: true", "pulumi.com/waitFor: condition=Ready", "pulumi.com/team: shop"];
    let pod = ["pulumi.com/waitFor: jsonpath={.status.containerStatuses[*].ready}=true"];
    let project = Project::new()
        .with("database.yaml", manifest(UPJET_DATABASE, &["upjet.crossplane.io/create-timeout: 90 min"]))
        .with("deployment.yaml", manifest(DEPLOYMENT, &deployment))
        .with("pod.yaml", manifest(POD, &pod));
    assert_snapshot("check_at_every_severity", &transcript(&project, &["check", "--min-severity", "hint"]));
}

#[test]
fn check_of_wrong_waits() {
    let waits = [
        "jsonpath=.status.phase=Running",
        "jsonpath={.status.phase}!=Pending",
        "jsonpath={.status.phaze}",
        "jsonpath={.status.phase.name}",
        "jsonpath={.status.phase}=running",
    ];
    let pods = waits.map(|wait| manifest(POD, &[&format!("pulumi.com/waitFor: {wait}")]));
    let project = Project::new().with("pods.yaml", pods.join("---\n"));
    assert_snapshot("check_of_wrong_waits", &transcript(&project, &["check"]));
}

#[test]
fn check_that_fixes() {
    let annotations = ["pulumi.com/patchForce: true", "pulumi.com/timeoutSeconds: 5m"];
    let project = Project::new().with("deployment.yaml", manifest(DEPLOYMENT, &annotations));
    let runs = [
        transcript(&project, &["check", "--diff"]),
        transcript(&project, &["check", "--fix"]),
        transcript(&project, &["check", "--fix", "--unsafe-fixes"]),
    ];
    assert_snapshot("check_that_fixes", &runs.join("\n\n"));
}

#[test]
fn check_masks_a_secret() {
    let terraform = "resource \"aws_db_instance\" \"db\" {\n  password_wo = \"hunter2\"\n}\n";
    let output = transcript(&Project::new().with("main.tf", terraform), &["check"]);
    assert!(!output.contains("hunter2"), "{output}");
    assert_snapshot("check_masks_a_secret", &output);
}

#[test]
fn check_with_related_information() {
    let terraform = "resource \"aws_db_instance\" \"db\" {\n  password_wo         = var.old\n  password_wo_version = 1\n}\n";
    let project = Project::new().with("main.tf", terraform).committed();
    project.write("main.tf", terraform.replace("var.old", "var.new"));
    assert_snapshot("check_with_related_information", &transcript(&project, &["check", "--base", "HEAD"]));
}

#[test]
fn waits_as_text() {
    let project = Project::new().with("app.yaml", MANIFESTS).with("index.ts", PROGRAM);
    assert_snapshot("waits_as_text", &transcript(&project, &["waits"]));
}

#[test]
fn waits_as_json() {
    let project = Project::new().with("index.ts", PROGRAM);
    assert_snapshot("waits_as_json", &transcript(&project, &["waits", "--format", "json"]));
}

#[test]
fn explain_lists_the_rules() {
    assert_snapshot("explain_lists_the_rules", &transcript(&Project::new(), &["explain"]));
}

#[test]
fn hover_on_a_kind() {
    assert_snapshot("hover_on_a_kind", &answers("a.yaml", &MANIFESTS.replace("kind: ", "kind: ‸"), hover));
}

#[test]
fn hover_on_pulumi_annotations() {
    let annotations = [
        "pulumi.com/‸skipAwait: \"‸true\"",
        "pulumi.com/‸waitFor: ‸condition=Complete",
        "pulumi.com/‸timeoutSeconds: \"‸900\"",
        "pulumi.com/‸deletionPropagationPolicy: ‸background",
        "pulumi.com/‸replaceUnready: \"‸true\"",
        "pulumi.com/‸patchForce: \"‸true\"",
        "pulumi.com/‸patchFieldManager: ‸platform",
        "pulumi.com/‸autonamed: \"‸true\"",
    ];
    let jobs = annotations.map(|annotation| manifest(JOB, &[annotation]));
    assert_snapshot("hover_on_pulumi_annotations", &answers("a.yaml", &jobs.join("---\n"), hover));
}

#[test]
fn hover_on_the_fields_of_a_path() {
    let objects = [
        manifest(DEPLOYMENT, &["pulumi.com/waitFor: jsonpath={.‸status.‸readyReplicas}=3"]),
        manifest(POD, &["pulumi.com/waitFor: jsonpath={.status.‸phase}=Running"]),
        manifest(JOB, &["pulumi.com/waitFor: jsonpath={.status.‸conditions[0].‸status}=True"]),
    ];
    assert_snapshot("hover_on_the_fields_of_a_path", &answers("a.yaml", &objects.join("---\n"), hover));
}

#[test]
fn hover_on_upjet_timeouts() {
    let header = UPJET_DATABASE.replace("kind: ", "kind: ‸");
    let database = manifest(&header, &["upjet.crossplane.io/‸create-timeout: ‸2h"]);
    assert_snapshot("hover_on_upjet_timeouts", &answers("a.yaml", &database, hover));
}

#[test]
fn hover_on_custom_timeouts() {
    let program = PROGRAM.replace("create: \"", "‸create: \"‸");
    assert_snapshot("hover_on_custom_timeouts", &answers("index.ts", &program, hover));
}

#[test]
fn hover_on_write_only_attributes() {
    let terraform = r#"resource "aws_db_instance" "new" {
  ‸password_wo         = var.password
  ‸password_wo_version = 1
}
resource "aws_db_instance" "old" {
  ‸password = var.password
}
"#;
    let pulumi = r#"import * as aws from "@pulumi/aws";
new aws.rds.Instance("db", { ‸passwordWo: password, ‸passwordWoVersion: 1 });
"#;
    let crossplane = "apiVersion: docdb.aws.upbound.io/v1beta1
kind: Cluster
spec:
  forProvider:
    ‸masterPasswordWo: hunter2
";
    let hovers = [
        answers("main.tf", terraform, hover),
        answers("index.ts", pulumi, hover),
        answers("a.yaml", crossplane, hover),
    ];
    assert_snapshot("hover_on_write_only_attributes", &hovers.concat());
}

#[test]
fn completion_of_keys() {
    let lists = [
        answers("a.yaml", &manifest(JOB, &["pulumi.com/‸"]), completions),
        answers("a.yaml", &manifest(UPJET_DATABASE, &["upjet.crossplane.io/‸"]), completions),
        answers("main.tf", "resource \"aws_db_instance\" \"db\" {\n  pass‸\n}\n", completions),
    ];
    assert_snapshot("completion_of_keys", &lists.concat());
}

#[test]
fn completion_of_values() {
    let objects = [
        manifest(JOB, &["pulumi.com/skipAwait: ‸"]),
        manifest(JOB, &["pulumi.com/timeoutSeconds: ‸"]),
        manifest(JOB, &["pulumi.com/deletionPropagationPolicy: ‸"]),
        manifest(JOB, &["pulumi.com/replaceUnready: ‸"]),
        manifest(JOB, &["pulumi.com/patchForce: ‸"]),
        manifest(JOB, &["pulumi.com/waitFor: ‸"]),
        manifest(JOB, &["pulumi.com/waitFor: condition=‸"]),
        manifest(UPJET_DATABASE, &["upjet.crossplane.io/create-timeout: ‸"]),
    ];
    assert_snapshot("completion_of_values", &answers("a.yaml", &objects.join("---\n"), completions));
}

#[test]
fn completion_of_paths() {
    let objects = [
        manifest(DEPLOYMENT, &["pulumi.com/waitFor: jsonpath={.‸}"]),
        manifest(DEPLOYMENT, &["pulumi.com/waitFor: jsonpath={.status.‸}"]),
        manifest(DEPLOYMENT, &["pulumi.com/waitFor: jsonpath={.status.conditions[?(@.‸)]}"]),
        manifest(POD, &["pulumi.com/waitFor: jsonpath={.status.phase}=‸"]),
    ];
    assert_snapshot("completion_of_paths", &answers("a.yaml", &objects.join("---\n"), completions));
}

#[test]
fn inlay_hints_on_resources() {
    let hints = [inlay_hints("a.yaml", MANIFESTS), inlay_hints("index.ts", PROGRAM)];
    assert_snapshot("inlay_hints_on_resources", &hints.concat());
}

#[test]
fn code_action_titles() {
    let objects = [
        manifest("apiVersion: apps/v1\nkind: ‸Deployment", &["pulumi.com/patchForce: ‸true"]),
        manifest(DEPLOYMENT, &["pulumi.com/waitFor: condition=‸Ready"]),
        manifest(JOB, &["pulumi.com/skipAwait: \"‸true\""]),
        manifest(JOB, &["pulumi.com/skipAwait: ‸ready"]),
    ];
    let terraform = "resource \"aws_db_instance\" \"db\" {\n  ‸password_wo = var.password\n}\n";
    let titles = [
        answers("a.yaml", &objects.join("---\n"), action_titles),
        answers("main.tf", terraform, action_titles),
    ];
    assert_snapshot("code_action_titles", &titles.concat());
}
