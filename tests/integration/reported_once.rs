//! A mistake in an imported value is reported once, whatever is named or open.

use serde_json::json;

use crate::support::{Project, Session};

const AT_CONSTANT: &str = "c.ts:1:19 timeout-duration";
const FIXABLE: &str = "export const T = \"5 minutes\";\n";

fn two_users() -> Project {
    let project = Project::copy_of("faults/editor-duplicate");
    project.write("second.ts", project.read("index.ts"));
    project
}

/// Asserts what `check` gives for these files, and what an editor shows with them open.
#[track_caller]
fn assert_reports(project: &Project, names: &[&str], expected: &[&str]) {
    assert_eq!(project.findings(names), expected, "check {names:?}");
    let mut session = Session::start(project);
    session.open(names);
    assert_eq!(session.findings(), expected, "with {names:?} open");
}

#[test]
fn a_wrong_constant_stands_where_it_is_written_or_else_at_its_first_use() {
    let project = two_users();
    for names in [&["c.ts"][..], &["c.ts", "index.ts"], &["second.ts", "index.ts", "c.ts"]] {
        assert_reports(&project, names, &[AT_CONSTANT]);
    }
    assert_reports(&project, &["second.ts"], &["second.ts:3:63 timeout-duration"]);
    assert_reports(&project, &["second.ts", "index.ts"], &["index.ts:3:63 timeout-duration"]);
    let related = &project.run(&["check", "--format", "json", "c.ts"]).json()["diagnostics"][0]["related"];
    assert_eq!([&related[0]["path"], &related[1]["path"]], ["index.ts", "second.ts"]);
}

#[test]
fn a_mistake_that_its_own_file_finds_too_is_neither_lost_nor_doubled() {
    let program = "import * as k8s from '@pulumi/kubernetes';\nimport { A } from './c';\n\
                   new k8s.apps.v1.Deployment('a', { metadata: { annotations: A } });\n";
    let project = Project::new()
        .with("index.ts", program)
        .with("c.ts", "export const A = { 'pulumi.com/timeoutSeconds': '5m' };\n");
    let rule = project.findings(&["c.ts"]).concat().split(' ').next_back().unwrap().to_owned();
    assert_reports(&project, &["index.ts"], &[&format!("index.ts:3:60 {rule}")]);
    assert_reports(&project, &["c.ts", "index.ts"], &[&format!("c.ts:1:50 {rule}")]);
}

#[test]
fn the_finding_moves_as_documents_open_close_and_change() {
    let project = two_users().with("c.ts", FIXABLE);
    let mut session = Session::start(&project);
    session.open(&["index.ts"]);
    session.open(&["c.ts"]);
    assert_eq!(session.findings(), [AT_CONSTANT]);
    session.close("index.ts");
    session.settle_after(|session| session.client.insert(&session.uri("c.ts"), 2, (0, 0), "// A comment.\n"));
    assert_eq!(session.findings(), ["c.ts:2:19 timeout-duration"]);

    let actions = session.client.actions(&session.uri("c.ts"), (1, 18));
    let edit = &actions[0]["edit"]["documentChanges"][0];
    assert_eq!(edit["textDocument"]["uri"], json!(session.uri("c.ts")));
    session.settle_after(|session| {
        // One character would count as typing, so the edit comes with a second one.
        session.client.edit(&session.uri("c.ts"), 3, &edit["edits"][0]);
        session.client.insert(&session.uri("c.ts"), 4, (0, 0), "// Another.\n");
    });
    assert_eq!(session.findings(), [""; 0]);
}

#[test]
fn a_named_file_is_fixed_through_a_use_that_is_not_named() {
    let project = two_users().with("c.ts", FIXABLE);
    let user = project.read("index.ts");
    let run = project.run(&["check", "--fix", "--unsafe-fixes", "c.ts"]);
    assert!(run.stdout.contains("1 file") && run.stdout.contains("no problems. 1 fixed."), "{}", run.stdout);
    assert_eq!(project.read("c.ts"), FIXABLE.replace(" minutes", "m"));
    assert_eq!(project.read("index.ts"), user);
}

#[test]
fn an_excluded_use_finds_nothing_and_an_ignore_comment_holds_for_every_use() {
    let project = two_users();
    assert_eq!(project.findings(&["--exclude", "index.ts,second.ts", "c.ts"]), [""; 0]);
    project.run(&["check", "--add-ignores", "c.ts"]);
    assert!(project.read("c.ts").contains("iac-ls: ignore[timeout-duration]"), "{}", project.read("c.ts"));
    assert_reports(&project, &["c.ts", "index.ts"], &[]);
    assert_reports(&project, &["index.ts"], &[]);
}
