//! Tests `--only-new` against real git repositories.

use crate::support::{Project, service, uri};

const ONLY_NEW: [&str; 3] = ["--base", "HEAD", "--only-new"];
const WRONG: &str = "pulumi.com/patchForce: true";
const RIGHT: &str = "pulumi.com/patchForce: \"true\"";
const CRD: &str = include_str!("../fixtures/widget-crd.yaml");

/// Returns Services of seven lines each, with a name and an annotation.
fn services(each: &[(&str, &str)]) -> String {
    each.iter().map(|(name, annotation)| service(annotation).replace("web", name) + "---\n").collect()
}

/// Returns each new finding as `path:line`. There must be findings without the flag, or the case would show nothing.
#[track_caller]
fn new_findings(project: &Project, more: &[&str]) -> Vec<String> {
    let run = project.run(&[&["check", "--format", "json"], &ONLY_NEW[..], more].concat());
    assert!(run.code != 2 && !project.findings(more).is_empty(), "{}", run.stderr);
    run.findings().iter().map(|found| found.rsplit_once(':').unwrap().0.to_owned()).collect()
}

#[track_caller]
fn new_after_editing(name: &str, before: &str, after: &str) -> Vec<String> {
    new_findings(&Project::new().with(name, before).committed().with(name, after), &[])
}

fn check(project: &Project, more: &[&str]) -> crate::support::Run {
    project.run(&[&["check"], &ONLY_NEW[..], more].concat())
}

#[test]
fn old_findings_do_not_fail_the_run_and_a_new_one_does() {
    let project = Project::new().with("a.yaml", services(&[("a", WRONG)])).committed();
    let run = check(&project, &[]);
    assert_eq!((run.code, &*run.stdout), (0, "Checked 1 file: no problems.\n"));
    project.write("a.yaml", services(&[("b", WRONG), ("a", WRONG)]));
    assert_eq!((check(&project, &[]).code, new_findings(&project, &[])), (1, vec!["a.yaml:6".to_owned()]));
    project.commit();
    assert_eq!(project.findings(&["--base", "HEAD~1", "--only-new"]), ["a.yaml:6:28 annotation-not-string"]);
}

#[test]
fn moving_formatting_and_renaming_bring_nothing() {
    let timeout = "pulumi.com/timeoutSeconds: '5m'";
    let before = services(&[("a", WRONG), ("b", timeout)]);
    for after in [
        format!("# A comment\n\n{before}"),
        services(&[("b", timeout), ("c", RIGHT), ("a", WRONG)]),
        services(&[("renamed", WRONG), ("b", &format!("other: a\n{timeout} # why"))]),
        before.replace("  ", "    ").replace('\n', "\r\n").replace('\'', "\""),
        format!("{{apiVersion: v1, kind: Service, metadata: {{name: a, annotations: {{{WRONG}}}}}}}"),
    ] {
        assert_eq!(new_after_editing("a.yaml", &before, &after), [""; 0], "{after}");
    }
}

#[test]
fn mending_one_mistake_does_not_pay_for_another() {
    let before = services(&[("a", WRONG), ("b", RIGHT)]);
    for (after, line) in [
        (services(&[("a", RIGHT), ("b", WRONG)]), 13),
        (services(&[("a", "a: b"), ("c", WRONG)]), 13),
        (services(&[("b", WRONG)]), 6),
        (services(&[("a", "pulumi.com/skipAwait: true")]), 6),
        (services(&[("a", "pulumi.com/patchForce: 1")]), 6),
    ] {
        assert_eq!(new_after_editing("a.yaml", &before, &after), [format!("a.yaml:{line}")], "{after}");
    }
}

#[test]
fn findings_that_are_alike_are_counted_and_the_added_one_is_shown() {
    let wait = "kubectl wait pod/a --for=condition=Ready --timeout=5";
    let before = format!("one\n{wait}\ntwo\nthree\n{wait}\nfour\n");
    for (after, lines) in [
        (format!("zero\n{wait}\n{before}"), &["a.sh:2"][..]),
        (before.replace("three", &format!("{wait}\nthree")), &["a.sh:4"]),
        (format!("{before}{wait}\n{wait}\n"), &["a.sh:7", "a.sh:8"]),
        (format!("{wait}\n"), &[]),
        (before.replace("pod/a", "-n other pod/a"), &[]),
    ] {
        assert_eq!(new_after_editing("a.sh", &before, &after), lines, "{after}");
    }
}

#[test]
fn a_finding_moves_with_its_file_or_its_document() {
    let (a, b) = (services(&[("a", WRONG)]), services(&[("b", WRONG)]));
    let start = || Project::new().with("k8s/old.yaml", format!("{a}{b}")).committed();

    let project = start();
    project.git(&["mv", "k8s", "deploy"]);
    assert_eq!(new_findings(&project, &[]), [""; 0]);

    // Git does not know of the rename, and only the new name is checked, as in a hook.
    let project = start().with("new.yml", format!("{b}{}{a}", services(&[("c", WRONG)])));
    std::fs::remove_file(project.path("k8s/old.yaml")).unwrap();
    assert_eq!(new_findings(&project, &["new.yml"]), ["new.yml:13"]);

    let project = start().with("k8s/old.yaml", &a).with("k8s/b.yaml", &b);
    assert_eq!(new_findings(&project, &[]), [""; 0]);
    assert_eq!(new_findings(&project, &["k8s/b.yaml"]), [""; 0]);
}

