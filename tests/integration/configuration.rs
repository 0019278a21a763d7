//! Tests what the server says about its configuration, and how it edits that configuration.

use serde_json::{Value, json};

use crate::support::{Client, EDITORS, Project, VSCODE, service, uri};

fn next(client: &mut Client, method: &str) -> Value {
    client.wait_for(|message| message["method"] == method)["params"].take()
}

fn says(params: &Value, text: &str) -> bool {
    params["message"].as_str().unwrap_or_default().contains(text)
}

fn start(project: &Project, settings: Value) -> Client {
    let mut client = Client::uninitialized();
    client.settings = Box::new(move |_| settings.clone());
    let mut capabilities = VSCODE.capabilities();
    capabilities["experimental"] = json!({"iacLsStatus": true});
    client.initialize(&[&project.path("")], capabilities);
    client
}

fn turn_on_the_proposal(client: &mut Client, file: &str) {
    let actions = client.actions(file, (5, 27));
    let action = actions.iter().find(|action| action["command"].is_object()).unwrap();
    client.request("workspace/executeCommand", action["command"].clone());
}

#[test]
fn an_error_shows_each_time_it_is_made_and_stays_in_the_status_until_it_is_mended() {
    const GOOD: &str = "rules.annotation-unknown = 'off'\n";
    let project = Project::new().with("iac-ls.toml", GOOD);
    let file = uri(&project.path("a.yaml"));
    let mut client = start(&project, Value::Null);
    client.open(&file, "yaml", &service("pulumi.com/team: a"));
    for _ in 0..2 {
        project.replace("iac-ls.toml", &format!("{GOOD}colour = true"));
        assert!(says(&next(&mut client, "window/showMessage"), "iac-ls.toml:2: unknown field `colour`"));
        assert!(says(&next(&mut client, "window/logMessage"), "`colour`"));
        await_errors(&mut client, 1);
        assert!(client.rules(&file).is_empty());
        project.replace("iac-ls.toml", GOOD);
        await_errors(&mut client, 0);
    }
}

/// Skips each status until one has this many errors.
fn await_errors(client: &mut Client, count: usize) {
    while next(client, "iac-ls/status")["errors"].as_array().unwrap().len() != count {}
}

#[test]
fn a_bad_editor_setting_and_a_missing_schema_path_cost_only_themselves() {
    let project = Project::new();
    let file = uri(&project.path("a.yaml"));
    let rules = json!({"annotation-unknown": "off", "nothing": "off"});
    let mut client = start(&project, json!({"rules": rules, "schemas": ["crds"]}));
    client.open(&file, "yaml", &service("pulumi.com/team: a"));
    client.await_rules(&file, &[]);
    for text in ["there is no rule `nothing`", "crds, which does not exist"] {
        client
            .wait_for(|message| message["method"] == "window/showMessage" && says(&message["params"], text));
    }
    client.unread.clear();
    project.write("crds/a.yaml", "");
    await_errors(&mut client, 1);
}

#[test]
fn an_action_turns_a_proposal_on_and_creates_the_file() {
    for editor in EDITORS {
        let project = Project::new();
        let file = uri(&project.path("k8s/a.yaml"));
        let mut client = editor.start(&[&project.path("")]);
        client.open(&file, "yaml", &service("pulumi.com/skipAwait: ready"));
        assert!(says(&client.diagnostics(&file)[0], "`skip-await-modes` to `proposals` in `iac-ls.toml`"));
        turn_on_the_proposal(&mut client, &file);
        assert_eq!(project.read("iac-ls.toml"), "proposals = [\"skip-await-modes\"]\n");
        client.await_rules(&file, &[]);
    }
}

#[test]
fn that_action_changes_the_nearest_file_and_keeps_what_the_editor_turned_on() {
    let project = Project::new().with("k8s/iac-ls.toml", "# Ours\n[rules]\n");
    let file = uri(&project.path("k8s/a.yaml"));
    let mut client = start(&project, json!({"proposals": ["upjet-timeouts"]}));
    next(&mut client, "workspace/configuration");
    client.open(&file, "yaml", &service("pulumi.com/skipAwait: ready"));
    turn_on_the_proposal(&mut client, &file);
    let expected = "proposals = [\"upjet-timeouts\", \"skip-await-modes\"]\n# Ours\n[rules]\n";
    assert_eq!(project.read("k8s/iac-ls.toml"), expected);
}

#[test]
fn the_log_can_be_turned_up_and_holds_none_of_the_text() {
    for (level, is_detailed) in [("trace", true), ("warn", false)] {
        let project = Project::new();
        let file = uri(&project.path("a.yaml"));
        let mut client = start(&project, json!({"logLevel": level}));
        next(&mut client, "workspace/configuration");
        client.open(&file, "yaml", &service("pulumi.com/waitFor: CANARY"));
        assert_eq!(client.rules(&file), ["wait-for-syntax"]);
        let log: Vec<_> =
            client.unread.iter().filter(|message| message["method"] == "window/logMessage").collect();
        assert_eq!(log.iter().any(|line| says(&line["params"], "a.yaml")), is_detailed);
        assert!(!log.iter().any(|line| says(&line["params"], "CANARY")));
    }
}
