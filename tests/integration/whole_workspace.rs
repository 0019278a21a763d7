//! The server checks the files that are not open, and follows what happens to them.

use serde_json::{Value, json};

use crate::support::{NEOVIM_0_12, Project, Window, service, uri};

const NOT_STRING: &str = "pulumi.com/patchForce: true";
const MISSPELT: &str = "pulumi.com/skipAwaits: 'true'";

#[test]
fn closed_files_follow_writes_deletions_and_branch_switches() {
    let project =
        Project::new().with("a.yaml", service(NOT_STRING)).with("old/b.yaml", service(MISSPELT)).committed();
    let mut window = Window::open(&project);
    let at_first = ["a.yaml annotation-not-string", "old/b.yaml annotation-unknown"];
    window.await_rules(&at_first);

    project.git(&["switch", "--create", "other"]);
    project.replace("a.yaml", &service(MISSPELT));
    project.write("new/deep/c.sh", "kubectl wait deploy/a --for=condition=Ready\n");
    std::fs::remove_dir_all(project.path("old")).unwrap();
    window.await_rules(&["a.yaml annotation-unknown", "new/deep/c.sh wait-for-condition"]);
    project.commit();
    project.git(&["switch", "-"]);
    window.await_rules(&at_first);

    project.write(".gitignore", "none\n");
    project.replace("iac-ls.toml", "exclude = ['a.yaml']");
    window.await_rules(&at_first[1..]);
    project.write(".gitignore", "old/\n");
    window.await_rules(&[]);
}

#[test]
fn a_closed_file_follows_an_unsaved_edit_of_another_and_is_restored_when_that_is_dropped() {
    let crd = include_str!("../fixtures/widget-crd.yaml");
    let project =
        Project::new().with("crd.yaml", crd).with("a.yaml", include_str!("../fixtures/editor/widget.yaml"));
    let mut window = Window::open(&project);
    window.await_rules(&["a.yaml wait-for-path"]);
    let definition = window.uri("crd.yaml");
    window.client.open(&definition, "yaml", crd);
    let change = json!([{"text": crd.replace("phase:", "phaze:")}]);
    let document = json!({"uri": definition, "version": 2});
    window
        .client
        .notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": change}));
    window.await_rules(&[]);
    window.client.notify("textDocument/didClose", json!({"textDocument": document}));
    window.await_rules(&["a.yaml wait-for-path"]);
}

#[test]
fn a_risky_edit_of_a_closed_file_stands_until_it_is_committed() {
    let module = |secret| format!("locals {{\n  p = var.{secret}\n}}\n");
    let database =
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = local.p\n  password_wo_version = 1\n}\n";
    let variables = "variable \"a\" {\n  ephemeral = true\n}\nvariable \"b\" {\n  ephemeral = true\n}\n";
    let project = Project::new()
        .with("db.tf", database)
        .with("locals.tf", module("a"))
        .with("v.tf", variables)
        .committed();
    let mut window = Window::open(&project);
    assert_eq!(window.problems(), [""; 0]);
    project.replace("locals.tf", &module("b"));
    assert_eq!(project.findings(&["--base", "HEAD"]).len(), 1);
    window.await_rules(&["db.tf write-only-stale"]);
    project.commit();
    window.await_rules(&[]);
}

#[test]
fn the_setting_turns_it_off_and_on() {
    let project = Project::new().with("a.yaml", service(NOT_STRING));
    let mut window = Window::open(&project);
    for (mode, expected) in [("openFiles", &[][..]), ("workspace", &["a.yaml annotation-not-string"])] {
        window.client.settings = Box::new(move |_| json!({"diagnosticMode": mode}));
        window.client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
        window.await_rules(expected);
    }
    window.client.settings = Box::new(|_| json!({"diagnosticMode": "all"}));
    window.client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    let shown = window.client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("`workspace` or `openFiles`"));
}

#[test]
fn a_client_that_pulls_has_each_finding_once_as_its_file_opens_and_closes() {
    let project = Project::new().with("a.yaml", service(NOT_STRING));
    let (file, mut client) = (uri(&project.path("a.yaml")), NEOVIM_0_12.start(&[&project.path("")]));
    let pushed = |count: usize| {
        move |message: &Value| {
            message["params"]["diagnostics"].as_array().is_some_and(|all| all.len() == count)
        }
    };
    client.wait_for(pushed(1));
    client.open(&file, "yaml", &service(NOT_STRING));
    client.wait_for(pushed(0));
    client.await_rules(&file, &["annotation-not-string"]);
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": file}}));
    client.wait_for(pushed(1));
}

#[test]
fn a_syntax_error_is_reported_while_the_text_is_the_saved_one() {
    let broken = format!("{}a: b: c\n", service("pulumi.com/patchForce: 'true'"));
    let project = Project::new().with("a.yaml", &broken);
    let mut window = Window::open(&project);
    window.await_rules(&["a.yaml unreadable-file"]);
    let file = window.uri("a.yaml");
    window.client.open(&file, "yaml", &broken);
    window.client.insert(&file, 2, (0, 0), "# A comment.\n");
    window.await_rules(&[]);
    project.replace("a.yaml", &format!("# A comment.\n{broken}"));
    window.client.notify("textDocument/didSave", json!({"textDocument": {"uri": file}}));
    window.await_rules(&["a.yaml unreadable-file"]);
}
