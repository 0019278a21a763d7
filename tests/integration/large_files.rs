//! A large file draws the same findings and fixes as a small one.

use serde_json::json;

use crate::support::{Project, service};

const FLAG: &str = "pulumi.com/patchForce: true";
const PLAIN: &str = "- apiVersion: v1\n  kind: ConfigMap\n  data: {a: \"b, ]}\", c: é}\n";
/// This many items make a document of over 1 MiB.
const COUNT: usize = 12_000;

fn item(object: &str) -> String {
    format!("- {}\n", object.trim_end().replace('\n', "\n  "))
}

#[test]
fn a_finding_among_the_items_of_a_long_list_is_found_and_fixed() {
    for line_break in ["\n", "\r\n"] {
        let plain = PLAIN.repeat(COUNT);
        let text = format!("apiVersion: v1\nitems:\n{plain}{}{plain}kind: List\n", item(&service(FLAG)))
            .replace('\n', line_break);
        let project = Project::new().with("a.yaml", &text);
        assert_eq!(project.findings(&[]), [format!("a.yaml:{}:30 annotation-not-string", 8 + 3 * COUNT)]);
        assert_eq!(project.run(&["check", "--fix"]).code, 0);
        assert!(project.read("a.yaml") == text.replace(": true", ": \"true\""));
    }
}

#[test]
fn a_finding_in_a_long_json_list_is_found_and_fixed() {
    let plain = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b, ]}\"", "c": [1, "é"]}});
    let mut items = vec![plain; 2 * COUNT];
    items[COUNT] = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {"pulumi.com/patchForce": true}}});
    let list = json!({"apiVersion": "v1", "items": items, "kind": "List"});
    for text in [format!("{list}"), format!("{list:#}")] {
        let project = Project::new().with("a.json", &text);
        assert_eq!(project.findings(&[]).len(), 1);
        assert_eq!(project.run(&["check", "--fix"]).code, 0);
        assert!(project.read("a.json") == text.replace("true", "\"true\""));
    }
}

#[test]
fn a_document_that_would_not_fit_in_memory_twice_keeps_its_finding_and_gets_no_edit() {
    for data in [format!("[{}1]", "1,".repeat(500_000)), "a".repeat(16 << 20)] {
        let text = format!("{}data: {data}\n", service(FLAG));
        let project = Project::new().with("a.yaml", &text);
        for flag in ["--fix", "--add-ignores"] {
            let run = project.run(&["check", flag, "--format", "concise"]);
            assert!(run.stdout.contains("error[annotation-not-string]"), "{flag}: {}", run.stdout);
            assert!(project.read("a.yaml") == text, "{flag}");
        }
    }
}

#[test]
fn an_alias_finds_an_anchor_far_above_it() {
    let wait = service("pulumi.com/waitFor: *wait");
    let text = format!(
        "apiVersion: v1\nkind: List\nitems:\n- a: &wait Ready\n{}{}",
        PLAIN.repeat(2 * COUNT),
        item(&wait)
    );
    assert_eq!(
        Project::new().with("a.yaml", text).findings(&[]),
        [format!("a.yaml:{}:27 wait-for-syntax", 10 + 6 * COUNT)]
    );
}

#[test]
fn a_path_into_the_large_spec_of_a_crd_is_checked() {
    let fields: String = (0..200).map(|n| format!("              field{n}: {{type: integer}}\n")).collect();
    let crd = format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    {FLAG}
spec:
  group: example.com
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            description: |-
              A widget.
              *Warning* is no alias.
            properties:
{fields}          status: {{type: object, properties: {{phase: {{type: string}}}}}}
  names: {{kind: Widget}}
"
    );
    let project = Project::new().with("crd.yaml", crd);
    assert_eq!(project.findings(&["crd.yaml"]), ["crd.yaml:5:28 annotation-not-string"]);
    for (path, rule) in [
        ("{.spec.field199}=1", None),
        ("{.spec.field199}=a", Some("wait-for-value")),
        ("{.spec.feild1}", Some("wait-for-path")),
        ("{..field7}=1", None),
        ("{.status.phaze}", Some("wait-for-path")),
    ] {
        let widget = service(&format!("pulumi.com/waitFor: jsonpath={path}"));
        project.write("a.yaml", widget.replace("v1\nkind: Service", "example.com/v1\nkind: Widget"));
        let findings = project.findings(&["a.yaml"]);
        let rules: Vec<_> = findings.iter().map(|found| found.split_once(' ').unwrap().1).collect();
        assert_eq!(rules, rule.as_slice(), "{path}");
    }
}

#[test]
fn the_kind_may_come_last_in_a_large_object() {
    let others: String = (0..100_000).map(|n| format!("field{n}: a\n")).collect();
    let text = format!(
        "metadata:\n  annotations:\n    pulumi.com/waitFor: condition=Ready\n{others}apiVersion: apps/v1\nkind: Deployment\n"
    );
    assert_eq!(Project::new().with("a.yaml", text).findings(&[]), ["a.yaml:3:35 wait-for-condition"]);
}

#[test]
fn commands_around_a_heredoc_of_any_length_are_read() {
    const WAIT: &str = "kubectl wait deploy/a --for=condition=Ready";
    for (line_break, lines) in [("\n", 10), ("\n", 300_000), ("\r\n", 300_000)] {
        let body = "a: é\n".repeat(lines);
        let script = format!(
            "# cat <<END\n{WAIT}\ncat <<'END' | kubectl apply -f -\n{body}{WAIT}\nEND\n{WAIT}\n{WAIT} # iac-ls: ignore[wait-for-condition]\n"
        );
        let project = Project::new().with("a.sh", script.replace('\n', line_break));
        assert_eq!(
            project.findings(&[]),
            [2, 6 + lines].map(|line| format!("a.sh:{line}:39 wait-for-condition"))
        );
    }
}
