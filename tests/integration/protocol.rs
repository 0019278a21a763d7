use serde_json::{Value, json};

use crate::support::{Client, NEOVIM_0_11, NEOVIM_0_12, Project, VSCODE, action_literals, service, uri};

const UNSAVED: &str = "untitled:Untitled-1";

fn actions(client: &mut Client, range: &Value, context: Value) -> Vec<Value> {
    let params = json!({"textDocument": {"uri": UNSAVED}, "range": range, "context": context});
    serde_json::from_value(client.request("textDocument/codeAction", params)).unwrap()
}

#[test]
fn type_complete_see_the_diagnostic_fix_it_and_see_it_clear() {
    let mut client = Client::start(&[], action_literals());
    client.open(UNSAVED, "yaml", &service(""));
    assert!(client.rules(UNSAVED).is_empty());
    client.insert(UNSAVED, 2, (5, 4), "pulumi.com/sk");
    assert!(client.rules(UNSAVED).is_empty());
    let completion = client.at("textDocument/completion", UNSAVED, (5, 17));
    assert_eq!(completion["items"][0]["label"], "pulumi.com/skipAwait");
    client.edit(UNSAVED, 3, &completion["items"][0]["textEdit"]);
    assert!(client.rules(UNSAVED).is_empty());
    client.insert(UNSAVED, 4, (5, 26), "true");
    let diagnostic = client.diagnostics(UNSAVED).remove(0);
    assert_eq!(
        (&diagnostic["code"], &diagnostic["range"]["start"]),
        (&json!("annotation-not-string"), &json!({"line": 5, "character": 26}))
    );
    let fix = actions(&mut client, &diagnostic["range"], json!({"diagnostics": [diagnostic]})).remove(0);
    client.edit(UNSAVED, 5, &fix["edit"]["changes"][UNSAVED][0]);
    assert!(client.rules(UNSAVED).is_empty());
    assert!(
        client.at("textDocument/hover", UNSAVED, (5, 10))["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("On this Service")
    );
}

#[test]
fn fix_all_applies_only_safe_fixes() {
    let mut client = Client::start(&[], action_literals());
    client.open(UNSAVED, "yaml", &service("pulumi.com/patchForce: on\npulumi.com/timeoutSeconds: 5m"));
    let range = client.diagnostics(UNSAVED)[0]["range"].clone();
    let found = actions(&mut client, &range, json!({"diagnostics": [], "only": ["source.fixAll"]}));
    assert_eq!(found.len(), 1);
    client.edit(UNSAVED, 2, &found[0]["edit"]["changes"][UNSAVED][0]);
    assert_eq!(client.rules(UNSAVED), ["annotation-value"]);
}

#[test]
fn columns_use_the_negotiated_encoding() {
    for (encoding, column) in [("utf-8", 39), ("utf-16", 36), ("utf-32", 35)] {
        let mut client = Client::start(&[], json!({"general": {"positionEncodings": [encoding]}}));
        assert_eq!(client.announced["positionEncoding"], encoding);
        client.open(UNSAVED, "yaml", &service("{é😀: a, pulumi.com/patchForce: true}"));
        assert_eq!(client.diagnostics(UNSAVED)[0]["range"]["start"]["character"], column);
    }
}

#[test]
fn a_client_pulls_only_if_it_takes_a_refresh_and_is_then_never_pushed_to() {
    for (editor, pulls) in [(VSCODE, true), (NEOVIM_0_12, true), (NEOVIM_0_11, false)] {
        let mut client = editor.start(&[]);
        client.open(UNSAVED, "yaml", &service("pulumi.com/patchForce: true"));
        let report = client.request("textDocument/diagnostic", json!({"textDocument": {"uri": UNSAVED}}));
        assert_eq!(report["items"][0]["code"], "annotation-not-string");
        let was_pushed =
            client.unread.iter().any(|message| message["method"] == "textDocument/publishDiagnostics");
        assert_eq!((client.announced["diagnosticProvider"].is_object(), was_pushed), (pulls, !pulls));
    }
    assert!(Client::start(&[], json!({})).announced["diagnosticProvider"].is_null());
}

#[test]
fn pulumis_annotations_are_offered_only_in_a_workspace_with_pulumi() {
    let project = Project::new();
    let file = uri(&project.path("k8s/a.yaml"));
    let mut client = VSCODE.start(&[&project.path("")]);
    client.open(&file, "yaml", &service("a: b"));
    assert!(client.actions(&file, (1, 0)).is_empty());
    project.write("infra/Pulumi.yaml", "name: a");
    while client.actions(&file, (1, 0)).is_empty() {
        client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    }
}

#[test]
fn a_changed_configuration_file_applies_without_a_restart_or_a_notification() {
    let project = Project::new();
    let file = uri(&project.path("k8s/a.yaml"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "yaml", &service("pulumi.com/skipAwait: ready"));
    assert_eq!(client.rules(&file), ["unreleased-feature"]);
    project.write("iac-ls.toml", "proposals = ['skip-await-modes']");
    client.await_rules(&file, &[]);
    project.write("iac-ls.toml", "proposal = []");
    let shown = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("unknown field `proposal`"));
}

#[test]
fn editor_settings_are_per_folder_and_fill_in_what_the_file_leaves_unset() {
    let project = Project::new().with("new/iac-ls.toml", "[rules]\nannotation-unknown = 'warning'");
    let [old, new] = ["old", "new"].map(|name| project.path(name));
    let mut client = Client::uninitialized();
    client.settings = Box::new(|item| {
        if item["scopeUri"].as_str().is_some_and(|scope| scope.ends_with("old")) {
            json!({"versions": {"pulumi-kubernetes": "4.17.0"}, "server": {"path": ""}})
        } else {
            json!({"rules": {"annotation-unknown": "off", "wait-for-syntax": "off"}})
        }
    });
    client.initialize(&[&old, &new], json!({"workspace": {"configuration": true}}));
    let [old, new] = [old, new].map(|folder| uri(&folder.join("a.yaml")));
    for file in [&old, &new] {
        client.open(file, "yaml", &service("pulumi.com/waitFor: nonsense\npulumi.com/team: a"));
    }
    client.await_rules(&old, &["needs-newer-version", "annotation-unknown"]);
    client.await_rules(&new, &["annotation-unknown"]);
    client.settings = Box::new(|_| json!({}));
    client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    client.await_rules(&old, &["wait-for-syntax", "annotation-unknown"]);
}

#[test]
fn the_exit_code_says_whether_shutdown_came_first() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::start(&[], json!({}));
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.exit_code(), Some(code));
    }
    let mut client = Client::start(&[], json!({}));
    client.close_input();
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn markdown_goes_only_to_a_client_that_lists_it() {
    let listing = |formats: Value| {
        let completion = json!({"completionItem": {"documentationFormat": formats}});
        json!({"textDocument": {"hover": {"contentFormat": formats}, "completion": completion}})
    };
    for (capabilities, has_markdown) in
        [(json!({}), false), (listing(json!(["plaintext"])), false), (listing(json!(["markdown"])), true)]
    {
        let mut client = Client::start(&[], capabilities);
        client.open(UNSAVED, "yaml", &service("pulumi.com/skipAwait: 'true'\npulumi.com/patchF"));
        let hover = client.at("textDocument/hover", UNSAVED, (5, 10))["contents"].take();
        let (kind, title) =
            if has_markdown { ("markdown", "**pulumi.com/") } else { ("plaintext", "pulumi.com/") };
        assert!(hover["kind"] == kind && hover["value"].as_str().unwrap().starts_with(title), "{hover}");
        let help = client.at("textDocument/completion", UNSAVED, (6, 21))["items"][0]["documentation"].take();
        assert_eq!((help["kind"] == "markdown", help.is_string()), (has_markdown, !has_markdown));
    }
}

