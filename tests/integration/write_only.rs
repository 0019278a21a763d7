use serde_json::json;

use crate::support::{Client, Project, uri};

#[test]
fn a_secret_is_never_printed() {
    let module =
        "resource \"aws_db_instance\" \"a\" {\n  password = \"hunter2\"\n  password_wo = \"hunter2\"\n}\n";
    let program = "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { passwordWo: 'hunter2' }, { customTimeouts: { create: '1x' } });";
    let project = Project::new().with("main.tf", module).with("index.ts", program);
    for format in ["text", "json", "github", "sarif"] {
        let run = project.run(&["check", "--min-severity", "hint", "--format", format]);
        assert!(
            run.stdout.contains("write-only-conflict") && run.stdout.contains("timeout-duration"),
            "{}",
            run.stdout
        );
        assert!(!run.stdout.contains("hunter2") && !run.stderr.contains("hunter2"), "{}", run.stdout);
    }
    let run = project.run(&["check", "--diff", "main.tf"]);
    assert!(
        run.stdout.contains("+  password_wo_version = 1") && !run.stdout.contains("hunter2"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_listed_provider_schema_gives_the_rules_that_need_no_pairing() {
    let block = json!({"attributes": {"key": {"write_only": true, "required": true}, "name": {}}});
    let schema = json!({"format_version": "1.0", "provider_schemas": {"example.com/a/acme": {"resource_schemas": {"acme_db_user": {"block": block}}}}});
    let project = Project::new()
        .with("acme.json", schema.to_string())
        .with("main.tf", "resource \"acme_db_user\" \"a\" {\n  key = random_password.a.result\n}\noutput \"a\" { value = acme_db_user.a.key }\n")
        .with("index.ts", "import * as acme from '@pulumi/acme';\nnew acme.DbUser('a', { name });");
    assert_eq!(project.findings(&[]), [""; 0]);
    project.write("iac-ls.toml", "schemas = ['acme.json']");
    assert_eq!(
        project.findings(&[]),
        [
            "index.ts:2:5 write-only-omitted",
            "main.tf:2:9 write-only-in-state",
            "main.tf:4:37 write-only-read"
        ]
    );
}

#[test]
fn the_server_notices_a_change_elsewhere_in_the_module() {
    let project = Project::new().with("locals.tf", "locals { p = random_password.a.result }");
    let file = uri(&project.path("main.tf"));
    let mut client = Client::start(&[&project.path("")], json!({}));
    client.open(
        &file,
        "terraform",
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = local.p\n  password_wo_version = 1\n}\n",
    );
    assert_eq!(client.rules(&file), ["write-only-in-state"]);
    project.write("locals.tf", "locals { p = ephemeral.random_password.a.result }");
    client.await_rules(&file, &[]);
}
