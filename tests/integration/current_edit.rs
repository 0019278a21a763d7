//! Tests the rules about the current edit against real git repositories, in a manifest and in a program.

use serde_json::{Value, json};

use crate::support::{Client, Project, uri};

const SKIP: &str = "'pulumi.com/skipAwait': 'true'";

/// Returns a file of Deployments, each with a name, annotations and a selector.
fn deployments(file: &str, each: &[(&str, &str, &str)]) -> String {
    let fields = |(name, annotations, app): &(&str, &str, &str)| {
        format!(
            "metadata: {{ name: '{name}', annotations: {{ {annotations} }} }},\n  spec: {{ selector: {{ matchLabels: {{ app: {app} }} }} }}"
        )
    };
    if file.ends_with(".ts") {
        each.iter().fold("import * as k8s from '@pulumi/kubernetes';\n".to_owned(), |text, one| {
            text + &format!("new k8s.apps.v1.Deployment('{}', {{ {} }});\n", &one.0[..1], fields(one))
        })
    } else {
        each.iter()
            .map(|one| format!("---\n{{ apiVersion: apps/v1, kind: Deployment, {} }}\n", fields(one)))
            .collect()
    }
}

fn warnings(project: &Project) -> Vec<Value> {
    let run = project.run(&["check", "--format", "json", "--min-severity", "warning", "--base", "HEAD"]);
    assert_ne!(run.code, 2, "{}", run.stderr);
    run.json()["diagnostics"].as_array().unwrap().clone()
}

fn after_editing(file: &str, before: &[(&str, &str, &str)], after: &[(&str, &str, &str)]) -> Vec<Value> {
    warnings(
        &Project::new()
            .with(file, deployments(file, before))
            .committed()
            .with(file, deployments(file, after)),
    )
}

const FILES: [&str; 2] = ["k8s/app.yaml", "index.ts"];

#[test]
fn a_change_that_forces_a_replacement_is_a_warning_on_that_field() {
    for file in FILES {
        let found = after_editing(
            file,
            &[("a", SKIP, "'a'"), ("b", SKIP, "'b'")],
            &[("b", SKIP, "'b'"), ("a", SKIP, "'new'")],
        );
        let text = deployments(file, &[("b", SKIP, "'b'"), ("a", SKIP, "'new'")]);
        let from = |place: &Value| {
            &text.lines().nth(place["line"].as_u64().unwrap() as usize - 1).unwrap()
                [place["column"].as_u64().unwrap() as usize - 1..]
        };
        assert_eq!((found.len(), &found[0]["rule"]), (1, &json!("delete-skip-replace")));
        assert!(
            from(&found[0]).starts_with("'new'") && from(&found[0]["related"][0]).starts_with("true"),
            "{found:?}"
        );
    }
}

#[test]
fn the_committed_annotations_decide() {
    for file in FILES {
        let found = after_editing(file, &[("a", SKIP, "'a'")], &[("a", "", "'new'")]);
        assert!(
            found[0]["message"].as_str().unwrap().contains("deploy the removal of `skipAwait`"),
            "{found:?}"
        );
        assert_eq!(after_editing(file, &[("a", "", "'a'")], &[("a", SKIP, "'new'")]), [Value::Null; 0]);
    }
}

#[test]
fn a_new_name_other_quotes_or_a_computed_value_is_no_risk() {
    for (file, computed) in FILES.into_iter().zip(["'${APP}'", "app()"]) {
        for after in [("a2", SKIP, "'new'"), ("a", SKIP, "\"a\""), ("a", SKIP, computed)] {
            assert_eq!(after_editing(file, &[("a", SKIP, "'a'")], &[after]), [Value::Null; 0], "{after:?}");
        }
    }
}

