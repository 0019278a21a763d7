//! Tests that an editor shows the progress of long work, and a terminal that of a long `check`.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use rustix::pty;
use serde_json::{Value, json};

use crate::support::{BINARY, Client, Project, VSCODE, service, uri};

/// Returns a project, and a command there whose first `git` waits for something to be written to the pipe `gate`.
fn with_blocked_git() -> (Project, Command) {
    let project = Project::new()
        .with(".git/HEAD", "")
        .with("crd.yaml", include_str!("../fixtures/widget-crd.yaml"))
        .with("bin/git", "#!/bin/sh\n[ -p gate ] && cat gate && rm gate\nexit 1\n");
    fs::set_permissions(project.path("bin/git"), Permissions::from_mode(0o755)).unwrap();
    assert!(Command::new("mkfifo").arg(project.path("gate")).status().unwrap().success());
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(BINARY);
    command.env("PATH", path).current_dir(project.path(""));
    (project, command)
}

/// Starts a server whose search for CRDs is queued behind `git`.
fn start_blocked_search(capabilities: Value) -> (Project, Client) {
    let (project, mut command) = with_blocked_git();
    let mut client = Client::spawn(command.arg("serve"));
    client.settings = Box::new(|_| json!({"diagnosticMode": "openFiles"}));
    client.initialize(&[&project.path("")], capabilities);
    let widget = service("pulumi.com/waitFor: jsonpath={.status.phaze}")
        .replace("v1\nkind: Service", "example.com/v1\nkind: Widget");
    let file = uri(&project.path("a.yaml"));
    client.open(&file, "yaml", &widget);
    assert!(client.rules(&file).is_empty());
    (project, client)
}

fn finish_search(project: &Project, client: &mut Client) {
    project.write("gate", "");
    client.await_rules(&uri(&project.path("a.yaml")), &["wait-for-path"]);
}

#[test]
fn a_long_search_is_reported_to_a_client_that_shows_progress_and_to_no_other() {
    let is_progress = |message: &Value| message["params"]["token"].is_string();
    // This search starts first and ends last, so it is long too.
    let (plain_project, mut plain) = start_blocked_search(json!({}));
    let (project, mut client) = start_blocked_search(VSCODE.capabilities());
    let [created, begun] = [(); 2].map(|()| client.wait_for(is_progress));
    finish_search(&project, &mut client);
    finish_search(&plain_project, &mut plain);
    let token = &created["params"]["token"];
    assert_eq!(created["method"], "window/workDoneProgress/create");
    assert_eq!(
        begun["params"],
        json!({"token": token, "value": {"kind": "begin", "title": "Looking for CRDs"}})
    );
    assert_eq!(client.wait_for(is_progress)["params"], json!({"token": token, "value": {"kind": "end"}}));
    assert!(!plain.unread.iter().any(is_progress));
}

#[test]
fn a_long_check_of_the_workspace_shows_its_progress_and_holds_up_no_open_file() {
    let (project, mut command) = with_blocked_git();
    // Reading an Application asks git for the repository's remotes.
    project.write(
        "z.yaml",
        "{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {repoURL: a, path: a}}}",
    );
    let mut client = Client::spawn(command.arg("serve"));
    client.initialize(
        &[&project.path("")],
        json!({"window": {"workDoneProgress": true}, "experimental": {"iacLsStatus": true}}),
    );
    let reported = |kind: &'static str| move |message: &Value| message["params"]["value"]["kind"] == kind;
    let status = |is_checking: bool| move |message: &Value| message["params"]["isChecking"] == is_checking;
    assert_eq!(client.wait_for(reported("begin"))["params"]["value"]["title"], "Checking the workspace");
    assert_eq!(client.wait_for(reported("report"))["params"]["value"]["message"], "2 of 3 files");
    client.wait_for(status(true));

    // This file is in no repository, so no other `git` waits at the gate.
    let other = Project::new();
    let file = uri(&other.path("a.yaml"));
    client.open(&file, "yaml", &service("pulumi.com/patchForce: true"));
    assert_eq!(client.rules(&file), ["annotation-not-string"]);
    assert!(!client.unread.iter().any(status(false)));
    project.write("gate", "");
    client.wait_for(reported("end"));
    client.wait_for(status(false));
}

#[test]
fn a_long_check_counts_its_files_on_a_terminal() {
    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    let start = |errors: Stdio| {
        let (project, mut check) = with_blocked_git();
        check.args(["check", "--base", "HEAD", "crd.yaml"]).env("TERM", "xterm");
        (project, check.stdout(Stdio::null()).stderr(errors).spawn().unwrap())
    };
    // This run starts first and ends last, so it is long too.
    let (piped_project, piped) = start(Stdio::piped());
    let (project, mut on_terminal) = start(fs::OpenOptions::new().write(true).open(name).unwrap().into());
    let (mut screen, mut shown) = (fs::File::from(screen), String::new());
    while !shown.contains("Checked 0 of 1 files") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.push(byte[0].into());
    }
    project.write("gate", "");
    assert!(on_terminal.wait().unwrap().success());
    piped_project.write("gate", "");
    assert!(!String::from_utf8(piped.wait_with_output().unwrap().stderr).unwrap().contains("Checked 0"));
}
