//! Tests programs whose values and classes are in other files.

use crate::support::Project;

const CRD: &str = include_str!("../fixtures/widget-crd.yaml");

fn user(kind: &str) -> String {
    format!(
        "import pulumi, pulumi_kubernetes as k8s\nfrom lib.c import READY, T\nk8s.apps.v1.{kind}('a', metadata={{'annotations': READY}}, opts=pulumi.ResourceOptions(custom_timeouts=pulumi.CustomTimeouts(create=T)))\n"
    )
}

const CONSTANTS: &str = "T = '30 minutes'\nREADY = {'pulumi.com/waitFor': 'condition=Progresing'}\n";

fn project() -> Project {
    let project = Project::new().with("Pulumi.yaml", "name: a").with("lib/c.py", CONSTANTS);
    project.with("a.py", user("Deployment")).with("b.py", user("Deployment"))
}

#[test]
fn a_value_may_come_from_a_librarys_only_file_or_from_the_projects_own_entry() {
    let constants = "export const READY = { 'pulumi.com/waitFor': 'condition=Ready' };";
    for (folder, from) in [("lib", "../../lib"), ("app", "..")] {
        let program = format!(
            "import * as k8s from '@pulumi/kubernetes';\nimport {{ READY }} from '{from}';\nnew k8s.apps.v1.Deployment('a', {{ metadata: {{ annotations: READY }} }});"
        );
        let project = Project::new().with("app/Pulumi.yaml", "name: a").with("app/more/a.ts", program);
        let project = project.with(&format!("{folder}/index.ts"), constants).committed();
        assert_eq!(project.findings(&[]), ["app/more/a.ts:3:60 wait-for-condition"], "{folder}");
    }
}

#[test]
fn a_value_is_reported_once_and_a_use_each_time() {
    let report = project().run(&["check", "--format", "json"]).json();
    let listed = report["diagnostics"].as_array().unwrap().iter();
    let listed: Vec<_> = listed
        .map(|one| format!("{} {} {}", one["path"], one["rule"], one["related"][0]["path"]).replace('"', ""))
        .collect();
    assert_eq!(
        listed,
        [
            "a.py wait-for-condition lib/c.py",
            "b.py wait-for-condition lib/c.py",
            "lib/c.py timeout-duration a.py"
        ]
    );
    let printed = project().run(&["check", "a.py"]).stdout;
    assert!(printed.contains("lib/c.py:1:") && printed.contains("It is written here."), "{printed}");
}

#[test]
fn another_file_is_fixed_if_it_is_checked_and_every_use_wants_it() {
    let project = project();
    project.run(&["check", "--fix", "--unsafe-fixes", "a.py"]);
    assert!(project.run(&["check", "--diff"]).stdout.contains("+T = '30m'"));
    assert_eq!(project.read("lib/c.py"), CONSTANTS);
    let run = project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(run.stdout.contains("no problems. 2 fixed."), "{}", run.stdout);
    assert_eq!(
        project.read("lib/c.py"),
        CONSTANTS.replace("30 minutes", "30m").replace("=Progresing", "=Progressing")
    );

    let project = self::project().with("b.py", user("DaemonSet") + "print(T)\n");
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("lib/c.py"), CONSTANTS);
}

#[test]
fn a_generated_class_gives_its_kind() {
    let wait = "\"pulumi.com/waitFor\", \"jsonpath={.status.phaze}\"";
    let pair = wait.replace(", ", ": ");
    for (file, text) in [
        (
            "a.ts",
            format!(
                "import * as crds from './crds';\nnew crds.example.v1.Widget('a', {{ metadata: {{ annotations: {{ {pair} }} }} }});"
            ),
        ),
        (
            "a.py",
            format!(
                "from pulumi_crds.example.v1 import WidgetPatch\nWidgetPatch('a', metadata={{'annotations': {{{pair}}}}})"
            ),
        ),
        (
            "a.go",
            format!(
                "package a\nimport v1 \"a.io/crds/example/v1\"\nfunc f() {{ v1.NewWidget(ctx, \"a\", &v1.A{{Metadata: m.A{{Annotations: map[string]string{{{pair}}}}}}}) }}"
            ),
        ),
        (
            "a.cs",
            format!(
                "using Pulumi.Crds.Example.V1;\nnew Widget(\"a\", new() {{ Metadata = new() {{ Annotations = {{ {{ {wait} }} }} }} }});"
            ),
        ),
        (
            "A.java",
            format!(
                "import com.pulumi.crds.example.v1.Widget;\nclass A {{ Object a = new Widget(\"a\", W.builder().metadata(M.builder().annotations(Map.of({wait})).build()).build()); }}"
            ),
        ),
    ] {
        let project = Project::new().with(file, &text);
        assert_eq!(project.findings(&[]), [""; 0]);
        project.write("crd.yaml", CRD);
        assert!(project.findings(&[]).concat().ends_with("wait-for-path"), "{text}");
        // The class's own file names another group, whose definition is not at hand.
        project.write("crds/example/v1/widget.ts", "const type = 'kubernetes:example.org/v1:Widget';");
        assert_eq!(project.findings(&[]), [""; 0]);
    }
}
