//! The other places that a finding rests on, in every output.

use serde_json::{Value, json};

use crate::support::{Client, Project, uri};

const PROGRAM: &str = "import * as k8s from '@pulumi/kubernetes';\nimport { READY } from './lib/c';\nnew k8s.apps.v1.Deployment('a', { metadata: { annotations: READY } });\n";

const CONSTANTS: &str =
    "/*😀*/ export const READY = { 'pulumi.com/waitFor': 'condition=Ready' }, password = 'CANARY';\n";

const LABEL: &str = "It is written here.";

fn program() -> Project {
    Project::new().with("Pulumi.yaml", "name: a").with("index.ts", PROGRAM).with("lib/c.ts", CONSTANTS)
}

#[test]
fn every_format_gives_a_place_in_another_file() {
    let project = program();
    let print = |format| project.run(&["check", "--format", format]);
    let related = json!([{"path": "lib/c.ts", "line": 1, "column": 63, "end_line": 1, "end_column": 68, "message": LABEL}]);
    assert_eq!(print("json").json()["diagnostics"][0]["related"], related);

    let region = json!({"startLine": 1, "startColumn": 63, "endLine": 1, "endColumn": 68});
    let location = json!({"artifactLocation": {"uri": "lib/c.ts"}, "region": region});
    assert_eq!(
        print("sarif").json()["runs"][0]["results"][0]["relatedLocations"],
        json!([{"id": 0, "physicalLocation": location, "message": {"text": LABEL}}])
    );

    let line = format!("lib/c.ts:1:63: {LABEL}");
    for (format, expected) in [
        ("concise", format!(" [{line}]\n")),
        ("junit", format!(" [{line}]</failure>")),
        ("github", format!("%0A{line}\n")),
        ("gitlab", format!("\\n{line}\"")),
    ] {
        let printed = print(format).stdout;
        assert!(printed.contains(&expected), "{printed}");
    }
}

#[test]
fn text_shows_the_line_of_another_file_without_its_secrets() {
    let printed = program().run(&["check", "index.ts"]).stdout;
    for expected in ["::: lib/c.ts:1:", "export const READY", &format!("----- {LABEL}")] {
        assert!(printed.contains(expected), "{printed}");
    }
    assert!(!printed.contains("CANARY"), "{printed}");
}

#[test]
fn an_editor_gets_the_place_in_its_own_unit_whether_the_file_is_closed_or_open() {
    let project = program();
    let (program, constants) = (uri(&project.path("index.ts")), uri(&project.path("lib/c.ts")));
    for (encoding, column) in [("utf-8", 65), ("utf-16", 63), ("utf-32", 62)] {
        for (buffer, line) in [(None, 0), (Some(format!("\n\n{CONSTANTS}")), 2)] {
            let capabilities = json!({"general": {"positionEncodings": [encoding]}});
            let mut client = Client::start(&[&project.path("")], capabilities);
            if let Some(text) = buffer {
                client.open(&constants, "typescript", &text);
            }
            client.open(&program, "typescript", PROGRAM);
            let [start, end] = [column, column + 5].map(|at| json!({"line": line, "character": at}));
            let location = json!({"uri": constants, "range": {"start": start, "end": end}});
            assert_eq!(
                client.diagnostics(&program)[0]["relatedInformation"],
                json!([{"location": location, "message": LABEL}])
            );
        }
    }
}

/// Returns `path:line: label` for each related place of the only finding of `rule`.
#[track_caller]
fn labels(project: &Project, rule: &str, arguments: &[&str]) -> Vec<String> {
    let report = project.run(&[&["check", "--format", "json", "--select", rule], arguments].concat()).json();
    let [finding] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report:#}") };
    let label = |place: &Value| {
        let path = place.get("path").unwrap_or(&finding["path"]).as_str().unwrap();
        format!("{path}:{}: {}", place["line"], place["message"].as_str().unwrap())
    };
    finding["related"].as_array().unwrap().iter().map(label).collect()
}

fn database(name: &str, value: &str, version: &str) -> String {
    format!(
        "resource \"aws_db_instance\" \"{name}\" {{\n  password_wo = {value}\n  password_wo_version = {version}\n}}\n"
    )
}

fn module_call(source: &str) -> Project {
    Project::new()
        .with("main.tf", "module \"db\" {\n  source = \"./db\"\n  secret = local.login\n}\n")
        .with("locals.tf", format!("locals {{\n  login = \"CANARY${{{source}}}\"\n}}\n"))
        .with("db/main.tf", format!("variable \"secret\" {{}}\n{}", database("a", "var.secret", "1")))
}

#[test]
fn a_stored_secret_is_shown_from_its_source_to_its_attribute() {
    let project =
        module_call("random_password.a.result").with("source.tf", "resource \"random_password\" \"a\" {}\n");
    assert_eq!(
        labels(&project, "write-only-in-state", &[]),
        [
            "source.tf:1: The value comes from `random_password.a`, which the state holds.",
            "locals.tf:2: The value passes through `local.login`.",
            "main.tf:3: The value passes through `module.db.var.secret`.",
            "db/main.tf:3: The value is given to `module.db.aws_db_instance.a.password_wo`.",
        ]
    );
    let printed = project.run(&["check", "main.tf"]).stdout;
    assert!(printed.contains("login = ") && !printed.contains("CANARY"), "{printed}");
}

