//! Tests the inputs in `tests/fixtures/faults` about programs, charts and commands whose findings were untrue or
//! missing.

use serde_json::json;

use crate::support::Project;

fn fault(name: &str) -> Project {
    Project::copy_of(&format!("faults/{name}"))
}

/// Returns each finding as its line, severity and rule.
fn findings(project: &Project) -> Vec<String> {
    let report = project.run(&["check", "--format", "json", "--min-severity", "hint"]).json();
    let each = report["diagnostics"].as_array().unwrap().iter();
    each.map(|found| format!("{} {} {}", found["line"], found["severity"], found["rule"]).replace('"', ""))
        .collect()
}

#[test]
fn each_draws_exactly_its_true_findings() {
    for (name, expected) in [
        ("wrong-warning-own-transform", &[][..]),
        ("wrong-warning-render-provider", &[]),
        ("kustomize-number", &[]),
        ("kubectl-underscore-flags", &[]),
        ("short-name-vs", &[]),
        ("kubectl-cluster-scoped-A", &["3 error wait-command"]),
        ("helm-null-hook", &["6 error annotation-value"]),
        ("helm-crd-install", &["6 error annotation-value"]),
        ("argo-helm-test-fallback", &["6 error annotation-value"]),
        ("go-helm-unaliased-import", &["12 warning setting-no-effect"]),
        ("go-crd2pulumi", &["11 warning wait-for-condition"]),
    ] {
        assert_eq!(findings(&fault(name)), expected, "{name}");
    }
}

#[test]
fn a_definition_with_helm_2s_hook_is_sent_to_crds_and_not_edited() {
    let project = fault("helm-crd-install");
    let before = project.read("templates/crd.yaml");
    assert!(project.run(&["check", "--fix", "--unsafe-fixes"]).stdout.contains("`crds/`"));
    assert_eq!(project.read("templates/crd.yaml"), before);
}

#[test]
fn a_releases_hooks_have_its_timeout_unless_they_are_off() {
    let listed = fault("release-hook-timeout").run(&["waits", "--format", "json"]).json();
    let create = |index: usize| {
        let step = &listed["resources"][index]["create"];
        json!([step["waits_for"], step["timeout_seconds"]])
    };
    assert_eq!([create(0), create(1)], [json!(["nothing but hooks", 900]), json!(["nothing", null])]);
}

#[test]
fn a_file_that_is_not_checked_still_counts_for_the_one_that_is() {
    let job = "from pulumi_kubernetes.batch.v1 import Job\nfrom settings import SKIP\nJob('a', metadata={'name': 'a', 'annotations': SKIP})\n";
    for other in [
        "import settings\nsettings.SKIP = {}\n",
        "import pulumi\npulumi.runtime.register_resource_transform(drop_annotations)\n",
    ] {
        let project = Project::new()
            .with("Pulumi.yaml", "name: a\nruntime: python\n")
            .with("job.py", job)
            .with("settings.py", "SKIP = {'pulumi.com/skipAwait': 'true'}\n");
        assert_eq!(project.findings(&["job.py"]), ["job.py:3:48 delete-skip-replace"]);
        assert_eq!(project.with("__main__.py", other).findings(&["job.py"]), [""; 0], "{other}");
    }
}
