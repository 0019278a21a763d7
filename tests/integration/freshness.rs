//! Tests, with each editor's capabilities, that findings update without a keystroke when a file that they rest on
//! changes.

use serde_json::json;

use crate::support::{Client, EDITORS, Project, VSCODE, service, uri};

const CRD: &str = include_str!("../fixtures/widget-crd.yaml");

/// Opens the first file, sees the rules `before`, makes the change, and sees the rules `after`.
fn assert_rules_change(
    files: &[(&str, &str)],
    before: &[&str],
    change: impl Fn(&Project, &mut Client),
    after: &[&str],
) {
    for editor in EDITORS {
        let project = files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
        let (name, text) = files[0];
        let file = uri(&project.path(name));
        let mut client = editor.start(&[&project.path("")]);
        client.open(&file, "", text);
        client.await_rules(&file, before);
        client.unread.retain(|message| message["method"] != "textDocument/publishDiagnostics");
        change(&project, &mut client);
        client.await_rules(&file, after);
    }
}

#[test]
fn a_crd() {
    let widget = service("pulumi.com/waitFor: jsonpath={.status.phaze}")
        .replace("v1\nkind: Service", "example.com/v1\nkind: Widget");
    let change =
        |project: &Project, _: &mut Client| project.write("crd.yaml", CRD.replace("phase:", "phaze:"));
    assert_rules_change(&[("a.yaml", &widget), ("crd.yaml", CRD)], &["wait-for-path"], change, &[]);
    assert_rules_change(
        &[("a.yaml", &widget)],
        &[],
        |project, _| project.write("new/crd.yaml", CRD),
        &["wait-for-path"],
    );
}

const USER: &str =
    "from pulumi_kubernetes.batch.v1 import Job\nfrom c import A, T\nJob('a', metadata={'annotations': A})\n";

#[test]
fn a_constant_in_another_file() {
    let files = [("a.py", USER), ("c.py", "A = {'pulumi.com/waitFor': 'condition=Ready'}\n")];
    let mended = files[1].1.replace("Ready", "Complete");
    assert_rules_change(&files, &["wait-for-condition"], |project, _| project.write("c.py", &mended), &[]);
    let unsaved = |project: &Project, client: &mut Client| {
        let file = uri(&project.path("c.py"));
        client.open(&file, "python", files[1].1);
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
        client.edit(&file, 2, &json!({"range": range, "newText": mended}));
    };
    assert_rules_change(&files, &["wait-for-condition"], unsaved, &[]);
}

#[test]
fn the_package_that_a_program_is_in() {
    let rename = |name: &'static str, column, text: &'static str| {
        move |project: &Project, client: &mut Client| {
            client.insert(&uri(&project.path(name)), 2, (0, column), text)
        }
    };
    let csharp = r#"namespace Shop;
using Pulumi.Kubernetes.Batch.V1;
class A { Job job = new Job("a", new() { Metadata = new() { Annotations = { { "pulumi.com/waitFor", C.Up } } } }); }
"#;
    let constant = "namespace Shop;\nclass C { public const string Up = \"condition=Ready\"; }\n";
    assert_rules_change(
        &[("A.cs", csharp), ("C.cs", constant)],
        &["wait-for-condition"],
        rename("A.cs", 14, "s"),
        &[],
    );

    let java = r#"package shop;
import com.pulumi.kubernetes.batch.v1.Job;
import lib.C;
class A { Job job = new Job("a", JobArgs.builder().metadata(ObjectMetaArgs.builder().annotations(Map.of("pulumi.com/waitFor", C.UP)).build()).build()); }
"#;
    let constant = "package lib;\npublic class C { public static final String UP = \"condition=Ready\"; }\n";
    let files = [("shop/web/A.java", java), ("lib/C.java", constant)];
    assert_rules_change(&files, &[], rename("shop/web/A.java", 12, ".web"), &["wait-for-condition"]);
}

#[test]
fn a_fix_of_a_helper_that_another_file_uses() {
    let import = "from pulumi_kubernetes.batch.v1 import Job\n";
    let job = "Job('a', metadata={'annotations': {'pulumi.com/waitFor': wait()}})\n";
    let own = format!("{import}def wait(): return 'condition=Complet'\n{job}");
    let project =
        Project::new().with("a.py", &own).with("b.py", format!("{import}from a import wait\n{job}"));
    let file = uri(&project.path("a.py"));
    let mut client = Client::start(&[&project.path("")], VSCODE.capabilities());
    client.open(&file, "python", &own);
    assert_eq!(client.actions(&file, (2, 58))[0]["title"], "Change to `condition=Complete`");
    let range = json!({"start": {"line": 1, "character": 30}, "end": {"line": 1, "character": 37}});
    client.edit(&file, 2, &json!({"range": range, "newText": "Suspendd"}));
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": file}}));
    assert_eq!(client.actions(&file, (2, 58))[0]["title"], "Change to `condition=Suspended`");
}

