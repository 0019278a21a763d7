use serde_json::json;

use crate::snapshots::assert_snapshot;
use crate::support::{Client, Project, service, uri};

const PROGRAM: &str = "import * as k8s from '@pulumi/kubernetes';
new k8s.batch.v1.Job('migrate', { metadata: { annotations: { 'pulumi.com/waitFor': 'condition=Complete' } } },
  { customTimeouts: { create: '1h' }, retainOnDelete: true });";

fn listed(project: &Project, arguments: &[&str]) -> String {
    let run = project.run(&[&["waits"], arguments].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

/// Returns each resource's name, tool, and what its create waits for.
fn creates(project: &Project, arguments: &[&str]) -> Vec<String> {
    let report = project.run(&[&["waits", "--format", "json"], arguments].concat()).json();
    let row =
        |row: &serde_json::Value| format!("{} {} {}", row["name"], row["tool"], row["create"]["waits_for"]);
    report["resources"].as_array().unwrap().iter().map(|one| row(one).replace('"', "")).collect()
}

#[test]
fn an_operation_has_a_line_only_if_it_differs() {
    let project = Project::new().with("index.ts", PROGRAM);
    let text = "\
Pulumi  index.ts:1
  Job migrate  waits for Complete (waitFor), at most 1h (customTimeouts)  index.ts:2
               on update, at most 10m
               on delete, waits for nothing, as it is not deleted (retainOnDelete)
  Not read: the program is not run, and may declare other objects  index.ts:1
";
    assert_eq!(listed(&project, &[]), text);
    let create = json!({"waits_for": "Complete", "decided_by": "waitFor", "timeout_seconds": 3600, "timeout_decided_by": "customTimeouts"});
    assert_eq!(project.run(&["waits", "--format", "json"]).json()["resources"][0]["create"], create);
}

#[test]
fn each_tool_has_its_own_order_and_waits() {
    for tool in ["pulumi", "crossplane", "terraform", "helm", "argo-cd", "flux"] {
        let project = Project::copy_of(&format!("order/{tool}")).committed();
        let printed = [
            listed(&project, &[]),
            listed(&project, &["--format", "mermaid"]),
            creates(&project, &[]).join("\n"),
        ];
        assert_snapshot(&format!("order_in_{tool}"), &printed.join("\n"));
    }
}

#[test]
fn plain_manifests_need_a_tool() {
    let project = Project::new().with("a.yaml", service("a: b"));
    assert!(listed(&project, &[]).contains("1 object has no known tool"));
    assert_eq!(creates(&project, &[]), ["web null unknown"]);
    assert_eq!(creates(&project, &["--tool", "pulumi"]), ["web pulumi built-in readiness"]);
    for tool in ["helm", "argo-cd", "flux"] {
        assert_eq!(creates(&project, &["--tool", tool]), [format!("web {tool} nothing")]);
    }
    project.write("a.yaml", service("pulumi.com/timeoutSeconds: '60'"));
    assert_eq!(creates(&project, &[]), ["web pulumi built-in readiness"]);
}

#[test]
fn only_a_tools_own_settings_show_that_it_deploys() {
    let stack = "apiVersion: pulumi.com/v1\nkind: Stack\nmetadata: {name: a}\n";
    assert_eq!(creates(&Project::new().with("a.yaml", stack), &[]), ["a null unknown"]);
    let chart = |annotations| {
        Project::new().with("Chart.yaml", "name: a\n").with("templates/a.yaml", service(annotations))
    };
    assert_eq!(creates(&chart("argocd.argoproj.io/hook: Sync"), &[]), ["web argo-cd nothing"]);
    assert_eq!(
        creates(&chart("argocd.argoproj.io/hook: Sync\nhelm.sh/hook: test"), &[]),
        ["web helm nothing"]
    );
}

#[test]
fn a_patch_and_a_workflow_are_no_deployments() {
    let project = Project::new()
        .with(
            "kustomization.yaml",
            "resources: [a.yaml]\npatches: [{path: patches/b.yaml}]\nconfigurations: [c.yaml]\n",
        )
        .with("a.yaml", service("a: b"))
        .with("patches/b.yaml", service("c: d"))
        .with(".github/ci.yaml", "on: push\ninclude: ${{ matrix.include }}\n");
    let text = "Argo CD  kustomization.yaml:1\n  Sync, wave 0\n    1 object waits for nothing\n  Not read: `configurations`  kustomization.yaml:3\n";
    for path in [".", "patches"] {
        assert_eq!(listed(&project, &["--tool", "argo-cd", path]), text);
    }
}

#[test]
fn prose_in_a_templates_comment_ends_no_document() {
    let template = format!("{{{{/*\n... and so on\n*/}}}}\n{}", service("a: b"));
    let project = Project::new().with("Chart.yaml", "name: a\n").with("templates/a.yaml", template);
    assert_eq!(
        listed(&project, &[]),
        "Helm: a  Chart.yaml:1\n  Ordinary objects\n    1 object waits for nothing\n"
    );
}

#[test]
fn one_file_shows_its_whole_deployment_and_only_its_own_resources() {
    let project = Project::copy_of("order/flux").committed();
    assert_eq!(listed(&project, &["web/objects.yaml"]), listed(&project, &[]));
    assert_eq!(creates(&project, &["web/objects.yaml"]), ["web flux its rollout", "worker flux nothing"]);
}

#[test]
fn a_declaration_is_listed_unless_its_calls_are() {
    let import = "import * as k8s from '@pulumi/kubernetes';";
    let project = Project::new()
        .with("Pulumi.yaml", "name: a\nruntime: nodejs\n")
        .with(
            "app.ts",
            format!("{import}\nexport function app(name) {{ new k8s.batch.v1.Job(name, {{}}); }}"),
        )
        .with("index.ts", "import {app} from './app';\napp('web');\napp('api');");
    assert_eq!(creates(&project, &[]), ["web pulumi built-in readiness", "api pulumi built-in readiness"]);
    assert_eq!(creates(&project, &["app.ts"]), ["null pulumi built-in readiness"]);
}

#[test]
fn a_picture_of_hundreds_of_objects_has_few_boxes() {
    let kustomization = |number: usize| {
        let needed = if number < 4 { String::new() } else { format!("{{name: app{}}}", number % 4) };
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: app{number}, namespace: a}}\nspec: {{wait: true, dependsOn: [{needed}]}}\n---\n"
        )
    };
    let project = Project::new().with("all.yaml", (0..200).map(kustomization).collect::<String>());
    let picture = listed(&project, &["--format", "mermaid"]);
    assert_eq!(
        (picture.matches("[\"Kustomization").count(), picture.matches(" --> ").count()),
        (8, 4),
        "{picture}"
    );
    assert_eq!(picture.matches(" and 41 more").count(), 4);
}

#[test]
fn an_editor_gets_the_order_of_its_unsaved_text() {
    let project = Project::new().with("index.ts", "");
    let mut client = Client::start(&[&project.path("")], json!({}));
    let file = uri(&project.path("index.ts"));
    client.open(&file, "typescript", PROGRAM);
    let order = client.request("iac-ls/showOrder", json!({"textDocument": {"uri": file}}));
    let place = json!({"text": "Job migrate", "uri": file, "line": 1});
    assert_eq!(order["nodes"]["d0n0"], json!([place]));
    assert_eq!(order["lines"][1]["line"], 1);
}

#[test]
fn inlay_hints_can_be_turned_off() {
    let mut client = Client::start(&[], json!({}));
    client.open("untitled:a", "typescript", PROGRAM);
    let params = json!({"textDocument": {"uri": "untitled:a"}, "range": {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}});
    let hints = client.request("textDocument/inlayHint", params.clone());
    assert_eq!(
        (&hints[0]["label"], &hints[0]["position"]["line"]),
        (&json!("1h (update 10m): waits for Complete · never deleted"), &json!(1))
    );
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"iac-ls": {"inlayHints": false}}}));
    assert_eq!(client.request("textDocument/inlayHint", params), json!([]));
}
