use super::programs::{finds, is_silent, program, web};
use crate::testing::{Fixture, manifest, project_finds};

const RULE: &str = "broken-reference";
const SECRET: &str =
    "const db = new k8s.core.v1.Secret('db', {metadata: {name: 'db'}, stringData: {url: 'hunter2'}});\n";

fn reading(reference: &str) -> String {
    web(&format!("containers: [{{env: [{{valueFrom: {{secretKeyRef: {{{reference}}}}}}}]}}]"))
}

fn mounting(name: &str) -> String {
    web(&format!(
        "containers: [{{volumeMounts: [{{name: 'a'}}]}}], volumes: [{{name: 'a', secret: {{secretName: {name}}}}}]"
    ))
}

#[test]
fn a_missing_key_by_name_by_output_and_across_files() {
    for name in [
        "'db'",
        "db.metadata.name",
        "db.metadata.apply(m => m.name)",
        "pulumi.interpolate`${db.metadata.name}`",
    ] {
        let user = reading(&format!("name: {name}, key: '«uri»'"));
        let said = finds(RULE, &format!("{SECRET}{user}"), &[]);
        assert!(said.contains("Write `url`") && !said.contains("hunter2"), "{said}");
        finds(
            RULE,
            &format!("import {{db}} from './db';\n{user}"),
            &[("db.ts", &format!("export {SECRET}"))],
        );
        is_silent(&format!("{SECRET}{}", user.replace("uri", "url")), &[]);
    }
}

#[test]
fn equal_unknown_names_match() {
    let component = |declared: &str, used: &str| {
        let secret = SECRET.replace("name: 'db'", &format!("name: {declared}"));
        format!(
            "function app(name, args) {{\nconst own = args.a ?? 'a';\n{secret}{}}}",
            reading(&format!("name: {used}, key: '«token»'"))
        )
    };
    for same in ["name", "args.secret", "`${name}-db`", "own"] {
        finds(RULE, &component(same, same), &[]);
    }
    for (one, other) in [("name", "args.name"), ("`${name}-db`", "`${name}-api`"), ("next(1)", "next(1)")] {
        is_silent(&component(one, other), &[]);
    }
}

#[test]
fn a_key_that_may_come_from_elsewhere_is_silent() {
    let user = reading("name: 'db', key: 'token'");
    finds(RULE, &format!("{SECRET}{}", user.replace("token", "«token»")), &[]);
    for (old, new) in [
        ("{url: 'hunter2'}", "{url: 'a', ...more}"),
        ("{url: 'hunter2'}", "load()"),
        ("{url: 'hunter2'}", "{}"),
        ("{url: 'hunter2'}", "{url: 'a'}, data: {token: 'YQ=='}"),
        ("{url: 'hunter2'}", "{url: 'a'}, type: 'kubernetes.io/service-account-token'"),
        ("name: 'db'", "name: 'db', annotations: {'generator.example.com/fill': 'token'}"),
        ("name: 'db'", "name: 'db', namespace: 'other'"),
        ("name: 'db'", "name: 'other'"),
        ("name: 'db'", "name: 'db', annotations: {'pulumi.com/patchForce': 'true'}"),
        ("'hunter2'}})", "'a'}}, {ignoreChanges: ['data']})"),
        ("'hunter2'}})", "'a'}}, {provider: otherCluster()})"),
        ("'hunter2'}})", "'a'}}, {transformations: [addKeys]})"),
    ] {
        is_silent(&format!("{}{user}", SECRET.replace(old, new)), &[]);
    }
    for other in [
        "new k8s.core.v1.SecretPatch('more', {metadata: {name: 'db'}, stringData: {token: 'a'}});",
        "new k8s.apiextensions.CustomResource('more', {apiVersion: 'a.io/v1', kind: 'A', spec: {target: {name: 'db'}}});",
        "new k8s.batch.v1.Job('fill', {spec: {template: {spec: {containers: [{args: ['kubectl patch secret/db']}]}}}});",
        "if (isProduction) { new k8s.core.v1.Secret('other', {metadata: {name: 'db'}, stringData: {token: 'a'}}); }",
    ] {
        is_silent(&format!("{SECRET}{user}{other}"), &[]);
    }
    is_silent(&format!("if (a) {{ {SECRET} }} else {{ {user} }}"), &[]);
    is_silent(&format!("{SECRET}{}", reading("name: 'db', key: 'uri', optional: true")), &[]);
    is_silent(
        &format!(
            "{SECRET}{}",
            web("volumes: [{name: 'a', secret: {secretName: 'db', items: [{key: 'uri'}]}}]")
        ),
        &[],
    );
}

