//! Tests edits, requests and cancellations that arrive while the server is busy.

use serde_json::{Value, json};

use crate::support::{Client, EDITORS, NEOVIM_0_11, Project, service, uri};

const FILE: &str = "untitled:a";
const NOT_A_STRING: &str = "pulumi.com/patchForce: true";
const UNKNOWN: &str = "pulumi.com/team: a";
const NOT_SECONDS: &str = "pulumi.com/timeoutSeconds: 5m";

fn opened(mut client: Client, files: &[&str]) -> Client {
    for file in files {
        client.open(file, "yaml", &service("a: b"));
        assert!(client.rules(file).is_empty());
    }
    // After this exchange the server has its settings, so it publishes nothing on their account.
    client.exchange("test/nothing", Value::Null);
    client.unread.clear();
    client
}

/// Replaces the annotation on the sixth line.
fn annotate(client: &mut Client, file: &str, version: i64, annotation: &str) {
    let range = json!({"start": {"line": 5, "character": 4}, "end": {"line": 5, "character": 99}});
    client.edit(file, version, &json!({"range": range, "newText": annotation}));
}

fn pull(client: &mut Client, file: &str) -> i64 {
    client.ask("textDocument/diagnostic", json!({"textDocument": {"uri": file}}))
}

fn codes(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|found| found["code"].as_str().unwrap()).collect()
}

/// Returns each version of `file` that was published before the server shut down, with its rules.
fn published(client: &mut Client, file: &str) -> Vec<String> {
    client.exchange("shutdown", Value::Null);
    let all = client.unread.iter().map(|message| &message["params"]).filter(|params| params["uri"] == file);
    all.map(|params| format!("{} {}", params["version"], codes(&params["diagnostics"]).join(" "))).collect()
}

#[test]
fn of_queued_edits_only_the_newest_of_each_document_is_published() {
    let other = "untitled:b";
    let mut client = opened(NEOVIM_0_11.start(&[]), &[FILE, other]);
    client.all_at_once(|client| {
        annotate(client, FILE, 2, NOT_A_STRING);
        annotate(client, FILE, 3, NOT_SECONDS);
        annotate(client, other, 2, UNKNOWN);
        annotate(client, FILE, 4, UNKNOWN);
        annotate(client, other, 3, "a: c");
    });
    assert_eq!(published(&mut client, FILE), ["4 annotation-unknown"]);
    assert_eq!(published(&mut client, other), ["3 "]);
}

#[test]
fn a_malformed_edit_does_not_count_as_a_newer_version() {
    let mut client = opened(NEOVIM_0_11.start(&[]), &[FILE]);
    client.all_at_once(|client| {
        annotate(client, FILE, 2, UNKNOWN);
        client.notify("textDocument/didChange", json!({"textDocument": {"uri": FILE, "version": 3}}));
    });
    assert_eq!(published(&mut client, FILE), ["2 annotation-unknown"]);
}

#[test]
fn a_close_clears_the_findings_though_an_edit_is_queued_behind_it() {
    let mut client = opened(NEOVIM_0_11.start(&[]), &[FILE]);
    client.all_at_once(|client| {
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": FILE}}));
        annotate(client, FILE, 2, UNKNOWN);
    });
    assert_eq!(published(&mut client, FILE), ["null "]);
}

#[test]
fn a_request_between_edits_is_answered_for_the_text_at_its_place() {
    for editor in EDITORS {
        let mut client = opened(editor.start(&[]), &[FILE]);
        let (before, between, actions, after) = client.all_at_once(|client| {
            let before = pull(client, FILE);
            annotate(client, FILE, 2, NOT_SECONDS);
            annotate(client, FILE, 3, NOT_A_STRING);
            let between = pull(client, FILE);
            let at = json!({"line": 5, "character": 28});
            let params = json!({"textDocument": {"uri": FILE}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
            let actions = client.ask("textDocument/codeAction", params);
            annotate(client, FILE, 4, UNKNOWN);
            (before, between, actions, pull(client, FILE))
        });
        for (id, rules) in
            [(before, &[][..]), (between, &["annotation-not-string"]), (after, &["annotation-unknown"])]
        {
            assert_eq!(codes(&client.response(id)["result"]["items"]), rules);
        }
        assert_eq!(codes(&client.response(actions)["result"][0]["diagnostics"]), ["annotation-not-string"]);
    }
}

#[test]
fn a_request_between_edits_of_another_file_sees_that_file_at_its_place() {
    let user = "from pulumi_kubernetes.batch.v1 import Job\nfrom c import A\nJob('a', metadata={'annotations': A})\n";
    let constant = |condition: &str| format!("A = {{'pulumi.com/waitFor': 'condition={condition}'}}\n");
    let project = Project::new().with("a.py", user).with("c.py", constant("Complete"));
    let [a, c] = ["a.py", "c.py"].map(|name| uri(&project.path(name)));
    let mut client = Client::start(&[&project.path("")], json!({}));
    let ids = client.all_at_once(|client| {
        client.open(&a, "python", user);
        client.open(&c, "python", &constant("Complete"));
        [(2, "Ready"), (3, "Complete")].map(|(version, condition)| {
            let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
            client.edit(&c, version, &json!({"range": range, "newText": constant(condition)}));
            pull(client, &a)
        })
    });
    let [first, second] = ids.map(|id| client.response(id));
    assert_eq!(codes(&first["result"]["items"]), ["wait-for-condition"]);
    assert!(codes(&second["result"]["items"]).is_empty());
}

#[test]
fn a_cancelled_request_is_answered_once_as_cancelled_and_the_others_as_usual() {
    let mut client = opened(NEOVIM_0_11.start(&[]), &[FILE]);
    let (cancelled, kept) = client.all_at_once(|client| {
        annotate(client, FILE, 2, NOT_A_STRING);
        let ids = (pull(client, FILE), pull(client, FILE));
        let named = json!({"id": "named", "method": "textDocument/diagnostic", "params": {"textDocument": {"uri": FILE}}});
        client.send_body(&named.to_string());
        annotate(client, FILE, 3, UNKNOWN);
        for id in [json!(ids.0), json!(ids.0), json!("named")] {
            client.notify("$/cancelRequest", json!({"id": id}));
        }
        ids
    });
    assert_eq!(client.response(cancelled)["error"]["code"], -32800);
    assert_eq!(client.wait_for(|message| message["id"] == "named")["error"]["code"], -32800);
    assert_eq!(codes(&client.response(kept)["result"]["items"]), ["annotation-not-string"]);
    client.notify("$/cancelRequest", json!({"id": kept}));
    assert_eq!(published(&mut client, FILE), ["3 annotation-unknown"]);
    assert!(client.unread.iter().all(|message| message["method"].is_string()), "{:?}", client.unread);
}
