//! The other places that a finding rests on, in every output.

use serde_json::json;

use crate::support::{Client, Project, uri};

const PROGRAM: &str = "import * as k8s from '@pulumi/kubernetes';\nimport { READY } from './lib/c';\nnew k8s.apps.v1.Deployment('a', { metadata: { annotations: READY } });\n";

const CONSTANTS: &str =
    "/*😀*/ export const READY = { 'pulumi.com/waitFor': 'condition=Ready' }, password = 'CANARY';\n";

const LABEL: &str = "It is written here.";

fn program() -> Project {
    Project::new().with("Pulumi.yaml", "name: a").with("index.ts", PROGRAM).with("lib/c.ts", CONSTANTS)
}

#[test]
fn every_format_gives_a_place_in_another_file() {
    let project = program();
    let print = |format| project.run(&["check", "--format", format]);
    let related = json!([{"path": "lib/c.ts", "line": 1, "column": 63, "end_line": 1, "end_column": 68, "message": LABEL}]);
    assert_eq!(print("json").json()["diagnostics"][0]["related"], related);

    let region = json!({"startLine": 1, "startColumn": 63, "endLine": 1, "endColumn": 68});
    let location = json!({"artifactLocation": {"uri": "lib/c.ts"}, "region": region});
    assert_eq!(
        print("sarif").json()["runs"][0]["results"][0]["relatedLocations"],
        json!([{"id": 0, "physicalLocation": location, "message": {"text": LABEL}}])
    );

    let line = format!("lib/c.ts:1:63: {LABEL}");
    for (format, expected) in [
        ("concise", format!(" [{line}]\n")),
        ("junit", format!(" [{line}]</failure>")),
        ("github", format!("%0A{line}\n")),
        ("gitlab", format!("\\n{line}\"")),
    ] {
        let printed = print(format).stdout;
        assert!(printed.contains(&expected), "{printed}");
    }
}

#[test]
fn text_shows_the_line_of_another_file_without_its_secrets() {
    let printed = program().run(&["check", "index.ts"]).stdout;
    for expected in ["::: lib/c.ts:1:", "export const READY", &format!("----- {LABEL}")] {
        assert!(printed.contains(expected), "{printed}");
    }
    assert!(!printed.contains("CANARY"), "{printed}");
}

#[test]
fn an_editor_gets_the_place_in_its_own_unit_whether_the_file_is_closed_or_open() {
    let project = program();
    let (program, constants) = (uri(&project.path("index.ts")), uri(&project.path("lib/c.ts")));
    for (encoding, column) in [("utf-8", 65), ("utf-16", 63), ("utf-32", 62)] {
        for (buffer, line) in [(None, 0), (Some(format!("\n\n{CONSTANTS}")), 2)] {
            let capabilities = json!({"general": {"positionEncodings": [encoding]}});
            let mut client = Client::start(&[&project.path("")], capabilities);
            if let Some(text) = buffer {
                client.open(&constants, "typescript", &text);
            }
            client.open(&program, "typescript", PROGRAM);
            let [start, end] = [column, column + 5].map(|at| json!({"line": line, "character": at}));
            let location = json!({"uri": constants, "range": {"start": start, "end": end}});
            assert_eq!(
                client.diagnostics(&program)[0]["relatedInformation"],
                json!([{"location": location, "message": LABEL}])
            );
        }
    }
}
