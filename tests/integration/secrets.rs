//! Tests that no output holds a secret's value.

use serde_json::json;

use crate::support::{Project, VSCODE, service, uri};

fn assert_hidden(project: &Project) {
    for arguments in [
        &["--format", "text"][..],
        &["--format", "json"],
        &["--format", "github"],
        &["--format", "sarif"],
        &["--format", "concise"],
        &["--format", "gitlab"],
        &["--format", "junit"],
        &["--diff", "--unsafe-fixes"],
        &["--diff", "--add-ignores"],
    ] {
        let run = project.run(&[&["check", "--min-severity", "hint"], arguments].concat());
        let printed = run.stdout + &run.stderr;
        assert!(run.code == 1 && !printed.contains("CANARY"), "{printed}");
    }
    for format in ["text", "json", "mermaid"] {
        let printed = project.run(&["waits", "--format", format]).stdout;
        assert!(!printed.contains("CANARY"), "{printed}");
    }
}

/// Asserts that nothing an editor shows holds the secret, with the cursor at every third column. Returns all that was
/// shown.
fn assert_hidden_everywhere(name: &str, text: &str) -> String {
    let project = Project::new().with(name, text);
    assert_hidden(&project);
    let (file, mut client) = (uri(&project.path(name)), VSCODE.start(&[&project.path("")]));
    client.open(&file, "", text);
    let mut shown: Vec<_> = client.diagnostics(&file).iter().map(|found| found["message"].clone()).collect();
    let all = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    shown
        .push(client.request("textDocument/inlayHint", json!({"textDocument": {"uri": file}, "range": all})));
    for (line, content) in text.lines().enumerate() {
        shown.extend(client.actions(&file, (line, 0)).iter().map(|action| action["title"].clone()));
        shown.extend(
            (0..content.len())
                .step_by(3)
                .map(|column| client.at("textDocument/hover", &file, (line, column))),
        );
    }
    let shown = json!(shown).to_string();
    assert!(!shown.contains("CANARY"), "{shown}");
    shown
}

#[test]
fn on_a_shared_line_or_a_broken_one() {
    assert_hidden(&Project::copy_of("faults/secrets-printed"));
}

#[test]
fn through_other_names_files_and_mistakes() {
    let project = Project::copy_of("faults/secrets-reached");
    assert_hidden(&project);
    assert!(!project.run(&["waits"]).stdout.contains("CANARY"));
}

#[test]
fn however_the_value_gets_there() {
    const WRONG: &str = "'pulumi.com/patchForce': true";
    let typescript = |before: &str, data: &str| {
        format!(
            "import * as k8s from '@pulumi/kubernetes';\n{before}\nnew k8s.core.v1.Secret('a', {{ metadata: {{ annotations: {{ {WRONG} }} }}, {data} }});"
        )
    };
    let secret = |rest: &str| {
        format!("apiVersion: v1\nkind: Secret\nmetadata:\n  annotations:\n    {WRONG}\n{rest}\n")
    };
    for (name, text) in [
        ("a.ts", typescript("const k = 'CANARY';", "stringData: { k }")),
        ("a.ts", typescript("const k = 'CANARY';", "data: { k: encode(k) }")),
        ("a.ts", typescript("const k = 'CANARY';", "stringData: { k: `a${k}` }")),
        ("a.ts", typescript("", "data: { k: Buffer.from('CANARY').toString('base64') }")),
        ("a.ts", typescript("", "data: { [name]: 'CANARY', ...more }")),
        ("a.ts", typescript("", "data: { k: 'CANARY }")),
        ("a.ts", typescript("", "data: make({ path: 'CANARY' })")),
        ("a.yaml", secret("data:\n  k: {{ \"CANARY\" | b64enc }}")),
        ("a.yaml", secret("data:\n  # k: CANARY\n  k: |\n    CANARY")),
        ("a.yaml", format!("k: &k CANARY\nannotations: {{{WRONG}}}\nobject: {{apiVersion: v1, kind: Secret, metadata: {{}}, data: {{k: *k}}}}")),
        ("a.yaml", secret("stringData:\n  a: CANARY\n  b: 'c'").replace("true", "'true")),
        ("kustomization.yaml", format!("commonAnnotations: {{{WRONG}}}\nsecretGenerator:\n- literals:\n  - k=CANARY")),
        ("Pulumi.yaml", format!("resources:\n  a:\n    type: kubernetes:core/v1:Secret\n    properties: {{metadata: {{annotations: {{{WRONG}}}}}, data: {{k: {{fn::toBase64: CANARY}}}}}}")),
        ("a.tf", "locals { k = \"CANARY\" }\nresource \"aws_db_instance\" \"a\" {\n  password_wo = trimspace(local.k)\n}\n".to_owned()),
        ("a.tf", "resource \"aws_ssm_parameter\" \"a\" {\n  value = <<E\nCANARY\nE\n  timeouts { create = \"1d\" }\n}\n".to_owned()),
        ("a.tf", "resource \"kubernetes_secret\" \"a\" {\n  data = { k = \"CANARY\" }\n  timeouts { create = \"1d\" }\n}\n".to_owned()),
    ] {
        assert_hidden(&Project::new().with(name, text));
    }
}