#[test]
fn a_client_without_action_literals_gets_commands_or_nothing() {
    let start = |capabilities| {
        let mut client = Client::start(&[], capabilities);
        assert_eq!(client.announced["codeActionProvider"], true);
        client.open(UNSAVED, "yaml", &service("pulumi.com/patchForce: true\npulumi.com/skipAwait: ready"));
        assert_eq!(client.rules(UNSAVED), ["annotation-not-string", "unreleased-feature"]);
        client
    };
    let mut bare = start(json!({}));
    assert_eq!(bare.actions(UNSAVED, (5, 28)), [Value::Null; 0]);
    let offered = bare.actions(UNSAVED, (6, 28));
    assert!(offered.len() == 1 && offered[0]["command"] == "iac-ls.enableProposal", "{offered:?}");

    let mut client = start(json!({"workspace": {"applyEdit": true}}));
    let fix = client.actions(UNSAVED, (5, 28)).remove(0);
    assert!(
        client.announced["executeCommandProvider"]["commands"].as_array().unwrap().contains(&fix["command"])
    );
    let is_edit = |message: &Value| message["method"] == "workspace/applyEdit";
    client.request("workspace/executeCommand", fix.clone());
    let asked = client.wait_for(is_edit);
    client.edit(UNSAVED, 2, &asked["params"]["edit"]["changes"][UNSAVED][0]);
    client.await_rules(UNSAVED, &["unreleased-feature"]);

    // The same command no longer fits the text.
    client.request("workspace/executeCommand", fix);
    client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(!client.unread.iter().any(is_edit));
}

#[test]
fn another_servers_diagnostic_does_not_fail_a_request() {
    let mut client = Client::start(&[], action_literals());
    client.open(UNSAVED, "yaml", &service("pulumi.com/patchForce: true"));
    let range = client.diagnostics(UNSAVED)[0]["range"].clone();
    let foreign = json!([
        {"range": range, "message": "a", "severity": 0, "code": 1.5, "codeDescription": {"href": ""}},
        {"range": {"start": {"line": -1, "character": 0}}, "message": null},
    ]);
    assert_eq!(actions(&mut client, &range, json!({"diagnostics": foreign}))[0]["kind"], "quickfix");
}

#[test]
fn a_root_that_is_no_uri_counts_as_none() {
    for root in ["", "/a/b"] {
        let mut client = Client::uninitialized();
        let folders = json!([{"uri": root, "name": ""}]);
        client
            .request("initialize", json!({"capabilities": {}, "rootUri": root, "workspaceFolders": folders}));
        client.open(UNSAVED, "yaml", &service("pulumi.com/patchForce: true"));
        assert_eq!(client.rules(UNSAVED), ["annotation-not-string"]);
    }
}
