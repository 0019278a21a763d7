//! Values are followed into the functions and components that declare resources.

use super::programs::{finds, is_silent, program};
use crate::testing::project_finds;

const APP: &str = "function app(name, annotations, opts) {\n  return new k8s.apps.v1.Deployment(name, {metadata: {name, annotations}}, opts);\n}\n";
const WRONG_WAIT: &str = "{'pulumi.com/waitFor': 'condition=«Ready»'}";

const WORKER: &str = "export class Worker extends pulumi.ComponentResource {
  constructor(name, args, opts) {
    super('a:b:Worker', name, {}, opts);
    this.secretName = args.secretName;
    new k8s.core.v1.Pod(name, {spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: this.secretName, key: args.key}}}]}]}}, {parent: this});
  }
}";

#[test]
fn an_argument_is_checked_for_the_kind_that_gets_it() {
    program(&format!("{APP}app('web', {WRONG_WAIT});")).finds("wait-for-condition").has_no_fix();
    finds(
        "wait-for-condition",
        &format!("import {{app}} from './app';\napp('web', {WRONG_WAIT});"),
        &[("app.ts", &format!("export {APP}"))],
    );
}

#[test]
fn a_declaration_that_the_arguments_may_avoid_is_not_followed() {
    for guard in
        ["if (name === 'web') return;\n  return", "if (name !== 'web')", "return name === 'web' ? null :"]
    {
        is_silent(&format!("{}app('web', {WRONG_WAIT});", APP.replace("return", guard)), &[]);
    }
}

#[test]
fn each_call_is_listed_under_its_own_name() {
    let waits = program(&format!("{APP}app('web', {{}});\napp('api', {{}});")).waits();
    assert_eq!(Vec::from_iter(waits.iter().map(|(row, _)| row.name.as_deref())), [Some("web"), Some("api")]);
}

#[test]
fn a_components_arguments_reach_its_pods() {
    let text = "import {Worker} from './worker';
const db = new k8s.core.v1.Secret('db', {stringData: {url: 'a'}});
new Worker('right', {secretName: db.metadata.name, key: 'url'});
new Worker('wrong', {secretName: db.metadata.name, key: '«uri»'});";
    finds("broken-reference", text, &[("worker.ts", WORKER)]);
}

#[test]
fn a_mistake_in_a_component_is_reported_once() {
    let worker = WORKER
        .replace("args.secretName", "new k8s.core.v1.Secret(name, {stringData: {url: 'a'}}).metadata.name")
        .replace("args.key", "'«uri»'");
    let calls = "new Worker('a', {});\nnew Worker('b', {});";
    assert_eq!(finds("broken-reference", &format!("{worker}\n{calls}"), &[]).matches("no key").count(), 1);
    finds(
        "broken-reference",
        &format!("import {{Worker}} from './worker';\n{calls}"),
        &[("worker.ts", &worker)],
    );
}

#[test]
fn forwarded_options_count_for_each_call_alone() {
    let account = "function account(name, opts) { return new k8s.core.v1.ServiceAccount(name, {metadata: {name}}, opts); }
function pod(serviceAccountName) { return new k8s.core.v1.Pod('a', {spec: {serviceAccountName}}); }\n";
    finds(
        "wait-deadlock",
        &format!("{account}const web = pod('«web»');\naccount('web', {{dependsOn: [web]}});"),
        &[],
    );
    is_silent(
        &format!(
            "{account}const web = pod('web');\npod('api');\naccount('api', {{dependsOn: [web]}});\naccount('web');"
        ),
        &[],
    );
}

#[test]
fn a_go_function_is_followed_past_its_error_checks() {
    let text = r#"package main
import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)
func worker(ctx *pulumi.Context, secret pulumi.StringInput) error {
	if err := prepare(); err != nil {
		return err
	}
	_, err := corev1.NewPod(ctx, "a", &corev1.PodArgs{Spec: corev1.PodSpecArgs{Volumes: corev1.VolumeArray{corev1.VolumeArgs{Secret: corev1.SecretVolumeSourceArgs{SecretName: secret}}}}})
	return err
}
func (shop *Shop) deploy(ctx *pulumi.Context) (err error) {
	shop.db, err = corev1.NewSecret(ctx, "db", nil)
	return «worker(ctx, shop.db.ID())»
}"#;
    project_finds("broken-reference", &[("Pulumi.yaml", "runtime: go"), ("main.go", text)]);
}

