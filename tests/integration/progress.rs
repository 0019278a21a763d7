//! Tests that an editor shows the progress of a long search for CRDs, and a terminal that of a long `check`.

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
    let is_progress =
        |message: &Value| message["method"].as_str().is_some_and(|name| name.contains("rogress"));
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
