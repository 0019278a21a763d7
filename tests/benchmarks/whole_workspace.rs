//! Measures the server's check of a whole workspace, beside `check` on the same files.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, uri};
use crate::{BINARY, TYPE_AT, inputs, median, megabytes, timed};

const FILES_IN_A_TREE: usize = 10;
/// One tree in this many has a mistake.
const TREES_PER_MISTAKE: usize = 10;

pub fn print_rows() {
    println!(
        "\n| Workspace | First finding | Last finding | `check` | Peak memory | Keystroke during the check | Keystroke afterwards |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for files in [500, 5000] {
        let folder = workspace(files);
        let check = median(5, |_| {
            let mut command = Command::new(BINARY);
            timed(|| drop(command.arg("check").current_dir(&folder).stdout(Stdio::null()).status()))
        });
        let mut runs: Vec<_> = (0..5).map(|_| findings(folder.path())).collect();
        runs.sort_by_key(|(_, last, _)| *last);
        let (first, last, memory) = runs[2];
        let [during, after] =
            [false, true].map(|has_finished| median(15, |_| keystroke(folder.path(), has_finished)));
        println!(
            "| {files} files | {first:.0?} | {last:.0?} | {check:.0} ms | {memory:.0} MB | {during:.2} ms | {after:.2} ms |"
        );
    }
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

/// Measures the first keystroke, which is the one that meets a check under way.
fn keystroke(folder: &Path, has_finished: bool) -> Duration {
    let (mut client, input) = (start(folder), inputs::manifest(5));
    let file = uri(&folder.join("app0/1.yaml"));
    client.open(&file, "yaml", &input.text);
    client.diagnostics(&file);
    client.wait_for(if has_finished { is_finished } else { has_finding });
    timed(|| {
        client.insert(&file, 2, input.after(TYPE_AT), "x");
        client.wait_for(|message| message["params"]["version"] == 2);
    })
}