#[test]
fn an_ephemeral_value_is_shown_with_the_variable_that_refuses_it() {
    let project = module_call("var.p").with("source.tf", "variable \"p\" {\n  ephemeral = true\n}\n");
    assert_eq!(
        labels(&project, "ephemeral-misuse", &[]),
        [
            "source.tf:1: The value comes from `var.p`, which is ephemeral.",
            "locals.tf:2: The value passes through `local.login`.",
            "db/main.tf:1: This variable lacks `ephemeral = true`.",
        ]
    );
}

#[test]
fn a_long_route_is_shown_by_its_first_steps_and_its_last() {
    let locals: String = (1..10).map(|n| format!("  l{n} = local.l{}\n", n - 1)).collect();
    let project = Project::new()
        .with("locals.tf", format!("locals {{\n  l0 = random_password.a.result\n{locals}}}\n"))
        .with("main.tf", database("a", "local.l9", "1"));
    assert_eq!(
        labels(&project, "write-only-in-state", &[])[2..],
        [
            "locals.tf:4: The value passes through `local.l2`.",
            "locals.tf:11: The value passes through 6 more steps, and then `local.l9`.",
        ]
    );
}

#[test]
fn the_versions_that_an_edit_leaves_behind_are_shown() {
    let generated = "ephemeral.random_password.a.result";
    let others: String = (0..5).map(|n| database(&format!("o{n}"), generated, "1")).collect();
    let project = Project::new()
        .with("a.tf", database("a", generated, "1"))
        .with("b.tf", format!("ephemeral \"random_password\" \"a\" {{}}\n{others}"))
        .committed();
    project.write("a.tf", database("a", generated, "2"));
    let kept = [4, 8, 12].map(|line| format!("b.tf:{line}: This version is the same as in git."));
    assert_eq!(
        labels(&project, "write-only-diverges", &["--base", "HEAD"]),
        [&["b.tf:1: This block makes a new value on each run.".to_owned()][..], &kept].concat()
    );
    let printed = project.run(&["check", "--base", "HEAD"]).stdout;
    assert!(printed.contains("`aws_db_instance.o2.password_wo` and 2 more keep the old one"), "{printed}");
}

#[test]
fn a_stale_version_is_shown_where_its_value_is_written() {
    for (file, line) in [("a.tf", 6), ("b.tf", 2)] {
        let locals = "locals {\n  v = 1\n}\n";
        let (own, other) = if file == "a.tf" { (locals, "") } else { ("", locals) };
        let project = Project::new()
            .with("a.tf", database("a", "var.a", "local.v") + own)
            .with("b.tf", other)
            .committed();
        project.write("a.tf", database("a", "var.b", "local.v") + own);
        assert_eq!(
            labels(&project, "write-only-stale", &["--base", "HEAD"])[1],
            format!("{file}:{line}: The version's value is written here.")
        );
    }
}

#[test]
fn a_large_migration_lists_its_edits_once() {
    let report = |count: usize| {
        let databases: String = (0..count)
            .map(|n| format!("resource \"aws_db_instance\" \"d{n}\" {{\n  password = var.p\n}}\n"))
            .collect();
        let project = Project::new().with("a.tf", databases + "variable \"p\" {}\n");
        project.run(&["check", "--format", "json"]).json()["diagnostics"].take()
    };
    let (small, large) = (report(2), report(60));
    assert_eq!(small[1]["fixes"], small[0]["fixes"]);
    assert!(large[0]["fixes"][0]["edits"].as_array().unwrap().len() > 60);
    let title = &large[0]["fixes"][0]["title"];
    assert_eq!(large[59]["fixes"], json!([{"title": title, "safe": false, "edits": [], "edits_in": 0}]));
}

#[test]
fn a_config_file_that_skips_its_waits_labels_each_object_in_its_manifest() {
    let job = |name: &str| format!("apiVersion: batch/v1\nkind: Job\nmetadata: {{name: {name}}}\n");
    let program = "import * as k8s from '@pulumi/kubernetes';\n\
                   new k8s.yaml.v2.ConfigFile('f', { file: 'jobs.yaml', skipAwait: true });\n";
    let project =
        Project::new().with("index.ts", program).with("jobs.yaml", [job("a"), job("b")].join("---\n"));
    let run = project.run(&["check", "--format", "json"]);
    assert_eq!(run.findings(), ["index.ts:2:65 delete-skip-replace"]);
    let report = run.json();
    let labels = report["diagnostics"][0]["related"].as_array().unwrap().iter();
    let places: Vec<_> =
        labels.map(|label| format!("{}:{}", label["path"].as_str().unwrap(), label["line"])).collect();
    assert_eq!(places, ["jobs.yaml:2", "jobs.yaml:6"]);
}
