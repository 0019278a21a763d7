//! Tests how rules, files and configuration are chosen by flags, and by `[[overrides]]`.

use serde_json::json;

use crate::support::{Client, Project, service, uri};

const NOT_A_STRING: &str = "pulumi.com/patchForce: true";
const NOT_SECONDS: &str = "pulumi.com/timeoutSeconds: 5m";

fn service_with_two_mistakes() -> String {
    service(&format!("{NOT_A_STRING}\n{NOT_SECONDS}"))
}

/// Returns each finding as `path rule severity`.
fn findings_with_severity(project: &Project, folder: &str, arguments: &[&str]) -> Vec<String> {
    let run = project.run_in(folder, &[&["check", "--format", "json"], arguments].concat());
    assert_ne!(run.code, 2, "{}", run.stderr);
    let report = run.json();
    let each = report["diagnostics"].as_array().unwrap().iter();
    each.map(|one| format!("{} {} {}", one["path"], one["rule"], one["severity"]).replace('"', "")).collect()
}

fn paths(project: &Project, folder: &str, arguments: &[&str]) -> Vec<String> {
    findings_with_severity(project, folder, arguments)
        .iter()
        .map(|one| one.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn select_and_ignore_take_lists_and_ignore_wins() {
    let project = Project::new().with("a.yaml", service_with_two_mistakes());
    let (first, second) = ("a.yaml annotation-not-string error", "a.yaml annotation-value warning");
    for (arguments, expected) in [
        (&["--select", "annotation-value"][..], &[second][..]),
        (&["--select", "annotation-value, annotation-not-string"], &[first, second]),
        (&["--select", "annotation-value", "--select", "annotation-not-string"], &[first, second]),
        (&["--ignore", "annotation-value"], &[first]),
        (&["--select", "annotation-value", "--ignore", "annotation-value"], &[]),
    ] {
        assert_eq!(findings_with_severity(&project, "", arguments), expected, "{arguments:?}");
    }
    let run = project.run(&["check", "--select", "wait-for-path"]);
    assert_eq!((run.code, &*run.stdout), (0, "Checked 1 file: no problems.\n"));
}

#[test]
fn a_rule_that_does_not_exist_is_named() {
    for flag in ["--select", "--ignore"] {
        let run = Project::new().run(&["check", flag, "annotation-value,wait-for-sintax"]);
        assert!(run.code == 2 && run.stderr.contains("did you mean `wait-for-syntax`"), "{}", run.stderr);
    }
}

#[test]
fn select_turns_on_a_rule_that_is_off_except_where_an_override_says_so() {
    let config =
        "rules.annotation-value = 'off'\n[[overrides]]\npaths = ['old']\nrules.annotation-value = 'off'";
    let project = Project::new()
        .with("iac-ls.toml", config)
        .with("a.yaml", service_with_two_mistakes())
        .with("old/a.yaml", service_with_two_mistakes());
    assert_eq!(
        findings_with_severity(&project, "", &["--select", "annotation-value"]),
        ["a.yaml annotation-value warning"]
    );
}

#[test]
fn only_what_is_selected_is_fixed() {
    for arguments in [["--select", "annotation-value"], ["--ignore", "annotation-not-string"]] {
        let project = Project::new().with("a.yaml", service_with_two_mistakes());
        assert_eq!(project.run(&[&["check", "--fix", "--unsafe-fixes"], &arguments[..]].concat()).code, 0);
        assert_eq!(project.read("a.yaml"), service_with_two_mistakes().replace("5m", "\"300\""));
    }
}

#[test]
fn a_comment_for_a_rule_that_is_not_selected_is_still_in_use() {
    let used = format!("{NOT_SECONDS} # iac-ls: ignore[annotation-value]");
    for arguments in [["--select", "unused-ignore"], ["--ignore", "annotation-value"]] {
        let project = Project::new()
            .with("a.yaml", service(&format!("{used}\na: b # iac-ls: ignore[annotation-value]")));
        assert_eq!(project.findings(&arguments), ["a.yaml:7:10 unused-ignore"]);
        project.run(&[&["check", "--fix"], &arguments[..]].concat());
        assert_eq!(project.read("a.yaml"), service(&format!("{used}\na: b")));
    }
}

#[test]
fn exclude_adds_to_the_configuration_and_holds_for_named_files() {
    let project =
        Project::new().with("iac-ls.toml", "exclude = ['d.yaml']").with("broken/iac-ls.toml", "a = 1");
    for name in ["a.yaml", "b.yml", "d.yaml", "gen/c.yaml", "broken/e.yaml"] {
        project.write(name, service(NOT_A_STRING));
    }
    let absolute = project.path("gen").canonicalize().unwrap().display().to_string();
    for (folder, arguments, expected) in [
        ("", &["--exclude", "gen,broken"][..], &["a.yaml", "b.yml"][..]),
        ("", &["--exclude", "./broken/", "--exclude", "{a,b}.*"], &["gen/c.yaml"]),
        ("", &["--exclude", "*.yaml", "a.yaml", "b.yml"], &["b.yml"]),
        ("", &["--exclude", &absolute, "gen", "b.yml"], &["b.yml"]),
        ("gen", &["--exclude", "../broken,*.yml,c.yaml", ".."], &["../a.yaml"]),
    ] {
        assert_eq!(paths(&project, folder, arguments), expected, "{arguments:?}");
    }
    let run = project.run(&["check", "--exclude", "{a"]);
    assert!(run.code == 2 && run.stderr.contains("--exclude") && run.stderr.contains("{a"), "{}", run.stderr);
}

#[test]
fn config_replaces_every_file_that_would_be_found() {
    let strict = "exclude = ['gen/**']\nrules.annotation-value = 'error'";
    let project = Project::new()
        .with("k8s/iac-ls.toml", "no-such-key = 1")
        .with("k8s/a.yaml", service(NOT_SECONDS))
        .with("gen/a.yaml", service(NOT_SECONDS))
        .with("strict.toml", strict)
        .with("ci/strict.toml", strict);
    for config in ["strict.toml", "ci/strict.toml"] {
        assert_eq!(
            findings_with_severity(&project, "", &["--config", config]),
            ["k8s/a.yaml annotation-value error"]
        );
    }
    assert_eq!(findings_with_severity(&project, "gen", &["--config", "../strict.toml"]), [""; 0]);
    for (config, cause) in
        [("missing.toml", "(os error 2)"), ("k8s/iac-ls.toml", "iac-ls.toml:1: unknown field")]
    {
        let run = project.run(&["check", "--config", config]);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

const OVERRIDES: &str = "
[rules]
annotation-value = 'error'

[[overrides]]
paths = ['legacy/', '*.gen.yaml', '!legacy/kept.yaml']
rules = { annotation-value = 'off' }

[[overrides]]
paths = ['legacy/soon/**']
[overrides.rules]
annotation-value = 'hint'
";

#[test]
fn overrides_outrank_rules_and_a_later_one_an_earlier_one() {
    let project = Project::new().with("iac-ls.toml", OVERRIDES);
    for name in ["a.yaml", "k8s/b.gen.yaml", "legacy/a.yaml", "legacy/kept.yaml", "legacy/soon/a.yaml"] {
        project.write(name, service(NOT_SECONDS));
    }
    assert_eq!(
        findings_with_severity(&project, "", &[]),
        [
            "a.yaml annotation-value error",
            "legacy/kept.yaml annotation-value error",
            "legacy/soon/a.yaml annotation-value hint"
        ]
    );
    assert_eq!(paths(&project, "legacy", &[]), ["kept.yaml", "soon/a.yaml"]);
}

#[test]
fn a_shared_value_takes_the_override_of_the_file_that_holds_it() {
    let user = "import pulumi, pulumi_kubernetes as k8s\nfrom lib.c import T\n\
        k8s.apps.v1.Deployment('a', opts=pulumi.ResourceOptions(custom_timeouts=pulumi.CustomTimeouts(create=T)))\n";
    let project = Project::new()
        .with("Pulumi.yaml", "name: a")
        .with("a.py", user)
        .with("lib/c.py", "T = '30 minutes'\n");
    let set = |level| {
        project.write(
            "iac-ls.toml",
            format!("[[overrides]]\npaths = ['lib']\nrules.timeout-duration = '{level}'"),
        )
    };
    set("info");
    assert_eq!(findings_with_severity(&project, "", &[]), ["lib/c.py timeout-duration info"]);
    set("off");
    assert_eq!(project.findings(&["--fix"]), [""; 0]);
    assert_eq!(project.read("lib/c.py"), "T = '30 minutes'\n");
}

#[test]
fn the_server_honours_overrides_and_follows_a_change_to_them() {
    let project = Project::new().with("iac-ls.toml", OVERRIDES);
    let mut client = Client::start(&[&project.path("")], json!({}));
    let [plain, legacy] = ["a.yaml", "legacy/a.yaml"].map(|name| uri(&project.path(name)));
    for (file, rules) in [(&plain, &["annotation-value"][..]), (&legacy, &[])] {
        client.open(file, "yaml", &service(NOT_SECONDS));
        assert_eq!(client.rules(file), rules);
    }
    project.replace("iac-ls.toml", "");
    client.await_rules(&legacy, &["annotation-value"]);
    let overrides = json!([{"paths": ["legacy"], "rules": {"annotation-value": "off"}}]);
    client.unread.clear();
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"iac-ls": {"overrides": overrides}}}),
    );
    client.await_rules(&legacy, &[]);
}

#[test]
fn exit_zero_forgives_findings_and_nothing_else() {
    let project = Project::new().with("a.yaml", service_with_two_mistakes());
    let run = project.run(&["check", "--exit-zero"]);
    assert_eq!((run.code, run.stdout), (0, project.run(&["check"]).stdout));
    assert_eq!(project.run(&["check", "--exit-zero", "a.yaml", "missing.yaml"]).code, 2);
}
