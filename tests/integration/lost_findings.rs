//! Text that is not parsed must hide no finding. An ignore comment gets any file parsed, so it must change nothing.

use crate::support::{Project, service};

const HINTS: [&str; 2] = ["--min-severity", "hint"];
const WRONG_WAIT: &str = "deploy/a --for=condition=Ready";

fn fault(name: &str) -> Project {
    Project::copy_of(&format!("faults/{name}"))
}

/// Returns the rules that report on `file`, which must be the same after `comment` is added to it.
fn rules_with_and_without(project: &Project, file: &str, comment: &str) -> Vec<String> {
    let without = project.findings(&HINTS);
    project.write(file, format!("{}\n{comment}\n", project.read(file)));
    assert_eq!(project.findings(&HINTS), without, "{}", project.read(file));
    let own = without.iter().filter(|found| found.starts_with(&format!("{file}:")));
    own.map(|found| found.split_once(' ').unwrap().1.to_owned()).collect()
}

fn rules_of(project: &Project, file: &str) -> Vec<String> {
    let comment = match file.rsplit('.').next() {
        Some("ts" | "go" | "cs") => "// iac-ls: a comment",
        Some("md") => "<!-- iac-ls: a comment -->",
        _ => "# iac-ls: a comment",
    };
    rules_with_and_without(project, file, comment)
}

#[test]
fn a_value_is_checked_however_far_away_it_is_written() {
    for (name, file, expected) in [
        (
            "lost-aws-args",
            "index.ts",
            &["write-only-in-state", "write-only-version", "write-only-conflict"][..],
        ),
        ("lost-local-chain", "index.ts", &["wait-for-condition"]),
        ("lost-default-reexport", "index.ts", &["wait-for-condition"]),
        ("lost-no-git", "app/index.ts", &["wait-for-condition"]),
        ("lost-deep-module", "main.tf", &["write-only-in-state"]),
        ("lost-tab-after-oc", "a.sh", &["wait-for-condition", "timeout-duration"]),
    ] {
        assert_eq!(rules_of(&fault(name), file), expected, "{name}");
    }
    let project = fault("lost-python-helper");
    rules_of(&project, "__main__.py");
    assert_eq!(rules_of(&project, "h.py"), ["wait-for-syntax"]);
}

#[test]
fn a_command_is_found_however_its_words_are_written() {
    for start in [
        "oc\twait",
        "oc  wait",
        "kubectl\twait",
        "oc\\\n wait",
        "kubectl \\\n  wait",
        "\"oc\" wait",
        "'kubectl' 'wait'",
        "kubectl wa\"it\"",
        "kubectl wa\\\nit",
        "./bin/oc wait",
        "\"$OC\" wait",
        "sudo\toc\twait",
    ] {
        let command = format!("{start} {WRONG_WAIT}");
        let indented = command.replace('\n', "\n  ");
        for (file, text) in [
            ("a.sh", command.clone()),
            ("Makefile", format!("a:\n\t{}", command.replace("$OC", "$(OC)"))),
            ("Dockerfile", format!("FROM a\nRUN {command}")),
            ("a.md", format!("```sh\n{command}\n```")),
            ("a.yaml", format!("run: |\n  {indented}")),
        ] {
            let project = Project::new().with(file, &text);
            assert_eq!(rules_of(&project, file), ["wait-for-condition"], "{file}: {text}");
        }
        let json = serde_json::json!({"run": format!("true\n{command}")}).to_string();
        assert_eq!(Project::new().with("a.json", &json).findings(&[]).len(), 1, "{json}");
    }
}

#[test]
fn json_is_read_even_if_its_keys_are_escaped() {
    let text = r#"{"\u0061nnotations": {"pulumi.com/patchForce": true}}"#;
    assert_eq!(Project::new().with("a.json", text).findings(&[]), ["a.json:1:48 annotation-not-string"]);
}

#[test]
fn a_program_need_not_name_pulumi_itself() {
    let project = Project::new()
        .with("Library.csproj", "<Project/>")
        .with("Usings.cs", "global using Pulumi;\nglobal using Pulumi.Aws.Rds;\n")
        .with("Db.cs", "var a = new Instance(\"a\", new() { PasswordWo = \"a\", Password = \"b\" });");
    assert!(rules_of(&project, "Db.cs").contains(&"write-only-conflict".to_owned()));
}

#[test]
fn large_values_hide_nothing_beside_them() {
    let project = fault("lost-large-helmrelease");
    let values: String = (0..60_000).map(|n| format!("    key{n}: some value\n")).collect();
    assert!(values.len() > 1100 << 10);
    let small = project.read("a.yaml");
    project.write("a.yaml", format!("{small}{values}"));
    project.write("b.yaml", format!("{}{values}  interval: 5min\n", small.replace("  interval: 5min\n", "")));
    assert_eq!(project.findings(&[]), ["a.yaml:6:13 timeout-duration", "b.yaml:60008:13 timeout-duration"]);
}

#[test]
fn a_limit_is_reported_for_an_object_without_annotations() {
    let deep = format!("apiVersion: v1\nkind: Service\nspec: {}{}\n", "[".repeat(300), "]".repeat(300));
    let project = Project::new().with("a.yaml", &deep).with("data.yaml", deep.replace("apiVersion", "a"));
    assert_eq!(project.findings(&[]), ["a.yaml:3:1 unreadable-file"]);

    let large = Project::new().with("a.yaml", format!("apiVersion: v1\n{}", " ".repeat(65 << 20)));
    assert_eq!(large.findings(&[]), ["a.yaml:1:1 unreadable-file"]);
}

#[test]
fn the_last_error_says_that_the_rest_of_the_document_was_not_read() {
    const REST: &str = "neither it nor the rest of its document was checked";
    let project = fault("many-bad-lines");
    let messages = || -> Vec<String> {
        let found = project.run(&["check", "--format", "json"]).json();
        found["diagnostics"].as_array().unwrap().iter().map(|one| one["message"].to_string()).collect()
    };
    let all = messages();
    let (last, others) = all.split_last().unwrap();
    assert!(last.contains(REST) && !others.concat().contains(REST), "{all:#?}");

    project.write("a.yaml", project.read("a.yaml").replace("1: a: b", "1: a").replace("2: a: b", "2: a"));
    assert!(!messages().concat().contains(REST));
    assert_eq!(project.findings(&[]).last().unwrap(), "a.yaml:52:28 skip-await-value");
}

#[test]
fn no_comment_gets_a_syntax_error_reported() {
    for (file, broken, comment) in [
        ("a.yaml", "apiVersion: v1\nkind: Service\na: b: c", "# iac-ls: pulumi.com/skipAwait"),
        ("a.tf", "resource \"a\" \"b\" {\n  a = = 1\n}", "# iac-ls: timeouts { password_wo"),
        ("a.go", "package a\nfunc f() { if timeouts { ) } }", "// iac-ls: pulumi.com/skipAwait"),
    ] {
        assert_eq!(rules_with_and_without(&Project::new().with(file, broken), file, comment), [""; 0]);
    }
    let broken = format!("{}a: b: c\n", service("pulumi.com/patchForce: 'true'"));
    assert_eq!(rules_of(&Project::new().with("a.yaml", broken), "a.yaml"), ["unreadable-file"]);
}
