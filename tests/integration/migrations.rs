//! Tests fixes that reach past one file: a module's callers, its linked files, and what an interrupted run leaves.

use serde_json::json;

use crate::support::{Client, Project, uri};

const MIGRATE: [&str; 5] = ["check", "--fix", "--unsafe-fixes", "--min-severity", "hint"];

fn fault(name: &str) -> Project {
    Project::copy_of(&format!("terraform-faults/{name}"))
}

/// Runs every fix, requires that `files` stay as they are, and returns what was printed.
#[track_caller]
fn assert_fix_changes_nothing(project: &Project, files: &[&str]) -> String {
    let texts = || files.iter().map(|file| project.read(file)).collect::<Vec<_>>();
    let before = texts();
    let run = project.run(&MIGRATE);
    assert_eq!((texts(), &*run.stderr), (before, ""));
    run.stdout
}

#[test]
fn a_url_draws_no_hint() {
    assert_eq!(fault("switch-freezes-value").findings(&[]), [""; 0]);
}

#[test]
fn a_kubernetes_secret_is_not_switched() {
    for name in ["migrate-shared-foreach-keyed", "wo-secret-data-stays"] {
        let printed = assert_fix_changes_nothing(&fault(name), &["main.tf"]);
        assert!(printed.contains("keeps the old `data` in the state"), "{printed}");
    }
}

#[test]
fn a_provider_outside_the_catalog_may_have_an_ephemeral_form() {
    let printed = assert_fix_changes_nothing(&fault("no-ephemeral-form-claim"), &["main.tf"]);
    assert!(
        printed.contains("warning[write-only-in-state]") && !printed.contains("no ephemeral"),
        "{printed}"
    );
}

#[test]
fn findings_that_were_missed() {
    assert_eq!(fault("tofu-ephemeral-enabled").findings(&[]), ["main.tofu:13:12 ephemeral-misuse"]);
    assert_eq!(
        fault("leak-missed-in-jsonencode").findings(&[]),
        ["7:22", "13:52", "19:65"].map(|place| format!("main.tf:{place} write-only-in-state"))
    );
    let project = fault("stale-missed-in-map").committed();
    project.write("main.tf", project.read("main.tf").replace("OLD", "NEW"));
    assert_eq!(
        project.findings(&["--base", "HEAD", "--select", "write-only-stale"]),
        [5, 12, 18, 25, 29].map(|line| format!("main.tf:{line}:3 write-only-stale"))
    );
}

#[test]
fn a_callers_pins_count_wherever_the_command_runs() {
    for project in [fault("child-ignores-root-pin"), fault("child-ignores-root-pin").committed()] {
        assert_fix_changes_nothing(&project, &["store/main.tf"]);
        assert_eq!(project.findings(&[]), [""; 0]);
        assert_eq!(project.findings(&["store/main.tf"]), [""; 0]);
        assert_eq!(project.run_in("store", &["check", "--format", "json"]).findings(), [""; 0]);
    }
}

