use serde_json::json;

use crate::support::{Project, service};

const MISTAKE: &str = "pulumi.com/patchForce: true";

#[test]
fn json_has_the_contracts_shape_and_counts_characters() {
    let run = Project::new()
        .with("k8s/a.yaml", service("{é😀: a, pulumi.com/patchForce: true}"))
        .run(&["check", "--format", "json"]);
    let message =
        "Kubernetes will refuse this object: the annotation holds a boolean. Write the string `\"true\"`.";
    let diagnostic = json!({"path": "k8s/a.yaml", "line": 6, "column": 36, "end_line": 6, "end_column": 40,
        "rule": "annotation-not-string", "severity": "error", "message": message,
        "fixes": [{"title": "Write the string `\"true\"`", "safe": true, "edits": [
            {"path": "k8s/a.yaml", "line": 6, "column": 36, "end_line": 6, "end_column": 40, "text": "\"true\""}]}]});
    assert_eq!((run.code, run.json()), (1, json!({"files_checked": 1, "diagnostics": [diagnostic]})));
}

#[test]
fn text_shows_the_source_and_hides_infos_unless_asked() {
    let project =
        Project::new().with("a.yaml", service(MISTAKE)).with("b.yaml", service("pulumi.com/team: a"));
    let run = project.run(&["check"]);
    assert!(
        run.stdout.contains("error[annotation-not-string]") && run.stdout.contains("a.yaml:6:28"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains(MISTAKE) && run.stdout.contains("^^^^") && !run.stdout.contains("b.yaml"));
    let run = project.run(&["check", "b.yaml", "--min-severity", "info"]);
    assert!(run.code == 0 && run.stdout.contains("info[annotation-unknown]"), "{}", run.stdout);
}

#[test]
fn a_script_without_an_extension_is_known_by_its_first_line() {
    let script =
        |program: &str| format!("#!/usr/bin/env {program}\nkubectl wait deploy/a --for=condition=Ready\n");
    let project = Project::new().with("bin/reset", script("bash")).with("bin/other", script("python3"));
    for path in [".", "bin/reset"] {
        let report = project.run(&["check", "--format", "json", path]).json();
        assert_eq!(
            (&report["files_checked"], &report["diagnostics"][0]["path"]),
            (&json!(1), &json!("bin/reset"))
        );
    }
}

#[test]
fn every_way_of_saving_gives_the_same_finding() {
    let text = format!("# é\n{}", service(MISTAKE));
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    let saved: [Vec<u8>; 5] = [
        text.replace('\n', "\r\n").into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin1,
    ];
    for bytes in saved {
        assert_eq!(Project::new().with("a.yaml", bytes).findings(&[]), ["a.yaml:7:28 annotation-not-string"]);
    }
}

#[test]
fn ignored_and_excluded_files_are_passed_over() {
    let project =
        Project::new().with(".gitignore", "build/\n").with("iac-ls.toml", "exclude = ['testdata/**']");
    for name in ["build/a.yaml", "testdata/deep/a.yaml", "node_modules/a.yaml", ".deploy/a.yaml"] {
        project.write(name, service(MISTAKE));
    }
    assert_eq!(project.findings(&[]), [".deploy/a.yaml:6:28 annotation-not-string"]);
    assert_eq!(
        project.findings(&["build/a.yaml", "testdata/deep/a.yaml"]),
        ["build/a.yaml:6:28 annotation-not-string"]
    );
}

#[test]
fn the_nearest_configuration_applies() {
    let project = Project::new()
        .with("iac-ls.toml", "[rules]\nannotation-not-string = 'off'")
        .with("old/iac-ls.toml", "[rules]\nannotation-not-string = 'hint'")
        .with("a.yaml", service(MISTAKE))
        .with("old/k8s/a.yaml", service(MISTAKE));
    let run = project.run(&["check", "--format", "json"]);
    assert_eq!((run.code, run.findings()), (0, vec!["old/k8s/a.yaml:6:28 annotation-not-string".to_owned()]));
}

#[test]
fn a_failure_names_its_cause_and_hides_nothing_else() {
    let project = Project::new()
        .with("a.yaml", service(MISTAKE))
        .with("broken.yaml", service("pulumi.com/waitFor: \"open"))
        .with("bad/iac-ls.toml", "colour = true")
        .with("bad/a.yaml", service(MISTAKE));
    let run = project.run(&["check", "--format", "json", ".", "missing.yaml"]);
    assert_eq!(run.findings(), ["a.yaml:6:28 annotation-not-string", "broken.yaml:6:5 unreadable-file"]);
    assert_eq!(run.code, 2);
    assert!(
        run.stderr.contains("missing.yaml") && run.stderr.contains("unknown field `colour`"),
        "{}",
        run.stderr
    );
}

#[test]
fn standard_input_takes_its_surroundings_from_its_name() {
    let project = Project::new().with("chart/Chart.yaml", "name: a");
    let check = |name| {
        project.pipe(
            &["check", "--format", "json", "--stdin-filename", name],
            &service("pulumi.com/waitFor: 'jsonpath={{ .S }}'"),
        )
    };
    assert_eq!(check("a.yaml").findings(), ["a.yaml:6:35 wait-for-syntax"]);
    assert_eq!(check("chart/templates/a.yaml").findings(), [""; 0]);
}

#[test]
fn explain_lists_describes_and_suggests() {
    let project = Project::new();
    assert!(project.run(&["explain"]).stdout.contains("wait-for-misread"));
    assert!(project.run(&["explain", "timeout-duration"]).stdout.contains("Go durations"));
    let run = project.run(&["explain", "timeout-duraton"]);
    assert!(run.code == 2 && run.stderr.contains("did you mean `timeout-duration`"));
}

#[test]
fn a_config_files_skip_await_counts_for_the_manifest_it_names() {
    let program = "import * as k8s from '@pulumi/kubernetes';\nnew k8s.yaml.v2.ConfigFile('a', { file: 'k8s/job.yaml', skipAwait: true });";
    let project = Project::new().with("Pulumi.yaml", "runtime: nodejs").with("src/index.ts", program);
    assert_eq!(project.findings(&[]), [""; 0]);
    project.write("k8s/job.yaml", "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}");
    assert_eq!(project.findings(&[]), ["src/index.ts:2:68 delete-skip-replace"]);
}
