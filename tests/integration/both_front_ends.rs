//! Every fixture gives the same findings in `check` and in the server.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Project, Session, Window, from_editor, from_report};

/// Each folder in these is a project, and so are the files that lie directly in them.
const COLLECTIONS: [&str; 5] = [
    "examples",
    "tests/fixtures",
    "tests/fixtures/faults",
    "tests/fixtures/terraform-faults",
    "tests/scenarios/cases",
];

#[test]
fn every_fixture_gives_the_same_findings_by_both_routes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let collections = COLLECTIONS.map(|folder| root.join(folder));
    let mut compared = 0;
    for collection in &collections {
        let (folders, files): (Vec<_>, Vec<_>) = entries_of(collection).partition(|path| path.is_dir());
        for folder in folders.iter().filter(|folder| !collections.contains(folder)) {
            compared += compare(folder, &files_under(folder));
        }
        compared += compare(collection, &files);
    }
    assert!(compared > 300, "only {compared} findings were compared");
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    entries_of(folder).flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Compares the routes on the whole folder, with each file named or open alone, and with all. Returns the number of
/// findings.
fn compare(folder: &Path, files: &[PathBuf]) -> usize {
    let project = Project::new();
    let mut names = Vec::new();
    for file in files {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        project.write(&name, std::fs::read(file).unwrap());
        names.push(name);
    }
    assert_eq!(
        Window::open(&project).problems(),
        findings_of(&check(&project, &["."])),
        "{}",
        folder.display()
    );
    let mut session = Session::start(&project);
    let mut checked = Vec::new();
    for name in &names {
        let report = check(&project, &[name]);
        // An editor never sends a file of a kind that is not checked.
        if report["files_checked"] == 1 {
            session.open(&[name]);
            assert_same(&mut session, &report, folder);
            session.close(name);
            checked.push(name.as_str());
        }
    }
    if checked.is_empty() {
        return 0;
    }
    session.open(&checked);
    assert_same(&mut session, &check(&project, &checked), folder)
}

fn check(project: &Project, names: &[&str]) -> Value {
    project.run(&[&["check", "--format", "json", "--min-severity", "hint"], names].concat()).json()
}

fn findings_of(report: &Value) -> Vec<String> {
    let mut findings: Vec<_> = report["diagnostics"].as_array().unwrap().iter().map(from_report).collect();
    findings.sort();
    findings
}

fn assert_same(session: &mut Session, report: &Value, folder: &Path) -> usize {
    let expected = findings_of(report);
    // The search for CRDs may still add findings, and the server then asks the editor to pull again.
    loop {
        let mut shown: Vec<_> = session
            .diagnostics()
            .iter()
            .filter(|(_, one)| one["data"]["isRepeated"] != true)
            .map(|(name, one)| from_editor(name, one))
            .collect();
        shown.sort();
        if shown == expected {
            return expected.len();
        }
        eprintln!("{}: the editor shows {shown:#?}, and `check` gives {expected:#?}", folder.display());
        session.client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    }
}