#[test]
fn an_editor_follows_a_caller_in_another_folder() {
    let source = fault("child-ignores-root-pin");
    let (caller, child) =
        (source.read("main.tf").replace("./store", "../../modules/store"), source.read("store/main.tf"));
    let project = Project::new().with("envs/prod/main.tf", &caller).with("modules/store/main.tf", &child);
    let file = uri(&project.path("modules/store/main.tf"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "terraform", &child);
    assert_eq!(client.rules(&file), [""; 0]);
    assert_eq!(project.findings(&["modules/store/main.tf"]), [""; 0]);

    project.replace("envs/prod/main.tf", &caller.replace("1.9.0", "1.12").replace("4.67", "6.0"));
    client.await_rules(&file, &["write-only-available"]);
    assert_eq!(
        project.findings(&["modules/store/main.tf"]),
        ["modules/store/main.tf:7:3 write-only-available"]
    );
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_migrated_for_no_folder() {
    use std::path::PathBuf;
    let links: [fn(PathBuf, PathBuf) -> std::io::Result<()>; 2] =
        [std::os::unix::fs::symlink, std::fs::hard_link];
    for link in links {
        let project = fault("fix-shared-symlink");
        link(project.path("shared/secret.tf"), project.path("prod/secret.tf")).unwrap();
        let printed = assert_fix_changes_nothing(&project, &["prod/main.tf", "shared/secret.tf"]);
        assert!(printed.contains("a link shares it with another folder"), "{printed}");

        // The file's own folder could migrate by itself, but that would break the folder that links to the file.
        project.write("shared/main.tf", project.read("prod/main.tf"));
        assert_fix_changes_nothing(&project, &["prod/main.tf", "shared/main.tf", "shared/secret.tf"]);
        std::fs::remove_file(project.path("prod/secret.tf")).unwrap();
        project.run(&MIGRATE);
        assert!(project.read("shared/main.tf").contains("password_wo"));
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_was_killed_is_reported_and_then_finished() {
    use std::os::unix::fs::symlink;
    let project = Project::copy_of("secret");
    // This is what a kill leaves after the first of the two files has become a link.
    project.write(".iac-ls-fix/old/main.tf", project.read("main.tf"));
    project.write(".iac-ls-fix/new/main.tf", project.read("main.tf.expected"));
    symlink("old", project.path(".iac-ls-fix/current")).unwrap();
    std::fs::remove_file(project.path("main.tf")).unwrap();
    symlink(".iac-ls-fix/current/main.tf", project.path("main.tf")).unwrap();

    let run = project.run(&["check"]);
    assert!(run.code == 2 && run.stderr.contains("was interrupted"), "{}", run.stderr);
    assert_eq!(project.run(&MIGRATE).code, 0);
    for file in ["main.tf", "secret.tf"] {
        assert_eq!(project.read(file), project.read(&format!("{file}.expected")));
        assert!(!project.path(file).is_symlink());
    }
    assert!(!project.path(".iac-ls-fix").exists());
}

#[test]
fn one_run_finishes_a_constant_in_another_file() {
    let project = fault("fix-twice");
    let run = project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(run.stdout.contains("2 fixed"), "{}", run.stdout);
    assert_fix_changes_nothing(&project, &["settings.ts", "index.ts"]);
}

#[test]
fn each_unsafe_fix_is_printed_by_its_title() {
    let line = "main.tf: made an unsafe fix: Keep this secret out of the state (the next apply changes the password, and changing it will need a new version)\n";
    assert_eq!(
        Project::copy_of("secret").run(&MIGRATE).stdout,
        format!("{line}Checked 2 files: no problems. 1 fixed.\n")
    );
    let run = Project::copy_of("secret").run(&[&MIGRATE[..], &["--format", "json"]].concat());
    assert_eq!((run.findings(), &*run.stderr), (Vec::new(), line));
}

#[test]
fn a_stale_version_is_raised_in_the_file_of_its_local() {
    let project = Project::copy_of("shared-version").committed();
    let main = project.read("main.tf");
    project.write("secret.tf", project.read("secret.tf").replace("host ", "addr "));
    assert_eq!(project.findings(&["--base", "HEAD", "--fix", "--unsafe-fixes"]), [""; 0]);
    assert_eq!(project.read("main.tf"), main.replace("db_secret_version = 1", "db_secret_version = 2"));
}

const DATABASE: &str =
    "variable \"password\" {}\nresource \"aws_db_instance\" \"a\" {\n  password = var.password\n}\n";

fn calling(source: &str) -> String {
    format!(
        "variable \"password\" {{}}\nmodule \"m\" {{\n  source   = \"{source}\"\n  password = var.password\n}}\n"
    )
}

#[test]
fn one_run_migrates_a_module_and_its_callers() {
    let project = Project::new();
    project.write("main.tf", calling("./m"));
    project.write("m/main.tf", calling("./n"));
    project.write("m/n/main.tf", DATABASE);
    project.run(&MIGRATE);
    assert!(project.read("main.tf").contains("ephemeral"));
    assert_fix_changes_nothing(&project, &["main.tf", "m/main.tf", "m/n/main.tf"]);
}

#[test]
fn a_version_managers_pin_rules_the_hint_out() {
    for (name, text, is_hinted) in [
        (".terraform-version", "1.5.7\n", false),
        ("m/.opentofu-version", "1.10.0", false),
        (".tool-versions", "nodejs 22.0.0\nterraform 1.9.8 # old\n", false),
        ("live/.terraform-version", "1.5.7", false),
        (".terraform-version", "1.11.0", true),
        (".terraform-version", "latest", true),
        (".tool-versions", "terraform-docs 0.19.0", true),
    ] {
        let project = Project::new();
        project.write("live/main.tf", calling("../m"));
        project.write("m/main.tf", DATABASE);
        project.write(name, text);
        let printed = project.run(&["check", "--min-severity", "hint"]).stdout;
        assert_eq!(printed.contains("write-only-available"), is_hinted, "{name}: {text}");
    }
}
