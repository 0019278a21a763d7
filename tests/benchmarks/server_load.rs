//! Measures the server beside a large lock file, among many findings, and with many documents open.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::client::{Client, uri};

/// A `File` is a name and a text.
type File = (String, String);
/// A `Shape` makes the file with a given number.
type Shape = fn(usize) -> File;

const PACKAGE_JSON: &str = r#"{"dependencies": {"@pulumi/kubernetes": "^4.0.0"}}"#;

pub fn print_rows() {
    println!("\n| Measure | Small | Large | Ratio | Goal |\n| --- | --- | --- | --- | --- |");
    for (what, changed) in [("`package.json`", "package.json"), ("the lock file", "package-lock.json")] {
        let [small, large] = keystrokes_after_a_change(changed);
        print_row(
            &format!("a keystroke just after {what} changes, with a lock file of 1 kB and of 9 MB"),
            small,
            large,
            1,
        );
    }
    let [small, large] = [200, 2000].map(keystroke_among_findings);
    print_row("a keystroke in a `List` with 200 and 2,000 findings", small, large, 12);
    let shapes: [(&str, Shape); 4] = [
        ("manifests", manifest),
        ("programs of one project", program),
        ("Terraform files of one module", |n| (format!("f{n}.tf"), terraform(n))),
        ("Terraform files of as many modules", |n| (format!("m{n}/main.tf"), terraform(n))),
    ];
    for (what, file) in shapes {
        let [small, large] = [50, 500].map(|count| opening(&(0..count).map(file).collect::<Vec<_>>()));
        print_row(&format!("opening 50 and 500 {what}"), small, large, 12);
    }
}

fn print_row(measure: &str, small: Duration, large: Duration, goal: u32) {
    let [small, large] = [small, large].map(|time| time.as_secs_f64() * 1000.0);
    println!("| {measure} | {small:.2} ms | {large:.2} ms | {:.1} | {goal} |", large / small);
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

/// Writes a Pulumi project whose lock file has this many other packages.
fn project(packages: usize) -> TempDir {
    let other = json!({"version": "1.0.0", "resolved": "x".repeat(80), "integrity": "y".repeat(90)});
    let mut locked: Map<_, _> =
        (0..packages).map(|n| (format!("node_modules/p{n}"), other.clone())).collect();
    locked.insert("node_modules/@pulumi/kubernetes".to_owned(), json!({"version": "4.30.0"}));
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("Pulumi.yaml", "name: shop\nruntime: nodejs\n"),
        ("package.json", PACKAGE_JSON),
        ("package-lock.json", &format!("{:#}\n", json!({"packages": locked}))),
        ("names.ts", "export const PROGRESSING = \"condition=Progressing\";\n"),
    ] {
        write(&folder.path().join(name), text);
    }
    folder
}

fn start(folder: &TempDir) -> Client {
    let mut client = Client::spawn(Command::new(env!("CARGO_BIN_EXE_iac-ls")).arg("serve"));
    client.settings = Box::new(|_| json!({"diagnosticMode": "openFiles"}));
    client.initialize(&[folder.path()], json!({"workspace": {"configuration": true}}));
    client
}

/// Measures the time from the editor's report of a change to the diagnostics of the keystroke that follows it.
fn keystrokes_after_a_change(changed: &str) -> [Duration; 2] {
    [3, 33_000].map(|packages| {
        let folder = project(packages);
        let (changed, file) = (folder.path().join(changed), uri(&folder.path().join("index.ts")));
        let mut client = start(&folder);
        client.open(&file, "typescript", &crate::inputs::program(150).text);
        client.diagnostics(&file);
        let mut text = std::fs::read_to_string(&changed).unwrap();
        let keystroke = |version| {
            text.push('\n');
            write(&folder.path().join("draft"), &text);
            // The last change has been read by now.
            std::thread::sleep(Duration::from_millis(100));
            std::fs::rename(folder.path().join("draft"), &changed).unwrap();
            let started = Instant::now();
            client.notify(
                "workspace/didChangeWatchedFiles",
                json!({"changes": [{"uri": uri(&changed), "type": 2}]}),
            );
            client.insert(&file, version, (1, 27), "x");
            client.wait_for(|message| message["params"]["version"] == version);
            started.elapsed()
        };
        median((2..43).map(keystroke).collect())
    })
}

fn keystroke_among_findings(count: usize) -> Duration {
    const ITEM: &str =
        "- {apiVersion: v1, kind: Pod, metadata: {annotations: {pulumi.com/patchForce: true}}}\n";
    let (folder, file) = (project(3), "untitled:list.yaml");
    let mut client = start(&folder);
    client.open(file, "yaml", &format!("a: b\napiVersion: v1\nkind: List\nitems:\n{}", ITEM.repeat(count)));
    assert_eq!(client.diagnostics(file).len(), count);
    let keystroke = |version| {
        let started = Instant::now();
        client.insert(file, version, (0, 4), "x");
        client.wait_for(|message| message["params"]["version"] == version);
        started.elapsed()
    };
    median((2..23).map(keystroke).collect())
}

/// Measures the time to open `files`, each when the file before it has its diagnostics. The first file is opened once
/// beforehand, to leave out the server's start.
fn opening(files: &[File]) -> Duration {
    let folder = project(3);
    for (name, text) in files {
        write(&folder.path().join(name), text);
    }
    let open = |client: &mut Client, (name, text): &File| {
        let file = uri(&folder.path().join(name));
        client.open(&file, "", text);
        client.diagnostics(&file);
    };
    let run = |_| {
        let mut client = start(&folder);
        open(&mut client, &files[0]);
        client.notify(
            "textDocument/didClose",
            json!({"textDocument": {"uri": uri(&folder.path().join(&files[0].0))}}),
        );
        client.exchange("benchmark/drain", Value::Null);
        client.unread.clear();
        let started = Instant::now();
        for file in files {
            open(&mut client, file);
        }
        started.elapsed()
    };
    // A slow shape gets fewer runs.
    let deadline = Instant::now() + Duration::from_secs(5);
    median((0..15).take_while(|_| Instant::now() < deadline).map(run).collect())
}

fn manifest(n: usize) -> File {
    (format!("k8s/app{n}/web.yaml"), crate::inputs::manifest(2).text)
}

fn program(n: usize) -> File {
    let text =
        crate::inputs::program(2).text.replace("\"jsonpath={.status.updatedReplicas}=2\"", "PROGRESSING");
    (format!("web{n}.ts"), format!("import {{ PROGRESSING }} from \"./names\";\n{text}"))
}

fn terraform(n: usize) -> String {
    format!(
        "variable \"p{n}\" {{
  ephemeral = true
}}
locals {{
  l{n} = var.p{n}
}}
resource \"aws_db_instance\" \"d{n}\" {{
  password_wo         = local.l{n}
  password_wo_version = 1
}}
"
    )
}