#[test]
fn a_changed_write_only_value_needs_a_raised_version() {
    for (file, text) in [
        (
            "main.tf",
            "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.OLD\n  password_wo_version = 1\n}\n",
        ),
        (
            "index.ts",
            "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { passwordWo: config.OLD, passwordWoVersion: 1 });",
        ),
        (
            "db.yaml",
            "apiVersion: docdb.aws.upbound.io/v1beta1\nkind: Cluster\nmetadata: {name: a}\nspec:\n  forProvider: {masterPasswordWo: OLD, masterPasswordWoVersion: 1}",
        ),
    ] {
        let edited = text.replace("OLD", "NEW");
        let project = Project::new()
            .with("iac-ls.toml", "rules.write-only-in-state = 'off'")
            .with(file, text)
            .committed()
            .with(file, &edited);
        assert_eq!(project.findings(&[]), [""; 0]);
        assert_eq!(warnings(&project)[0]["rule"], "write-only-stale");
        assert_eq!(project.run(&["check", "--base", "HEAD", "--fix", "--unsafe-fixes"]).code, 0);
        assert_eq!(project.read(file), edited.replace(" 1", " 2"));
    }
}

#[test]
fn without_a_base_to_read_the_other_checks_go_on() {
    for file in FILES {
        let (before, after) = (
            deployments(file, &[("a", SKIP, "'a'")]),
            deployments(file, &[("a", "'pulumi.com/patchForce': 1", "'new'")]),
        );
        let only_the_other_check = |project: &Project, base: &str, folder: &str| {
            let run = project.run(&["check", "--format", "json", "--base", base, folder]);
            assert_eq!((run.code, run.findings().len()), (1, 1), "{}{}", run.stdout, run.stderr);
        };
        only_the_other_check(&Project::new().with(file, &after), "HEAD", ".");
        only_the_other_check(
            &Project::new().with("old.txt", &before).committed().with(file, &after),
            "HEAD",
            ".",
        );

        let project = Project::new().with(file, &before).committed().with(file, &after).committed();
        project.git(&["clone", "--depth=1", &uri(&project.path("")), "shallow"]);
        only_the_other_check(&project, "HEAD~1", "shallow");

        let without_git = std::process::Command::new(crate::support::BINARY)
            .args(["check", "--base", "HEAD~1"])
            .arg(project.path(file))
            .env("PATH", "")
            .output()
            .unwrap();
        assert!(
            without_git.status.code() == Some(1)
                && !String::from_utf8_lossy(&without_git.stdout).contains("delete-skip-replace")
        );

        let run = project.run(&["check", "--base", "no-such-branch", file]);
        assert!(
            run.code == 2
                && run.stderr.contains("`no-such-branch`")
                && run.stdout.contains("annotation-not-string"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn nothing_that_the_repository_configures_is_run() {
    let file = FILES[0];
    let project = Project::new()
        .with(".gitattributes", "* filter=trap diff=trap")
        .with(file, deployments(file, &[("a", SKIP, "'a'")]))
        .committed();
    let trap = format!("touch '{}'", project.path("ran").display());
    for key in [
        "filter.trap.smudge",
        "filter.trap.clean",
        "diff.trap.textconv",
        "diff.external",
        "core.fsmonitor",
        "core.pager",
    ] {
        project.git(&["config", key, &trap]);
    }
    project.write(file, deployments(file, &[("a", SKIP, "'new'")]));
    assert_eq!(warnings(&project).len(), 1);
    assert!(!project.path("ran").exists());
}

#[test]
fn the_server_compares_with_head_and_follows_a_commit() {
    for file in FILES {
        let edited = deployments(file, &[("a", "", "'new'")]);
        let project = Project::new().with(file, deployments(file, &[("a", SKIP, "'a'")])).committed();
        let document = uri(&project.path(file));
        let mut client = Client::start(&[&project.path("")], json!({}));
        client.open(&document, "", &edited);
        client.await_rules(&document, &["delete-skip-replace"]);
        client.unread.clear();
        let _project = project.with(file, edited).committed();
        client.await_rules(&document, &[]);
    }
}