#[test]
fn an_id_is_no_name() {
    assert!(finds(RULE, &format!("{SECRET}{}", mounting("«db.id»")), &[]).contains("`namespace/name`"));
    is_silent(&format!("{SECRET}{}", mounting("db.id.apply(id => id.split('/')[1])")), &[]);
    is_silent(&format!("const db = new random.RandomPet('db');\n{}", mounting("db.id")), &[]);
}

#[test]
fn a_logical_name_does_not_find_an_auto_named_object() {
    let text = format!("new k8s.core.v1.Secret('db', {{}});\n{}", mounting("'«db»'"));
    assert!(finds(RULE, &text, &[]).contains("random suffix"));
    is_silent(&text, &[("Pulumi.dev.yaml", "config:\n  pulumi:autonaming: {mode: verbatim}")]);
    is_silent(&text.replace("'db', {}", "'db', {}, {import: 'default/db'}"), &[]);
    is_silent(&format!("{text}new k8s.helm.v3.Release('db', {{chart: 'postgresql'}});"), &[]);
    is_silent(&format!("{text}new k8s.core.v1.Secret('other', {{metadata: {{name: chosen()}}}});"), &[]);
}

#[test]
fn a_near_miss_of_a_name_that_nothing_uses() {
    let project = |declared: &str, used: &str| {
        SECRET.replace("name: 'db'", &format!("name: '{declared}'")) + &mounting(&format!("'«{used}»'"))
    };
    assert!(finds(RULE, &project("db-password", "db-pasword"), &[]).contains("Write `db-password`"));
    for (declared, used) in [
        ("db-ro", "db-rw"),
        ("config-1", "config-2"),
        ("worker", "workers"),
        ("workers", "worker"),
        ("oauth-login", "auth-login"),
        ("mysql-login", "mssql-login"),
        ("cache", "cached"),
        ("db", "elsewhere"),
    ] {
        is_silent(&project(declared, used), &[]);
    }
    let other_user = mounting("'db-password'").replace("const web", "const other");
    is_silent(&(project("db-password", "db-pasword") + &other_user), &[]);
}

#[test]
fn a_near_miss_of_a_label_that_nothing_selects() {
    let service = |app: &str| {
        format!("new k8s.core.v1.Service('{}', {{spec: {{selector: {{app: '{app}'}}}}}});\n", app.len())
    };
    assert!(finds(RULE, &(web("") + &service("«stroe»")), &[]).contains("Write `store`"));
    is_silent(&(web("") + &service("stroe") + &service("store")), &[]);
    is_silent(&(web("") + &service("elsewhere")), &[]);
}

#[test]
fn a_probe_needs_its_containers_port() {
    let probing = |probe: &str, ports: &str, port: &str| {
        web(&format!("containers: [{{ports: {ports}, {probe}: {{httpGet: {{port: '{port}'}}}}}}]"))
    };
    let ports = "[{name: 'metrics'}]";
    program(&probing("readinessProbe", ports, "«metrcs»")).finds(RULE).becomes(&probing(
        "readinessProbe",
        ports,
        "metrics",
    ));
    program(&probing("startupProbe", "[{name: 'https'}]", "«http»")).finds(RULE).has_no_fix();
    let shared = web("containers: [{ports: [{name: 'metrics'}], readinessProbe: probe}]");
    program(&format!("const probe = {{httpGet: {{port: '«metrcs»'}}}};\n{shared}")).finds(RULE).has_no_fix();
    program(&probing("livenessProbe", ports, "http")).is_clean();
    for hidden in ["ports()", "[{name: 'a'}, ...more]", "[{name: chosen}]"] {
        program(&probing("readinessProbe", hidden, "http")).is_clean();
    }
}

const MANIFEST: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - env: [{valueFrom: {secretKeyRef: {name: db, key: «uri»}}}]\n      readinessProbe: {tcpSocket: {port: «web»}}\n";

