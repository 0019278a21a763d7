use serde_json::json;

use crate::support::{Client, EDITORS, Project, service, uri};

const WAIT_FOR: &str = "pulumi.com/waitFor: jsonpath={.spec.clusterIP}";

fn lock(version: &str) -> String {
    json!({"packages": {"node_modules/@pulumi/kubernetes": {"version": version}}}).to_string()
}

fn project() -> Project {
    Project::new()
        .with("infra/Pulumi.yaml", "name: infra\nruntime: nodejs\n")
        .with("infra/package.json", r#"{"dependencies": {"@pulumi/kubernetes": "^4.0.0"}}"#)
        .with("infra/package-lock.json", lock("4.17.1"))
        .with("infra/k8s/a.yaml", service(WAIT_FOR))
}

#[test]
fn a_finding_inside_a_pulumi_project_names_the_version_and_its_file() {
    let run = project().with("outside.yaml", service(WAIT_FOR)).run(&["check", "--format", "json"]);
    assert_eq!(run.findings(), ["infra/k8s/a.yaml:6:5 needs-newer-version"]);
    assert!(run.stdout.contains("pulumi-kubernetes 4.17.1 (from package-lock.json)"), "{}", run.stdout);
}

#[test]
fn the_configuration_overrides_a_lock_file() {
    let project = project().with("iac-ls.toml", "versions.pulumi-kubernetes = '4.30.0'");
    assert!(project.findings(&[]).is_empty());
}

#[test]
fn a_changed_lock_file_applies_without_a_restart_or_a_notification() {
    let project = project();
    let file = uri(&project.path("infra/k8s/a.yaml"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "yaml", &service(WAIT_FOR));
    assert_eq!(client.rules(&file), ["needs-newer-version"]);
    project.write("infra/package-lock.json", lock("4.30.10"));
    client.await_rules(&file, &[]);
    project.write("infra/npm-shrinkwrap.json", lock("4.2.0"));
    client.await_rules(&file, &["needs-newer-version"]);
}

#[test]
fn nothing_is_said_about_a_document_before_its_lock_file_is_read() {
    // The newest release, which is assumed where there is no lock file, would draw `wait-for-syntax`.
    let text = service("pulumi.com/waitFor: nonsense");
    for editor in EDITORS {
        let project = project();
        let [first, second] = ["infra/k8s/a.yaml", "infra/k8s/b.yaml"].map(|name| uri(&project.path(name)));
        let mut client = editor.start(&[&project.path("")]);
        let hover = client.all_at_once(|client| {
            client.open(&first, "yaml", &text);
            let position = json!({"line": 5, "character": 10});
            client.ask("textDocument/hover", json!({"textDocument": {"uri": first}, "position": position}))
        });
        let hover = client.response(hover).to_string();
        assert!(hover.contains("4.17.1"), "{hover}");
        assert_eq!(client.rules(&first), ["needs-newer-version"]);

        project.replace("infra/package-lock.json", &lock("4.30.10"));
        client.open(&second, "yaml", &text);
        assert_eq!(client.rules(&second), ["wait-for-syntax"]);
    }
}

#[test]
fn a_new_project_file_applies_without_a_restart() {
    let project = Project::new().with("Pulumi.yaml", "runtime: dotnet").with("sub/a.yaml", service(WAIT_FOR));
    let file = uri(&project.path("sub/a.yaml"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(&file, "yaml", &service(WAIT_FOR));
    assert!(client.rules(&file).is_empty());
    let reference = r#"<Project><PackageReference Include="Pulumi.Kubernetes" Version="3.*"/></Project>"#;
    project.write("Infra.csproj", reference);
    client.await_rules(&file, &["needs-newer-version"]);
}
