use serde_json::json;

use crate::support::{Client, Project, service};

const PROGRAM: &str = "import * as k8s from '@pulumi/kubernetes';
new k8s.batch.v1.Job('migrate', { metadata: { annotations: { 'pulumi.com/waitFor': 'condition=Complete' } } },
  { customTimeouts: { create: '1h' }, retainOnDelete: true });";

#[test]
fn the_table_in_text_and_json() {
    let project = Project::new().with("index.ts", PROGRAM).with("a.yaml", service("a: b"));
    let table = "\
RESOURCE     ON      WAITS FOR                                       AT MOST              WHERE
Service web  create  built-in readiness                              10m                  a.yaml:2
             update  built-in readiness                              10m
             delete  removal, with dependents                        10m
Job migrate  create  Complete (waitFor)                              1h (customTimeouts)  index.ts:2
             update  Complete (waitFor)                              10m
             delete  nothing, as it is not deleted (retainOnDelete)
";
    assert_eq!(project.run(&["waits"]).stdout, table);
    let create = json!({"waits_for": "Complete", "decided_by": "waitFor", "timeout_seconds": 3600, "timeout_decided_by": "customTimeouts"});
    assert_eq!(
        project.run(&["waits", "--format", "json", "index.ts"]).json()["resources"][0]["create"],
        create
    );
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
