//! Measures the server's check of a whole workspace, beside `check` on the same files.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, uri};
use crate::inputs::{self, Input};
use crate::{BINARY, PEER_DELAY, TYPE_AT, keystroke, median, megabytes, megabytes_of, opened_in, timed};

const FILES_IN_A_TREE: usize = 10;
/// One tree in this many has a mistake.
const TREES_PER_MISTAKE: usize = 10;

pub fn print_rows() {
    println!(
        "\n| Workspace | First finding | Last finding | Peak memory | `check`'s | Ratio | Keystroke during the check | Keystroke afterwards | Keystroke that renames |"
    );
    println!("|{}", " --- |".repeat(9));
    for files in [500, 5000] {
        let folder = workspace(files);
        let mut runs: Vec<_> = (0..5).map(|_| findings(folder.path())).collect();
        runs.sort_by_key(|(_, last, _)| *last);
        let ((first, last, memory), check) = (runs[2], megabytes_of_check(folder.path()));
        let during = median(15, |_| first_keystroke(folder.path()));
        let [after, renaming] = [TYPE_AT, "name: web-"].map(|marker| later_keystrokes(folder.path(), marker));
        println!(
            "| {files} files | {first:.0?} | {last:.0?} | {memory:.0} MB | {check:.0} MB | {:.1} | {during:.2} ms | {after:.2} ms | {renaming:.2} ms |",
            memory / check
        );
    }
}

/// Prints the time from the start to the first diagnostics of a file of 100 lines, and of one of 10,000.
pub fn print_start(peer: &[&str]) {
    println!(
        "\n| Open file, among 5,000 | iac-ls | yaml-language-server | Ratio |\n| --- | --- | --- | --- |"
    );
    let folder = workspace(5000);
    for deployments in [5, 500] {
        let input = Input { text: inputs::manifest(deployments).text, ..open_file(folder.path()) };
        let start = |command: &[&str], delay: Duration| {
            median(9, |_| {
                let started = Instant::now();
                let _client = opened_in(&[folder.path()], command, &input);
                started.elapsed().saturating_sub(delay)
            })
        };
        let (ours, peer) = (start(&[BINARY, "serve"], Duration::ZERO), start(peer, PEER_DELAY));
        println!("| {} lines | {ours:.1} ms | {peer:.0} ms | {:.0} |", deployments * 20, peer / ours);
    }
}

/// Reads the peak until the process ends. Its last moments only free memory.
fn megabytes_of_check(folder: &Path) -> f64 {
    let mut check =
        Command::new(BINARY).arg("check").current_dir(folder).stdout(Stdio::null()).spawn().unwrap();
    let peak = std::iter::from_fn(|| megabytes_of(check.id(), "VmHWM")).last().unwrap();
    check.wait().unwrap();
    peak
}

/// Writes and commits Kustomize trees that have this many files in all.
fn workspace(files: usize) -> TempDir {
    let (folder, manifest) = (tempfile::tempdir().unwrap(), inputs::manifest(5).text);
    let names: Vec<_> = (1..FILES_IN_A_TREE).map(|n| format!("{n}.yaml")).collect();
    for n in 0..files / FILES_IN_A_TREE {
        let tree = folder.path().join(format!("app{n}"));
        std::fs::create_dir(&tree).unwrap();
        std::fs::write(tree.join("kustomization.yaml"), format!("resources: {names:?}\n")).unwrap();
        for name in &names {
            std::fs::write(tree.join(name), &manifest).unwrap();
        }
        if n % TREES_PER_MISTAKE == TREES_PER_MISTAKE - 1 {
            std::fs::write(tree.join("2.yaml"), manifest.replace("{.status.", "{.statu.")).unwrap();
        }
    }
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Add"]] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
        assert!(git.current_dir(&folder).output().unwrap().status.success());
    }
    folder
}

fn start(folder: &Path) -> Client {
    Client::start(&[folder], json!({"experimental": {"iacLsStatus": true}}))
}

fn has_finding(message: &Value) -> bool {
    !message["params"]["diagnostics"][0].is_null()
}

fn is_finished(message: &Value) -> bool {
    message["params"]["isChecking"] == false
}

/// Returns the times from the start to the first finding and to the end of the check, and the peak memory.
fn findings(folder: &Path) -> (Duration, Duration, f64) {
    let started = Instant::now();
    let mut client = start(folder);
    client.wait_for(has_finding);
    let first = started.elapsed();
    client.wait_for(is_finished);
    (first, started.elapsed(), megabytes(&client, "VmHWM"))
}

fn open_file(folder: &Path) -> Input {
    Input { uri: uri(&folder.join("app0/1.yaml")), ..inputs::manifest(5) }
}

fn start_with(folder: &Path, input: &Input, is_far_enough: fn(&Value) -> bool) -> Client {
    let mut client = start(folder);
    client.open(&input.uri, input.language, &input.text);
    client.diagnostics(&input.uri);
    client.wait_for(is_far_enough);
    client
}

/// Measures the keystroke that meets a check under way.
fn first_keystroke(folder: &Path) -> Duration {
    let input = open_file(folder);
    let mut client = start_with(folder, &input, has_finding);
    timed(|| {
        client.insert(&input.uri, 2, input.after(TYPE_AT), "x");
        client.wait_for(|message| message["params"]["version"] == 2);
    })
}

/// Measures keystrokes after `marker`, at the pace of a typist.
fn later_keystrokes(folder: &Path, marker: &str) -> f64 {
    let input = open_file(folder);
    let (mut client, at) = (start_with(folder, &input, is_finished), input.after(marker));
    median(40, |count| {
        std::thread::sleep(Duration::from_millis(100));
        client.exchange("benchmark/drain", json!({}));
        client.unread.clear();
        timed(|| keystroke(&mut client, &input, at, count))
    })
}