#[test]
fn all_findings_of_a_new_file_or_a_copy_are_new() {
    let text = services(&[("a", WRONG)]);
    let project = Project::new().with("b.yaml", &text).with(".gitignore", "ignored.yaml").committed();
    let project = project.with("a.yaml", &text).with("ignored.yaml", &text);
    assert_eq!(new_findings(&project, &[]), ["a.yaml:6"]);
    assert_eq!(new_findings(&project, &["ignored.yaml"]), ["ignored.yaml:6"]);
    project.write("b.yaml", services(&[("a", RIGHT)]));
    assert_eq!(new_findings(&project, &["a.yaml"]), ["a.yaml:6"]);
}

#[test]
fn a_schema_that_comes_or_changes_brings_findings_and_one_that_moves_does_not() {
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  annotations:\n    \
        pulumi.com/waitFor: jsonpath={.status.phaze}\n";
    let start = || Project::new().with("a.yaml", widget);
    assert_eq!(new_findings(&start().committed().with("crd.yaml", CRD), &[]), ["a.yaml:5"]);
    let project = start().with("crd.yaml", CRD.replace("phase", "phaze")).committed().with("crd.yaml", CRD);
    assert_eq!(new_findings(&project, &[]), ["a.yaml:5"]);

    let project = start().with("crd.yaml", CRD).committed();
    project.git(&["mv", "crd.yaml", "widget.yaml"]);
    assert_eq!(new_findings(&project, &[]), [""; 0]);
    let ignored = start().with(".gitignore", "vendor").with("vendor/crd.yaml", CRD);
    assert_eq!(new_findings(&ignored.with("iac-ls.toml", "schemas = ['vendor']").committed(), &[]), [""; 0]);
}

#[test]
fn a_version_or_a_setting_in_another_file_brings_findings() {
    let text = service(&format!("pulumi.com/waitFor: jsonpath={{.spec.clusterIP}}\n{WRONG}"));
    let pin = |version| format!("versions.pulumi-kubernetes = '{version}'");
    let project = Project::new().with("a.yaml", &text).with("iac-ls.toml", pin("4.30.0")).committed();
    assert_eq!(new_findings(&project.with("iac-ls.toml", pin("4.17.0")), &[]), ["a.yaml:6"]);
    // The finding's message names the version.
    let project = Project::new().with("a.yaml", &text).with("iac-ls.toml", pin("4.16.0")).committed();
    assert_eq!(new_findings(&project.with("iac-ls.toml", pin("4.17.0")), &[]), [""; 0]);

    let silenced = service(&format!("{WRONG} # iac-ls: ignore[annotation-not-string]"));
    assert_eq!(new_after_editing("a.yaml", &silenced, &service(WRONG)), ["a.yaml:6"]);
}

#[test]
fn a_value_in_another_file_is_old_or_new_where_it_is_written() {
    let user = "import pulumi, pulumi_kubernetes as k8s\nfrom lib.c import T\n\
        k8s.apps.v1.Deployment('a', opts=pulumi.ResourceOptions(custom_timeouts=pulumi.CustomTimeouts(create=T)))\n";
    let start = |value: &str| {
        let project = Project::new().with("Pulumi.yaml", "name: a").with("a.py", user);
        project
            .with("lib/c.py", format!("T = '{value}'\n"))
            .committed()
            .with("lib/c.py", "\nT = '30 minutes'\n")
    };
    assert_eq!(new_findings(&start("30m"), &[]), ["lib/c.py:2"]);
    assert_eq!(new_findings(&start("30m"), &["a.py"]), ["a.py:3"]);
    assert_eq!(new_findings(&start("30 minutes").with("b.py", user), &[]), [""; 0]);
}

#[test]
fn a_risk_in_the_edit_is_new() {
    let text =
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = \"old\"\n  password_wo_version = 1\n}\n";
    let project =
        Project::new().with("main.tf", text).committed().with("main.tf", text.replace("old", "new"));
    assert_eq!(project.findings(&ONLY_NEW), ["main.tf:2:3 write-only-stale"]);
}

#[test]
fn a_file_in_another_encoding_or_one_that_cannot_be_read_has_old_findings_too() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let (text, broken) = (service(WRONG), [utf16(&service(WRONG)), vec![b'a']].concat());
    let project = Project::new().with("a.yaml", utf16(&text)).with("b.yaml", &broken).committed();
    assert_eq!(new_findings(&project.with("a.yaml", utf16(&format!("# a\n{text}"))), &[]), [""; 0]);
}

