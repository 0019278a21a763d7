//! Tests that the server stays correct whatever a client sends.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::{Client, service};

const DOCUMENT: &str = "untitled:a";

fn hover_params(uri: &str) -> Value {
    json!({"textDocument": {"uri": uri}, "position": {"line": 900, "character": 900}})
}

#[test]
fn bad_messages_cost_only_themselves() {
    let mut client = Client::uninitialized();
    assert_eq!(client.exchange("textDocument/hover", hover_params(DOCUMENT))["error"]["code"], -32002);
    client.initialize(&[], json!({}));
    client.open(DOCUMENT, "yaml", &service("pulumi.com/patchForce: true"));
    assert_eq!(client.rules(DOCUMENT), ["annotation-not-string"]);

    for body in ["{", "[]", "{\"id\": {}}"] {
        client.send_body(body);
        client.wait_for(|message| message["error"]["code"] == -32700);
    }
    client.send_bytes(b"no header\r\n\r\nContent-Length: x\r\n\r\n\xff");
    client.notify("textDocument/didChange", json!({"textDocument": 1}));
    client.notify("$/cancelRequest", json!({"id": 99}));
    client.insert("untitled:unknown", 2, (0, 0), "a");
    assert_eq!(client.exchange("nothing/known", Value::Null)["error"]["code"], -32601);
    assert_eq!(client.exchange("textDocument/hover", json!(1))["error"]["code"], -32602);
    for uri in [DOCUMENT, "untitled:unknown"] {
        assert_eq!(client.request("textDocument/hover", hover_params(uri)), Value::Null);
    }

    client.insert(DOCUMENT, 2, (900, 900), "    pulumi.com/team: a\n");
    assert_eq!(client.rules(DOCUMENT), ["annotation-not-string", "annotation-unknown"]);
}

#[test]
fn half_a_surrogate_pair_keeps_its_width() {
    let mut client = Client::start(&[], json!({}));
    let document = json!({"uri": DOCUMENT, "languageId": "yaml", "version": 1, "text": service("{HALF: a, pulumi.com/patchForce: true}")});
    client.send_body(
        &json!({"method": "textDocument/didOpen", "params": {"textDocument": document}})
            .to_string()
            .replace("HALF", "\\ud83d"),
    );
    assert_eq!(client.diagnostics(DOCUMENT)[0]["range"]["start"]["character"], 34);
}

/// A `Width` says how many columns a character takes.
type Width = fn(char) -> usize;

/// Returns the position of a character's index, in the given encoding.
fn position(text: &[char], index: usize, width: Width) -> Value {
    let line_start = text[..index].iter().rposition(|&c| c == '\n').map_or(0, |at| at + 1);
    let line = text[..index].iter().filter(|&&c| c == '\n').count();
    json!({"line": line, "character": text[line_start..index].iter().map(|&c| width(c)).sum::<usize>()})
}

#[test]
fn a_burst_of_1000_random_edits_ends_as_a_fresh_open_in_each_encoding() {
    let widths: [(&str, Width); 3] =
        [("utf-8", char::len_utf8), ("utf-16", char::len_utf16), ("utf-32", |_| 1)];
    let mut runner = TestRunner::deterministic();
    let any_edit = (any::<Index>(), 0..2usize, select(&["", " ", "é", "😀", "\u{2028}", "\n", "a"][..]));
    for (encoding, width) in widths {
        let mut text: Vec<char> =
            (service("{é😀: a, pulumi.com/patchForce: true}") + "---\n").repeat(150).chars().collect();
        let mut client = Client::start(&[], json!({"general": {"positionEncodings": [encoding]}}));
        client.open(DOCUMENT, "yaml", &String::from_iter(&text));
        for version in 2..=1001 {
            let (start, removed, new) = any_edit.new_tree(&mut runner).unwrap().current();
            let start = start.index(text.len());
            let end = (start + removed).min(text.len());
            let range = json!({"start": position(&text, start, width), "end": position(&text, end, width)});
            client.edit(DOCUMENT, version, &json!({"range": range, "newText": new}));
            text.splice(start..end, new.chars());
        }
        let newest = client.wait_for(|message| message["params"]["version"] == 1001);
        let edited = newest["params"]["diagnostics"].as_array().unwrap().clone();
        client.open("untitled:fresh", "yaml", &String::from_iter(&text));
        assert!(!edited.is_empty());
        assert_eq!(edited, client.diagnostics("untitled:fresh"));
    }
}

#[cfg(unix)]
#[test]
fn the_server_exits_when_its_client_dies_without_closing_the_pipe() {
    let mut editor = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let mut client = Client::uninitialized();
    client.request("initialize", json!({"processId": editor.id(), "capabilities": {}}));
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.exit_code(), Some(1));
}
