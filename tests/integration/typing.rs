//! Tests that findings on what is being typed wait for a pause or a save.

use serde_json::json;

use crate::support::{Client, NEOVIM_0_11, VSCODE, service};

const FILE: &str = "untitled:a";
const OTHER_MISTAKE: &str = "pulumi.com/patchForce: true";

/// Types `keys` after `waitFor: `, on the line above another mistake. Returns the rules that are first published after
/// each key.
fn type_value(client: &mut Client, keys: &str) -> Vec<Vec<String>> {
    client.open(FILE, "yaml", &service(&format!("pulumi.com/waitFor: \n{OTHER_MISTAKE}")));
    let mut seen = Vec::new();
    for (index, key) in keys.chars().enumerate() {
        let version = index as i64 + 2;
        client.insert(FILE, version, (5, 24 + index), &key.to_string());
        let published = client.wait_for(|message| message["params"]["version"] == version);
        let found = published["params"]["diagnostics"].as_array().unwrap();
        seen.push(found.iter().map(|one| one["code"].as_str().unwrap().to_owned()).collect());
    }
    seen
}

#[test]
fn a_correct_value_draws_nothing_on_any_key_and_other_findings_stay() {
    for value in [
        "jsonpath={.status.conditions[?(@.type == 'Ready')].status}=True",
        "\"jsonpath={.spec.clusterIP}=None\"",
        r#"'["jsonpath={.spec.clusterIP}", "condition=Ready"]'"#,
    ] {
        for rules in type_value(&mut NEOVIM_0_11.start(&[]), value) {
            assert_eq!(rules, ["annotation-not-string"], "{value}");
        }
    }
}

#[test]
fn a_pause_brings_the_finding() {
    for editor in [NEOVIM_0_11, VSCODE] {
        let mut client = editor.start(&[]);
        client.open(FILE, "yaml", &service("pulumi.com/waitFor: "));
        client.insert(FILE, 2, (5, 24), "j");
        client.await_rules(FILE, &["wait-for-syntax"]);
    }
}

#[test]
fn a_save_brings_it_at_once() {
    let mut client = NEOVIM_0_11.start(&[]);
    type_value(&mut client, "json");
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": FILE}}));
    let report = client.request("textDocument/diagnostic", json!({"textDocument": {"uri": FILE}}));
    assert_eq!(report["items"][0]["code"], "wait-for-syntax");
}

#[test]
fn an_accepted_suggestion_is_typing_and_a_paste_is_not() {
    for (asks_first, rules) in [(true, &[][..]), (false, &["wait-for-syntax"])] {
        let mut client = NEOVIM_0_11.start(&[]);
        client.open(FILE, "yaml", &service("pulumi.com/waitFor: "));
        assert!(client.rules(FILE).is_empty());
        if asks_first {
            client.at("textDocument/completion", FILE, (5, 24));
        }
        client.insert(FILE, 2, (5, 24), "jsonpath={.}");
        assert_eq!(client.rules(FILE), rules);
    }
}