#[test]
fn a_mistake_in_a_value_moves_to_its_file_while_that_is_open() {
    for editor in EDITORS {
        let (user, constants) = (USER.replace(": A}", ": {'pulumi.com/timeoutSeconds': T}}"), "T = '5m'\n");
        let project = Project::new().with("a.py", &user).with("c.py", constants);
        let [a, c] = ["a.py", "c.py"].map(|name| uri(&project.path(name)));
        let mut client = editor.start(&[&project.path("")]);
        client.settings = Box::new(|_| json!({"diagnosticMode": "openFiles"}));
        client.open(&a, "python", &user);
        client.await_rules(&a, &["annotation-value"]);
        client.open(&c, "python", constants);
        client.await_rules(&c, &["annotation-value"]);
        client.await_rules(&a, &[]);
        assert_eq!(client.actions(&c, (0, 6))[0]["title"], "Change to `\"300\"`");
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": c}}));
        client.await_rules(&a, &["annotation-value"]);
    }
}

#[test]
fn a_setting() {
    let text = service("pulumi.com/team: a");
    let in_editor = |_: &Project, client: &mut Client| {
        client.settings = Box::new(|_| json!({"rules": {"annotation-unknown": "off"}}));
        client.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    };
    assert_rules_change(&[("a.yaml", &text)], &["annotation-unknown"], in_editor, &[]);
    let in_file =
        |project: &Project, _: &mut Client| project.write("iac-ls.toml", "rules.annotation-unknown = 'off'");
    assert_rules_change(&[("a.yaml", &text)], &["annotation-unknown"], in_file, &[]);
}

#[test]
fn a_lock_file() {
    let files = [
        ("a.yaml", &*service("pulumi.com/waitFor: jsonpath={.spec.clusterIP}")),
        ("Pulumi.yaml", "runtime: nodejs"),
        ("package.json", r#"{"dependencies": {"@pulumi/kubernetes": "^4.0.0"}}"#),
    ];
    let lock = r#"{"packages": {"node_modules/@pulumi/kubernetes": {"version": "4.17.0"}}}"#;
    assert_rules_change(
        &files,
        &[],
        |project, _| project.write("package-lock.json", lock),
        &["needs-newer-version"],
    );
}

#[test]
fn a_sibling_terraform_file() {
    let main =
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = local.p\n  password_wo_version = 1\n}\n";
    let sibling = "locals {\n  p = random_password.p.result\n}\nresource \"random_password\" \"p\" {}\n";
    assert_rules_change(
        &[("main.tf", main)],
        &[],
        |project, _| project.write("p.tf", sibling),
        &["write-only-in-state"],
    );
}

#[test]
fn another_files_unsaved_buffer() {
    let main =
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = local.p\n  password_wo_version = 1\n}\n";
    let type_in_sibling = |project: &Project, client: &mut Client| {
        let sibling = uri(&project.path("p.tf"));
        client.open(&sibling, "", "locals {\n  p = \n}\n");
        client.insert(&sibling, 2, (1, 6), "random_password.p.result");
    };
    assert_rules_change(&[("main.tf", main), ("p.tf", "")], &[], type_in_sibling, &["write-only-in-state"]);

    let widget = service("pulumi.com/waitFor: jsonpath={.status.phaze}")
        .replace("v1\nkind: Service", "example.com/v1\nkind: Widget");
    let open_another_crd = |project: &Project, client: &mut Client| {
        client.open(&uri(&project.path("crd.yaml")), "", &CRD.replace("phase:", "phaze:"));
    };
    assert_rules_change(&[("a.yaml", &widget), ("crd.yaml", CRD)], &["wait-for-path"], open_another_crd, &[]);
}

#[test]
fn a_change_leaves_other_documents_alone() {
    let text = service("pulumi.com/team: a");
    let project = Project::new().with("one/a.yaml", &text).with("two/a.yaml", &text);
    let [one, two] = ["one/a.yaml", "two/a.yaml"].map(|name| uri(&project.path(name)));
    let mut client = Client::start(&[&project.path("")], json!({}));
    for file in [&one, &two] {
        client.open(file, "", &text);
        // The findings of the closed file have no version, and may come first.
        client.wait_for(|message| message["params"]["uri"] == **file && message["params"]["version"] == 1);
    }
    client.unread.clear();
    project.write("one/iac-ls.toml", "rules.annotation-unknown = 'off'");
    client.await_rules(&one, &[]);
    client.request("shutdown", json!(null));
    assert!(client.unread.iter().all(|message| message["params"]["uri"] != two), "{:?}", client.unread);
}

#[test]
fn a_commit_in_a_new_repository() {
    let module = |value| {
        format!(
            "resource \"aws_db_instance\" \"a\" {{\n  password_wo = {value}\n  password_wo_version = 1\n}}\n"
        )
    };
    let commit = |project: &Project, _: &mut Client| {
        project.write("main.tf", module("var.old"));
        project.commit();
    };
    assert_rules_change(&[("main.tf", &module("var.new"))], &[], commit, &["write-only-stale"]);
}

#[test]
fn watchers_are_registered_only_where_they_are_offered() {
    for editor in EDITORS {
        let mut client = editor.start(&[]);
        client.request("shutdown", json!(null));
        let registers = client.unread.iter().any(|message| {
            message["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
        });
        assert_eq!(registers, editor.capabilities() == VSCODE.capabilities());
    }
}
