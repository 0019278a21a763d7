//! No output holds a secret's value.

use crate::support::Project;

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
fn in_a_wait_on_a_secret() {
    let wait = "pulumi.com/waitFor: jsonpath=.data.k=CANARY";
    let secret = format!("apiVersion: v1\nkind: Secret\nmetadata:\n  annotations:\n    {wait}\n");
    assert_hidden(&Project::new().with("a.yaml", secret));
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