#[test]
fn only_new_findings_are_fixed() {
    let project = Project::new().with("a.yaml", services(&[("a", WRONG)])).committed();
    project.write("a.yaml", services(&[("b", WRONG), ("a", WRONG), ("a", WRONG)]));
    assert_eq!(check(&project, &["--fix"]).code, 0);
    let fixed = project.read("a.yaml");
    assert!(fixed.starts_with(&services(&[("b", RIGHT)])) && fixed.matches(WRONG).count() == 1, "{fixed}");
}

#[test]
fn from_a_subfolder_and_from_standard_input() {
    let edited = services(&[("a", WRONG), ("b", WRONG)]);
    let project = Project::new().with("k8s/a.yaml", services(&[("a", WRONG)])).committed();
    let arguments = [&["check", "--format", "json"], &ONLY_NEW[..]].concat();
    let run = project.pipe(&[&arguments[..], &["--stdin-filename", "k8s/a.yaml"]].concat(), &edited);
    assert_eq!(run.findings(), ["k8s/a.yaml:13:28 annotation-not-string"]);
    project.write("k8s/a.yaml", &edited);
    assert_eq!(project.run_in("k8s", &arguments).findings(), ["a.yaml:13:28 annotation-not-string"]);
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_the_base_records() {
    let inner = Project::new().with("a.yaml", services(&[("a", WRONG)])).committed();
    let project = Project::new().with("a.txt", "").committed();
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", &uri(&inner.path("")), "lib"]);
    project.commit();
    project.git(&["tag", "outer"]);
    project.write("lib/a.yaml", services(&[("a", WRONG), ("b", WRONG)]));
    project.git(&["-C", "lib", "commit", "-am", "Change"]);
    for base in ["HEAD", "outer"] {
        assert_eq!(
            project.findings(&["--base", base, "--only-new"]),
            ["lib/a.yaml:13:28 annotation-not-string"]
        );
    }
    assert!(check(&project, &["--format", "github"]).stdout.starts_with("::error file=lib/a.yaml,"));
    assert_eq!(project.run_in("lib", &[&["check"], &ONLY_NEW[..]].concat()).code, 0);
}

#[test]
fn before_the_first_commit_every_finding_is_new() {
    let project = Project::new().with("a.yaml", service(WRONG)).with("b.yaml", service(RIGHT));
    project.git(&["init"]);
    assert_eq!(new_findings(&project, &[]), ["a.yaml:6"]);
    for flags in [&ONLY_NEW[..], &ONLY_NEW[..2]] {
        let run = project.run(&[&["check", "b.yaml"], flags].concat());
        assert!(run.code == 0 && run.stderr.is_empty(), "{}", run.stderr);
    }
}

#[test]
fn without_a_base_to_compare_with_it_stops_and_says_why() {
    let loose = Project::new().with("a.yaml", service(WRONG));
    let project = Project::new().with("a.yaml", service(WRONG)).committed().with("b.txt", "").committed();
    project.git(&["clone", "--depth=1", &uri(&project.path("")), "shallow"]);
    for (run, cause) in [
        (project.run(&["check", "--only-new"]), "--only-new needs a revision"),
        (check(&loose, &[]), "a.yaml is not in a git repository"),
        (project.run(&["check", "--only-new", "--base", "nothing", "a.yaml"]), "`nothing`: no such revision"),
        (project.run_in("shallow", &["check", "--only-new", "--base", "HEAD~1"]), "lacks `HEAD~1`. Fetch it"),
    ] {
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert_eq!(project.run_in("shallow", &[&["check"], &ONLY_NEW[..]].concat()).code, 0);
}

#[test]
fn a_partial_clone_is_not_fetched_from_and_says_what_it_lacks() {
    let project = Project::new().with("a.yaml", service(WRONG)).committed();
    let project = project.with("a.yaml", format!("# a\n{}", service(WRONG)));
    project.commit();
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    project.git(&["clone", "--filter=blob:none", &uri(&project.path("")), "partial"]);
    let run = project.run_in("partial", &["check", "--only-new", "--base", "HEAD~1", "a.yaml"]);
    assert!(run.code == 2 && run.stderr.contains("lacks 1 of the files at `HEAD~1`"), "{}", run.stderr);
    let run = project.run_in("partial", &["check", "--base", "HEAD~1", "a.yaml"]);
    assert!(run.code == 1 && run.stderr.contains("this partial clone lacks"), "{}", run.stderr);
    project.git(&["-C", "partial", "diff", "HEAD~1"]);
    let run = project.run_in("partial", &["check", "--only-new", "--base", "HEAD~1", "a.yaml"]);
    assert_eq!((run.code, &*run.stderr), (0, ""));
}

#[test]
fn nothing_that_the_repository_configures_is_run() {
    let project = Project::new()
        .with(".gitattributes", "* filter=trap diff=trap")
        .with("a.yaml", service(WRONG))
        .committed();
    for key in ["filter.trap.smudge", "filter.trap.clean", "diff.trap.textconv", "core.fsmonitor"] {
        project.git(&["config", key, &format!("touch '{}'", project.path("ran").display())]);
    }
    project.write("a.yaml", service(WRONG).replace("web", "api"));
    assert_eq!(new_findings(&project, &[]), [""; 0]);
    assert!(!project.path("ran").exists());
}