#[test]
fn in_commands() {
    const WAIT: &str = "kubectl wait deploy/a --for=condition=Ready";
    for script in [
        format!("kubectl create secret generic a --from-literal=k=CANARY\n{WAIT}"),
        format!("kubectl create secret generic a --from-literal 'k=CANARY' && {WAIT}"),
        format!("helm registry login a --password CANARY; {WAIT}"),
        format!("db_password=CANARY\n{WAIT}"),
        format!("DB_PASSWORD=CANARY {WAIT}"),
        format!("{WAIT} --token=CANARY"),
        "kubectl wait secret/a --for=jsonpath='{.dta.k}'=CANARY==".to_owned(),
        "kubectl wait secret a --for='jsonpath={.data.k=CANARY'".to_owned(),
        "kubectl wait secret/a --for=jsonpath={.data}=\"CANARY\"".to_owned(),
    ] {
        for (name, text) in [
            ("a.sh", format!("{script}\n")),
            ("a.md", format!("```sh\n{script}\n```\n")),
            ("a.yaml", format!("run: |\n  {}\n", script.replace('\n', "\n  "))),
        ] {
            assert_hidden(&Project::new().with(name, text));
        }
    }
}

#[test]
fn in_any_form_of_command() {
    const WAIT: &str = "kubectl wait pod/a --for=condition=Ready --timeout=60";
    for script in [
        format!("kubectl create secret generic a --from-literal \"k=two CANARY\" && {WAIT}"),
        format!("kubectl create secret generic a --from-literal=\"$KEY\"=CANARY\n{WAIT}"),
        format!("kubectl config set-credentials a --password \\\n  CANARY\n{WAIT}"),
        format!("kubectl create secret generic a --from-literal=k=\"line\nCANARY\"\n{WAIT}"),
        format!(
            "v=CANARY; {WAIT} # CANARY\necho CANARY | kubectl create secret generic a --from-file=/dev/stdin"
        ),
        format!("{WAIT}; kubectl patch secret a -p '{{\"data\": {{\"k\": \"CANARY\"}}}}'"),
        "kubectl wait secret/a --for=jsonpath='{.data.k}'==CANARY --timeout=5s".to_owned(),
        "kubectl wait secret/a --for 'jsonpath={.data.k} = CANARY' --tokn CANARY".to_owned(),
    ] {
        assert_hidden_everywhere("a.sh", &format!("{script}\n"));
        assert_hidden(
            &Project::new().with("a.yaml", format!("run: |\n  {}\n", script.replace('\n', "\n  "))),
        );
    }
    let words = "command: [kubectl, --token, CANARY, wait, pod/a, --for=condition=Ready, --timeout=60]\n";
    assert_hidden_everywhere("a.yaml", words);
}

#[test]
fn beside_a_changed_line() {
    for (name, text) in [
        (
            "a.yaml",
            "apiVersion: v1\nkind: Secret\nx: &v CANARY\nmetadata: {annotations: {pulumi.com/skipAwait: true}}\ndata:\n  k: *v\n",
        ),
        (
            "kustomization.yaml",
            "patches:\n- target: {kind: Secret}\n  patch: |\n    - op: add\n      path: /data/k\n      value: CANARY\n\
             \x20   - {op: add, path: /metadata/annotations/pulumi.com~1skipAwait, value: 'True'}\n",
        ),
        (
            "a.py",
            "import pulumi_kubernetes as k8s\ndef mk(n, v):\n    return k8s.core.v1.Secret(n, string_data={'k': v})\n\
             mk('a', 'CANARY')\nk8s.core.v1.Pod('a', metadata={'annotations': {'pulumi.com/skipAwait': True}})\n",
        ),
    ] {
        assert_hidden_everywhere(name, text);
        let project = Project::new().with(name, text);
        assert!(
            project.run(&["check", "--diff", "--unsafe-fixes"]).stdout.contains("\n+"),
            "{name} has no patch"
        );
    }
}

#[test]
fn in_a_wait_on_a_secret() {
    let long = format!("jsonpath=.data.k={}", "CANARY".repeat(40));
    for wait in [
        "jsonpath=.data.k=CANARY",
        "{.data.k}=CANARY",
        "jsonpath={.data.k} = CANARY",
        "jsonpath={.data.k}=CANARY",
        "jsonpath={.data.k}!=CANARY",
        "jsonpath={.dta.k}=CANARY",
        "jsonpath={..k}='a CANARY'",
        "jsonpath={.data.k}CANARY",
        "jsonpath={.data[?(@=='CANARY')]}",
        r#"[\"jsonpath={.data.k}=CANARY1\", \"jsonpath={.data.k}=CANARY2\"]"#,
        &long,
    ] {
        let annotations = format!("pulumi.com/waitFor: \"{wait}\"\npulumi.com/patchForce: true");
        let shown = assert_hidden_everywhere("a.yaml", &service(&annotations).replace("Service", "Secret"));
        assert!(shown.contains("waitFor"), "{shown}");
    }
}

