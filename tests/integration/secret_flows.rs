//! Tests ephemeral values as `terraform validate` judges them, and the migration of a secret.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Project, VSCODE, uri};

const MIGRATE: [&str; 5] = ["check", "--fix", "--unsafe-fixes", "--min-severity", "hint"];

fn module(name: &str) -> Project {
    Project::copy_of(&format!("../compilers/fixtures/terraform/migrate-{name}"))
}

#[test]
fn exactly_the_flows_that_terraform_certainly_refuses_are_reported() {
    let project = Project::copy_of("flows");
    let report = project.run(&["check", "--format", "json"]).json();
    let misuses =
        report["diagnostics"].as_array().unwrap().iter().filter(|found| found["rule"] == "ephemeral-misuse");
    let text = project.read("main.tf");
    let verdicts: Vec<_> = text
        .lines()
        .enumerate()
        .filter(|(_, line)| ["# valid", "# refused", "# unseen"].iter().any(|word| line.starts_with(word)))
        .collect();
    let reported: BTreeSet<_> = misuses
        .map(|found| {
            verdicts.iter().rfind(|(line, _)| (*line as u64) < found["line"].as_u64().unwrap()).unwrap().0 + 1
        })
        .collect();
    let refused: BTreeSet<_> =
        verdicts.iter().filter(|(_, line)| line.starts_with("# refused")).map(|(line, _)| line + 1).collect();
    assert!(verdicts.len() > 60);
    assert_eq!(
        reported.symmetric_difference(&refused).collect::<Vec<_>>(),
        [&0; 0],
        "the lines of their verdicts"
    );
}

#[test]
fn a_migration_leaves_nothing_to_report() {
    for (name, files) in [
        ("generated", &["main.tf", "secret.tf"][..]),
        ("halfway", &["main.tf"]),
        ("variables", &["variables.tf", "main.tf", "versions.tf"]),
        ("data-source", &["main.tf"]),
    ] {
        let project = module(name);
        assert_eq!(project.run(&MIGRATE).code, 0);
        assert_eq!(project.findings(&[]), [""; 0]);
        let texts: Vec<_> = files.iter().map(|file| format!("==> {file}\n{}", project.read(file))).collect();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(format!("migration_{name}"), texts.join("\n"));
        });
    }
}

#[test]
fn windows_line_endings_are_kept() {
    let (plain, windows) = (module("generated"), module("generated"));
    for file in ["main.tf", "secret.tf"] {
        windows.write(file, windows.read(file).replace('\n', "\r\n"));
    }
    plain.run(&MIGRATE);
    windows.run(&MIGRATE);
    for file in ["main.tf", "secret.tf"] {
        assert_eq!(windows.read(file), plain.read(file).replace('\n', "\r\n"));
    }
}

#[test]
fn a_migration_is_made_in_every_file_or_in_none() {
    let project = module("generated");
    let before = ["main.tf", "secret.tf"].map(|file| project.read(file));
    project.run(&[&MIGRATE[..], &["main.tf"]].concat());
    assert_eq!(["main.tf", "secret.tf"].map(|file| project.read(file)), before);

    let mut permissions = std::fs::metadata(project.path("secret.tf")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("secret.tf"), permissions).unwrap();
    let run = project.run(&MIGRATE);
    assert!(run.code == 2 && run.stderr.contains("read-only"), "{}", run.stderr);
    assert_eq!(["main.tf", "secret.tf"].map(|file| project.read(file)), before);
}

#[test]
fn an_editor_gets_one_action_for_both_files() {
    let project = module("generated");
    let (file, text) = (uri(&project.path("main.tf")), project.read("main.tf"));
    let mut client = VSCODE.start(&[&project.path("")]);
    client.open(&file, "terraform", &text);
    client.await_rules(&file, &["write-only-available"]);
    let line = text.lines().position(|line| line.contains("generated above")).unwrap();
    let action = &client.actions(&file, (line, 3))[0];
    assert_eq!(
        action["title"],
        "Keep this secret out of the state (the next apply changes the password, and changing it will need a new version)"
    );
    let edited = action["edit"]["documentChanges"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| &change["textDocument"]["uri"]);
    assert_eq!(edited.collect::<Vec<_>>(), [&json!(file), &json!(uri(&project.path("secret.tf")))]);
}

#[test]
fn versions_are_compared_with_git_in_every_file() {
    let project = Project::copy_of("shared-version").committed();
    let [main, secret] = ["main.tf", "secret.tf"].map(|file| project.read(file));
    let rules = || -> Vec<_> {
        project
            .findings(&["--base", "HEAD"])
            .iter()
            .map(|found| found.split_once(' ').unwrap().1.to_owned())
            .collect()
    };
    project.write("secret.tf", secret.replace("local.db_secret_version", "2"));
    assert!(
        project
            .run(&["check", "--base", "HEAD"])
            .stdout
            .contains("`aws_db_instance.db.password_wo` keeps the old one")
    );
    assert_eq!(rules(), ["write-only-diverges"]);
    // The value changes in one file, and its version in the other.
    project.write("secret.tf", secret.replace("host ", "addr "));
    assert_eq!(rules(), ["write-only-stale"]);
    project.write("main.tf", main.replace("db_secret_version = 1", "db_secret_version = 2"));
    assert_eq!(rules(), [""; 0]);
}

#[test]
fn a_literal_is_masked_however_far_it_goes() {
    let database = |value: &str| {
        format!("resource \"aws_db_instance\" \"a\" {{\n  {value}\n  password_wo_version = 1\n}}\n")
    };
    let repeated = database("for_each = local.users\n  password_wo = each.value.word");
    let project = Project::new()
        .with("main.tf", format!("module \"a\" {{\n  source = \"./a\"\n  word = \"hunter2\"\n}}\nlocals {{\n  users = {{ a = {{ word = \"hunter3\" }} }}\n}}\n{repeated}"))
        .with("a/main.tf", database("password_wo = var.word"));
    let printed = project.run(&["check", "--min-severity", "hint"]).stdout;
    assert_eq!(printed.matches("hint[write-only-in-plan]").count(), 2, "{printed}");
    assert!(!printed.contains("hunter"), "{printed}");
}
