//! Names complete from the deployment, and lead to their declarations.

use serde_json::Value;

use crate::support::{Project, Session};

const POD: &str = "apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  serviceAccountName: shop
  containers:
    - env:
        - valueFrom:
            secretKeyRef:
              name: login
              key: password
  volumes:
    - secret:
        secretName: 
";
const OTHERS: &str = "apiVersion: v1
kind: Secret
metadata: {name: login}
stringData:
  password: hunter2
  user: shop
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop}
";
const KUSTOMIZATION: &str =
    "namePrefix: dev-\nresources: [pod.yaml, others.yaml]\nsecretGenerator: [{name: tls}]\n";

fn labels(session: &mut Session, file: &str, position: (usize, usize)) -> Vec<String> {
    let list = session.client.at("textDocument/completion", &session.uri(file), position);
    assert!(!list.to_string().contains("hunter2"));
    list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

/// Returns each definition as its file's name and its line.
fn definitions(session: &mut Session, file: &str, position: (usize, usize)) -> Vec<String> {
    let found = session.client.at("textDocument/definition", &session.uri(file), position);
    let place = |one: &Value| {
        format!(
            "{}:{}",
            one["uri"].as_str().unwrap().rsplit('/').next().unwrap(),
            one["range"]["start"]["line"]
        )
    };
    found.as_array().into_iter().flatten().map(place).collect()
}

#[test]
fn a_manifest_gets_the_names_of_its_own_tree_as_they_are_written() {
    let project = Project::new()
        .with("app/kustomization.yaml", KUSTOMIZATION)
        .with("app/pod.yaml", POD)
        .with("app/others.yaml", OTHERS)
        .with("elsewhere/secret.yaml", OTHERS.replace("login", "unrelated"));
    let (mut session, pod) = (Session::start(&project), "app/pod.yaml");
    session.open(&[pod]);
    assert_eq!(labels(&mut session, pod, (13, 20)), ["login", "tls"]);
    assert_eq!(labels(&mut session, pod, (10, 19)), ["password", "user"]);
    assert_eq!(labels(&mut session, pod, (10, 27)), [""; 0]);
    assert_eq!(definitions(&mut session, pod, (4, 23)), ["others.yaml:8"]);
    assert_eq!(definitions(&mut session, pod, (9, 22)), ["others.yaml:1"]);
    assert_eq!(definitions(&mut session, pod, (10, 22)), ["others.yaml:4"]);
}

#[test]
fn a_program_gets_the_keys_of_an_imported_secret_and_follows_its_edits() {
    let start = "import * as k8s from '@pulumi/kubernetes';\n";
    let secret = |key: &str| {
        format!(
            "{start}export const db = new k8s.core.v1.Secret('db', {{stringData: {{\n{key}: 'hunter2'}}}});"
        )
    };
    let pod = format!(
        "{start}import {{db}} from './db';\nnew k8s.core.v1.Pod('a', {{spec: {{containers: [{{env: [{{valueFrom: {{secretKeyRef: {{name: db.metadata.name,\nkey: 'url'}}}}}}]}}]}}}});"
    );
    let project = Project::new()
        .with("Pulumi.yaml", "runtime: nodejs")
        .with("db.ts", secret("url"))
        .with("index.ts", pod);
    let mut session = Session::start(&project);
    session.open(&["index.ts", "db.ts"]);
    assert_eq!(labels(&mut session, "index.ts", (3, 6)), ["url"]);
    assert_eq!(definitions(&mut session, "index.ts", (3, 7)), ["db.ts:2"]);
    let (index, db) = (session.uri("index.ts"), session.uri("db.ts"));
    session.client.insert(&db, 2, (2, 3), "s");
    session.client.await_rules(&index, &["broken-reference"]);
}