#[test]
fn a_manifest_counts_where_it_is_applied_as_written() {
    let applying =
        |rest: &str| format!("{SECRET}new k8s.yaml.v2.ConfigFile('a', {{file: 'pod.yaml'}}{rest});");
    finds(RULE, &applying(""), &[("pod.yaml", MANIFEST)]);
    let unmarked = MANIFEST.replace(['«', '»'], "");
    is_silent(&applying(", {transforms: [change]}"), &[("pod.yaml", &unmarked)]);
    is_silent(SECRET, &[("pod.yaml", &unmarked)]);
}

#[test]
fn a_python_key_keeps_its_underscores() {
    let text = |key: &str| {
        format!(
            "import pulumi_kubernetes as k8s\ndb = k8s.core.v1.Secret('db', string_data={{'db_url': 'a'}})\nk8s.core.v1.Pod('a', spec={{'containers': [{{'env': [{{'value_from': {{'secret_key_ref': {{'name': db.metadata.name, 'key': '{key}'}}}}}}]}}]}})"
        )
    };
    for key in ["db_url", "«dbUrl»"] {
        project_finds(RULE, &[("Pulumi.yaml", "runtime: python"), ("__main__.py", &text(key))]);
    }
}

#[test]
fn a_probes_port_completes_and_leads_to_its_name() {
    let pod = |port: &str| -> Fixture {
        manifest(
            "Pod",
            &format!(
                "spec:\n  containers:\n    - ports: [{{name: http}}, {{name: metrics}}]\n      livenessProbe:\n        httpGet:\n          port: {port}"
            ),
        )
    };
    assert_eq!(pod("‸").labels(), ["http", "metrics"]);
    assert_eq!(pod("m‸").labels(), ["metrics"]);
    pod("http‸").is_finished();
    let (file, cursor) = (pod("met‸rics").file(), pod("met‸rics").cursor());
    assert_eq!(
        Vec::from_iter(file.definitions(cursor).iter().map(|place| place.span.start)),
        [file.text().find("metrics").unwrap()]
    );
}

#[test]
fn a_program_outside_every_project_is_checked_by_itself() {
    let start = "import * as k8s from '@pulumi/kubernetes';\n";
    project_finds(RULE, &[("a.ts", &format!("{start}{SECRET}{}", reading("name: 'db', key: '«uri»'")))]);
    project_finds(
        RULE,
        &[("a.ts", &format!("{start}new k8s.core.v1.Secret('db', {{}});\n{}", mounting("'db'")))],
    );
}

#[test]
fn a_list_has_what_is_appended_before_it_is_read() {
    let item = "{valueFrom: {secretKeyRef: {name: db.metadata.name, key: '«uri»'}}}";
    let user = web("containers: [{env}]");
    for steps in
        ["env.push(ITEM);", "if (a) env.push(ITEM);\nif (b) env.push({}, ...more);", "env = [...env, ITEM];"]
    {
        finds(RULE, &format!("{SECRET}let env = [];\n{}\n{user}", steps.replace("ITEM", item)), &[]);
    }
    is_silent(&format!("{SECRET}let env = [];\n{user}env.push({item});"), &[]);
    is_silent(&format!("{SECRET}let env = [];\nif (a) {{ env.push({item}); }} else {{ {user} }}"), &[]);
    is_silent(&format!("{SECRET}let env = [{item}];\nenv.pop();\n{user}"), &[]);
    let python = format!(
        "import pulumi_kubernetes as k8s\ndb = k8s.core.v1.Secret('db')\nvolumes = []\nvolumes.append({0})\nvolumes.extend([{0}])\nk8s.core.v1.Pod('a', spec={{'volumes': volumes}})",
        "{'secret': {'secret_name': «db.id»}}"
    );
    project_finds(RULE, &[("Pulumi.yaml", "runtime: python"), ("__main__.py", &python)]);
}

#[test]
fn a_port_may_be_appended_after_its_list_is_read() {
    let container = "const ports = [{name: 'grpc'}];\nconst container = {ports, readinessProbe: {tcpSocket: {port: '«http»'}}};\n";
    let user = web("containers: [container]");
    finds(RULE, &format!("{container}{user}"), &[]);
    is_silent(&format!("{container}ports.push({{name: 'http'}});\n{user}"), &[]);
}