#[test]
fn in_a_wait_whose_value_has_a_key_of_its_own() {
    let secret = r#"{ apiVersion = "v1", kind = "Secret", metadata = { name = "a" } }"#;
    let kubernetes = format!(
        "resource \"kubernetes_manifest\" \"a\" {{\n  manifest = {secret}\n  wait {{\n    fields = {{ \"data.k\" = \"CANARY(\" }}\n  }}\n}}\n"
    );
    assert_hidden_everywhere("a.tf", &kubernetes);
    assert_hidden_everywhere("a.tf", &kubernetes.replace("data.k", "dta.k"));
    let composition = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  resources:\n\
        \x20 - base: {apiVersion: v1, kind: Secret}\n    readinessChecks:\n\
        \x20   - {type: MatchStrin, fieldPath: data.k, matchString: CANARY}\n\
        \x20   - {type: MatchString, fieldPath: dta.k, matchString: CANARY}\n";
    assert_hidden_everywhere("a.yaml", composition);
}

#[test]
fn what_is_harmless_is_shown_beside_a_secret() {
    let program = "import * as k8s from '@pulumi/kubernetes';\n\
        new k8s.core.v1.Secret('db', { metadata: { name: 'a', annotations: { 'pulumi.com/patchForce': 'yes' } }, stringData: { k: 'b' } });\n";
    for (name, text, shown) in [
        (
            "a.ts",
            program,
            "('db', { metadata: { name: 'a', annotations: { 'pulumi.com/patchForce': 'yes' } }, stringData: { k: *** } });",
        ),
        (
            "a.sh",
            "kubectl --token=a wait -n b pod/c --for=condition=Ready --timeout=5",
            "kubectl --token=*** wait -n b pod/c --for=condition=Ready --timeout=5",
        ),
        ("a.sh", "make it && kubectl wait pod/c --for=delete --timeout=5", "make it && kubectl"),
    ] {
        let printed = Project::new().with(name, text).run(&["check"]).stdout;
        assert!(printed.contains(shown), "{printed}");
    }
}

#[test]
fn a_reference_is_shown() {
    assert!(
        Project::copy_of("faults/diff-misapplies").run(&["check"]).stdout.contains("password_wo    = var.p")
    );
}

#[test]
fn eval_says_only_whether_it_holds() {
    let secret = r#"{"metadata": {"name": "shown", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "CANARY"}}, "data": {"k": "CANARY"}"#;
    let objects = [
        format!(r#"{secret}, "kind": "Secret"}}"#),
        format!(r#"{{"kind": "SecretList", "items": [{secret}}}]}}"#),
    ];
    for object in objects {
        for (path, code) in
            [("{.data.k}", 0), ("{..k}=CANARY", 0), ("{.data.*}=other", 1), ("{.metadata.annotations.*}", 0)]
        {
            let run = Project::new().pipe(&["eval", &format!("jsonpath={path}")], &object);
            assert!(run.code == code && !run.stdout.contains("CANARY"), "{}{}", run.stdout, run.stderr);
        }
        assert!(
            Project::new().pipe(&["eval", "jsonpath={.metadata.name}"], &object).stdout.contains("shown")
        );
    }
}

#[test]
fn eval_quotes_no_value_that_a_secret_is_compared_with() {
    let secret = r#"{"kind": "Secret", "data": {"k": "a"}}"#;
    for tool in ["pulumi", "kubectl"] {
        for wait in [
            "{.data.k}=CANARY",
            "jsonpath={.data.absent}=CANARY",
            "jsonpath={.data.k}==CANARY",
            "jsonpath={.dta} = CANARY",
        ] {
            let run = Project::new().pipe(&["eval", "--tool", tool, wait], secret);
            let printed = run.stdout + &run.stderr;
            assert!(run.code != 0 && !printed.contains("CANARY"), "{printed}");
        }
    }
}

#[test]
fn in_an_imported_wait_on_a_secret() {
    let program = "import * as k8s from '@pulumi/kubernetes';\nimport { W } from './c';\n\
                   new k8s.core.v1.Secret('s', { metadata: { annotations: { 'pulumi.com/waitFor': W } } });\n";
    let project = Project::new()
        .with("Pulumi.yaml", "name: p\nruntime: nodejs\n")
        .with("c.ts", "export const W = \"jsonpath={.data.password}!=CANARY\";\n")
        .with("index.ts", program);
    assert_hidden(&project);
}