#[test]
fn a_package_of_the_same_workspace_is_followed_and_an_installed_one_is_not() {
    let text = format!("import {{app}} from '@shop/lib';\napp('web', {WRONG_WAIT});");
    let library = format!("export {APP}");
    for (wanted, is_local) in
        [("workspace:*", true), ("*", true), ("file:packages/lib", true), ("^1.0.0", false)]
    {
        let root =
            format!(r#"{{"workspaces": ["packages/*"], "dependencies": {{"@shop/lib": "{wanted}"}}}}"#);
        let others = [
            ("package.json", &*root),
            ("packages/lib/package.json", r#"{"name": "@shop/lib"}"#),
            ("packages/lib/src/index.ts", &library),
        ];
        if is_local {
            finds("wait-for-condition", &text, &others);
        } else {
            is_silent(&text, &others);
        }
    }
}

#[test]
fn a_go_module_that_is_replaced_by_a_folder_is_followed() {
    let library = r#"package lib
import batchv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/batch/v1"
func Job(ctx *pulumi.Context, suspend pulumi.Bool) { batchv1.NewJob(ctx, "a", &batchv1.JobArgs{Spec: batchv1.JobSpecArgs{Suspend: suspend}}) }"#;
    project_finds(
        "never-ready",
        &[
            ("app/Pulumi.yaml", "runtime: go"),
            ("app/go.mod", "module example.com/app\nreplace example.com/lib => ../lib\n"),
            (
                "app/main.go",
                "package main\nimport \"example.com/lib\"\nfunc deploy(ctx *pulumi.Context) { lib.Job(ctx, «pulumi.Bool(true)») }",
            ),
            ("lib/job.go", library),
        ],
    );
}

#[test]
fn a_components_field_leads_to_its_own_resource() {
    let secrets = "export class Secrets {
  db: k8s.core.v1.Secret;
  constructor(key) { this.db = new k8s.core.v1.Secret('db', {stringData: {[key]: 'a'}}); }
}
export const from = (secret, key) => ({secretKeyRef: {name: secret.metadata.name, key}});";
    let text = "import {Secrets, from} from './secrets';
const one = new Secrets('url'), other = new Secrets('token');
new k8s.core.v1.Pod('a', {spec: {containers: [{env: [{valueFrom: from(one.db, 'url')}, {valueFrom: from(other.db, '«url»')}]}]}});";
    finds("broken-reference", text, &[("secrets.ts", secrets)]);
}

#[test]
fn a_go_list_that_a_function_literal_builds_is_read() {
    let text = r#"package main
import corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
func deploy(ctx *pulumi.Context) {
	db, _ := corev1.NewSecret(ctx, "db", nil)
	corev1.NewPod(ctx, "a", &corev1.PodArgs{Spec: corev1.PodSpecArgs{Volumes: func() corev1.VolumeArrayOutput {
		volumes := corev1.VolumeArray{}
		if wanted {
			volumes = append(volumes, corev1.VolumeArgs{Secret: corev1.SecretVolumeSourceArgs{SecretName: «db.ID()».ToStringOutput()}})
		}
		return volumes.ToVolumeArrayOutput()
	}()}})
}"#;
    project_finds("broken-reference", &[("Pulumi.yaml", "runtime: go"), ("main.go", text)]);
}

#[test]
fn a_method_gets_its_arguments_and_the_fields_of_its_own_object() {
    let class = "export class App {
  constructor(key) { this.key = key; }
  from(secret) { return {secretKeyRef: {name: secret.metadata.name, key: this.key}}; }
  job(suspend) { return new k8s.batch.v1.Job('a', {spec: {suspend}}); }
  secret(name) { return new k8s.core.v1.Secret(name, {stringData: {[this.key]: 'a'}}); }
}";
    let start = "import {App} from './app';\nconst one = new App('url'), other = new App('token');\n";
    finds("never-ready", &format!("{start}one.job(«true»);\none.job(false);"), &[("app.ts", class)]);
    let pod = |user: &str| {
        format!(
            "{start}const db = one.secret('db');\nnew k8s.core.v1.Pod('a', {{spec: {{containers: [{{env: [{{valueFrom: {user}.from(db)}}]}}]}}}});"
        )
    };
    finds("broken-reference", &pod("other").replace("token", "«token»"), &[("app.ts", class)]);
    is_silent(&pod("one"), &[("app.ts", class)]);
}

#[test]
fn a_local_python_or_csharp_dependency_is_followed() {
    let library = "import pulumi_kubernetes as k8s\ndef job(suspend):\n    k8s.batch.v1.Job('a', spec={'suspend': suspend})\n";
    for (file, text, is_local) in [
        ("app/requirements.txt", "pulumi\n-e ../libs/shop\n", true),
        ("app/pyproject.toml", "tool.uv.sources.shop.workspace = true", true),
        ("app/pyproject.toml", "tool.poetry.dependencies.shop.path = '../libs/shop'", true),
        ("app/requirements.txt", "shop==1.0", false),
    ] {
        let program = format!("from shop import job\njob({})\n", if is_local { "«True»" } else { "True" });
        let files = [
            ("pyproject.toml", "tool.uv.workspace.members = ['app', 'libs/*']"),
            ("libs/shop/pyproject.toml", "project.name = 'shop'"),
            ("libs/shop/src/shop/__init__.py", library),
            ("app/Pulumi.yaml", "runtime: python"),
            ("app/__main__.py", &program),
            (file, text),
        ];
        project_finds("never-ready", &files);
    }
    let library = "using Pulumi.Kubernetes.Batch.V1;\nclass Jobs { public static void Add(bool idle) { new Job(\"a\", new() { Spec = new JobSpecArgs { Suspend = idle } }); } }";
    let files = [
        ("App/Pulumi.yaml", "runtime: dotnet"),
        (
            "App/App.csproj",
            r#"<Project><ItemGroup><ProjectReference Include="..\Lib\Lib.csproj" /></ItemGroup></Project>"#,
        ),
        ("App/Program.cs", "Jobs.Add(«true»);"),
        ("Lib/Jobs.cs", library),
    ];
    project_finds("never-ready", &files);
}
