//! Tests the inputs in `tests/fixtures/faults`, each of which once drew a wrong finding or a harmful edit.

use serde_json::json;

use crate::support::{Project, VSCODE, service, uri};

const EVERY_FIX: [&str; 5] = ["check", "--fix", "--unsafe-fixes", "--min-severity", "hint"];

fn fault(name: &str) -> Project {
    Project::copy_of(&format!("faults/{name}"))
}

fn rules(project: &Project) -> Vec<String> {
    project.findings(&[]).iter().map(|finding| finding.split_once(' ').unwrap().1.to_owned()).collect()
}

/// Returns what the delete of each object waits for.
fn delete_waits(project: &Project) -> Vec<String> {
    let listed = project.run(&["waits", "--format", "json"]).json();
    listed["resources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["delete"]["decided_by"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn each_draws_exactly_its_true_findings() {
    for (name, expected) in [
        ("fix-typed-map", &[][..]),
        ("fix-version-for-null", &[]),
        ("fix-converted-later", &[]),
        ("lookalikes", &[]),
        ("managed-fields", &[]),
        ("operator-key", &[]),
        ("opentofu-versions", &[]),
        ("older-releases", &[]),
        ("plain-parameter", &[]),
        ("older-google", &["write-only-in-state"]),
        (
            "version-type",
            &["write-only-in-plan", "write-only-version", "write-only-in-plan", "write-only-version"],
        ),
        ("missing-revision", &["write-only-version", "write-only-in-plan"]),
        (
            "managed-password",
            &["write-only-conflict", "write-only-in-plan", "write-only-conflict", "write-only-in-plan"],
        ),
        ("fixed-limits", &["timeout-ceiling"; 3]),
        ("fix-removes-filter", &["wait-for-path"; 3]),
        ("empty-timeout", &["timeout-duration"]),
        ("not-upjet", &["annotation-no-effect", "annotation-no-effect", "unreleased-feature"]),
        ("upjet-rejected-claim", &["unreleased-feature", "timeout-duration"]),
        ("merged-options", &["timeout-duration"; 4]),
        ("impossible-waits", &["wait-for-impossible"; 3]),
        ("pnpm-last-line", &["needs-newer-version"]),
        (
            "helm-release",
            &[
                "annotation-no-effect",
                "annotation-no-effect",
                "annotation-no-effect",
                "setting-no-effect",
                "setting-no-effect",
                "annotation-no-effect",
            ],
        ),
    ] {
        assert_eq!(rules(&fault(name)), expected, "{name}");
    }
    assert_eq!(rules(&fault("idioms")).len(), 12);
    assert_eq!(delete_waits(&fault("helm-release")), ["default", "skipAwait", "default", "default"]);
    assert!(fault("zero-timeout").run(&["check"]).stdout.contains("counts as unset"));
    assert!(!fault("upjet-rejected-claim").run(&["check"]).stdout.contains("rejected"));
    assert_eq!(fault("workspace-folder").findings(&["one"]), [""; 0]);
    assert_eq!(fault("workspace-folder").findings(&["."]).len(), 1);
}

#[test]
fn what_no_fix_can_mend_is_left_as_it_is() {
    for (name, file) in [
        ("fix-shared-value", "Pulumi.yaml"),
        ("fix-ternary-move", "a.ts"),
        ("fix-ephemeral", "ssm/main.tf"),
        ("fix-ephemeral", "local/main.tf"),
        ("fix-waits-on-spec", "route.yaml"),
        ("fix-removes-filter", "with-crd.yaml"),
    ] {
        let project = fault(name);
        let before = project.read(file);
        assert_eq!(project.run(&EVERY_FIX).code, 1, "{name}");
        assert_eq!(project.read(file), before);
    }
}

#[test]
fn a_finding_has_no_fix_that_would_break_the_project() {
    let report = fault("fix-breaks-project").run(&["check", "--format", "json"]).json();
    let findings = report["diagnostics"].as_array().unwrap();
    assert_eq!(findings.len(), 9, "{findings:#?}");
    for finding in findings {
        let titles: Vec<_> =
            finding["fixes"].as_array().unwrap().iter().map(|fix| fix["title"].as_str().unwrap()).collect();
        // The nearest field is there from the start, so the fix goes on to the address.
        let expected: &[&str] = if finding["path"] == "loadbalancer-at-once/a.yaml" {
            &["Change to `jsonpath={.status.loadBalancer.ingress[0]}`"]
        } else {
            &[]
        };
        assert_eq!(titles, expected, "{finding}");
    }
}

#[test]
fn a_safe_fix_keeps_a_dotted_key_and_a_comments_reason() {
    for (before, after) in [
        (
            "waitFor: jsonpath={.metadata.labels.a.io/b-c.d}",
            "waitFor: jsonpath={.metadata.labels['a.io/b-c.d']}",
        ),
        (
            "owner: x # iac-ls: ignore[annotation-unkown] ours",
            "owner: x # iac-ls: ignore[annotation-unknown] ours",
        ),
    ] {
        let project = Project::new().with("a.yaml", service(&format!("pulumi.com/{before}")));
        project.run(&["check", "--fix"]);
        assert_eq!(project.read("a.yaml"), service(&format!("pulumi.com/{after}")));
    }
}

#[test]
fn a_fix_makes_only_its_own_change() {
    for (name, file, old, new) in [
        ("fix-shared-value", "exported.ts", "TIMEOUT as", "String(TIMEOUT) as"),
        ("fix-shared-value", "member.mjs", ": cfg.timeout", ": String(cfg.timeout)"),
        ("fix-shared-value", "member.py", "CFG[\"timeout\"]}}", "str(CFG[\"timeout\"])}}"),
        ("fix-octal", "a.yaml", "0600", "\"600\""),
        ("fix-drops-pragmas", "a.py", "# iac-ls: ignore[annotation-value]  ", ""),
        (
            "fix-duplicate-key",
            "a.yaml",
            "timeout-seconds: \"30\"\n    pulumi.com/TimeoutSeconds: \"900\"",
            "timeoutSeconds: \"30\"",
        ),
    ] {
        let project = fault(name);
        let expected = project.read(file).replace(old, new);
        project.run(&EVERY_FIX);
        assert_eq!(project.read(file), expected);
    }
}

#[test]
fn what_counts_as_fixable_is_fixed() {
    for (name, count) in [("fix-promised-not-made", 1), ("fix-shared-value", 3)] {
        let project = fault(name);
        assert!(project.run(&["check"]).stdout.contains(&format!(" {count} fixable")));
        let after = project.run(&["check", "--fix"]).stdout;
        assert!(after.contains(&format!(" {count} fixed")) && !after.contains("fixable"), "{after}");
    }
}

#[test]
fn a_constant_that_another_file_names_is_not_changed() {
    let python = "T = '5m'\nannotations = {'pulumi.com/timeoutSeconds': T}\n";
    let go = "package main\nconst t = \"5m\"\nvar annotations = map[string]string{\"pulumi.com/timeoutSeconds\": t}\n";
    for (name, text, other, user) in
        [("a.py", python, "b.py", "from a import T"), ("a.go", go, "b.go", "var u = t")]
    {
        for (other_text, is_fixed) in [(user, false), ("", true)] {
            let project = Project::new().with(name, text).with(other, other_text);
            project.run(&EVERY_FIX);
            assert_eq!(project.read(name).contains("300"), is_fixed, "{name}");
        }
    }
}

#[test]
fn a_child_is_retained_with_its_parent() {
    // The first row is the group's, which deletes nothing by itself.
    assert_eq!(delete_waits(&fault("inherited-retain"))[1..], ["retainOnDelete"; 3]);
    let yaml = "resources:\n  b: {type: 'kubernetes:core/v1:Pod', options: {parent: '${a}'}}\n  a: {type: 'kubernetes:core/v1:Namespace', options: {retainOnDelete: true}}";
    let python = "import pulumi_kubernetes as k\na = k.core.v1.Namespace('a', opts=ResourceOptions(retain_on_delete=True))\nk.core.v1.Pod('b', opts=ResourceOptions(parent=a))";
    let go = "package a\nimport (\nc \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1\"\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\nfunc f() {\na, err := c.NewNamespace(ctx, \"a\", nil, pulumi.RetainOnDelete(true))\nc.NewPod(ctx, \"b\", nil, pulumi.Parent(a))\n}";
    for (name, text) in [("Pulumi.yaml", yaml), ("a.py", python), ("a.go", go)] {
        assert_eq!(delete_waits(&Project::new().with(name, text)), ["retainOnDelete"; 2], "{name}");
    }
}

#[test]
fn tool_configuration_and_records_are_not_deployed() {
    assert_eq!(delete_waits(&fault("not-deployed")), [""; 0]);
    let object = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"annotations": {"pulumi.com/skipAwait": true}}});
    let state = json!({"deployment": {"resources": [{"urn": "urn:pulumi:a::b::c::d", "inputs": object}]}});
    let call = json!({"method": "/pulumirpc.ResourceProvider/Check", "request": {"news": object}});
    let project = Project::new()
        .with("state.json", state.to_string())
        .with("log.json", format!("{call}\n{call}\n"))
        .with("values.json", json!({"extraDeploy": [object]}).to_string());
    assert_eq!(rules(&project), ["annotation-not-string"]);
}

#[test]
fn a_crossplane_resource_gets_only_upjets_actions() {
    let project = fault("crossplane-actions").with("iac-ls.toml", "proposals = ['upjet-timeouts']");
    let file = uri(&project.path("db.yaml"));
    let mut client = VSCODE.start(&[&project.path("")]);
    client.open(&file, "yaml", &project.read("db.yaml"));
    let actions = client.actions(&file, (1, 0));
    assert!(
        actions.len() == 4
            && actions.iter().all(|action| action["title"].as_str().unwrap().contains("upjet"))
    );
}

#[test]
fn a_comment_for_a_risk_in_an_edit_is_unused_only_with_a_base() {
    let text = service("pulumi.com/skipAwait: 'true' # iac-ls: ignore[delete-skip-replace]");
    let project = Project::new().with("a.yaml", text).committed();
    assert_eq!((project.findings(&[]).len(), project.findings(&["--base", "HEAD"]).len()), (0, 1));
}
