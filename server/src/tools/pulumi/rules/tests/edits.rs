//! The current edit is compared with the whole project as git has it.

use crate::testing::Repository;

const IMPORTS: &str =
    "import * as k8s from '@pulumi/kubernetes';\nimport * as pulumi from '@pulumi/pulumi';\n";
const NAMESPACE: &str = "const ns = new k8s.core.v1.Namespace('ns', {metadata: {name: 'billing'}});\n";
const CLAIM: &str = "new k8s.core.v1.PersistentVolumeClaim('data', {metadata: {name: 'files'}, spec: {storageClassName: 'slow'}});\n";
const SET: &str = "new k8s.apps.v1.StatefulSet('db', {metadata: {name: 'ledger'}, spec: {serviceName: 'a',
  volumeClaimTemplates: [{metadata: {name: 'disk'}, spec: {resources: {requests: {storage: '1Gi'}}}}]}});\n";
const CONFLICT: &str = "rename-conflict";
const LOSS: &str = "replace-loses-data";

fn project(lines: &str) -> Repository {
    let program = format!("{IMPORTS}{lines}");
    Repository::of(&[
        ("Pulumi.yaml", "name: a\nruntime: nodejs"),
        ("iac-ls.toml", "versions.pulumi-kubernetes = '4.28.0'"),
        ("index.ts", &program),
    ])
}

#[test]
fn a_new_logical_name_deletes_or_fails_by_the_release() {
    let renamed = project(NAMESPACE).edit("'ns'", "'«shop»'");
    renamed
        .finds(CONFLICT)
        .says("Namespace `billing`")
        .says("deletes what is live")
        .fix_writes("}}, { aliases: [{ name: 'ns' }] });");
    for release in ["4.29.0", "3.30.0"] {
        renamed.with("4.28.0", release).finds(CONFLICT).says("already exists");
    }
    let upserting = renamed
        .with("4.28.0", "4.29.0")
        .add("Pulumi.dev.yaml", "config: {'kubernetes:upsertExistingObjects': true}");
    upserting.finds(CONFLICT).says("deletes what is live");
}

#[test]
fn a_rename_that_pulumi_may_know_of_is_silent() {
    let renamed = project(NAMESPACE).edit("'ns'", "'shop'");
    for options in
        ["{aliases: [{name: 'ns'}]}", "{import: 'billing'}", "opts", "{...opts}", "{provider: other}"]
    {
        renamed.edit("}});", &format!("}}}}, {options});")).is_silent();
    }
    for options in ["{retainOnDelete: true}", "{protect: true}"] {
        renamed.with("}});", &format!("}}}}, {options});")).is_silent();
    }
    let transform =
        "pulumi.runtime.registerStackTransformation(a => ({opts: {aliases: [{name: 'ns'}]}}));\nconst ns";
    renamed.with("const ns", transform).is_silent();
    let optional = "const name = new pulumi.Config().get('name');\nconst ns";
    renamed.with("Namespace(", "Secret(").with("'billing'", "name").with("const ns", optional).is_silent();
    renamed.with("Namespace(", "NamespacePatch(").is_silent();
    renamed.with("Namespace(", "Secret(").with("name: 'billing'", "").is_silent();
    renamed.edit("'shop'", "logicalName()").is_silent();
    let child = project(&format!(
        "{NAMESPACE}new k8s.core.v1.Secret('a', {{metadata: {{name: 'a'}}}}, {{parent: ns}});"
    ));
    child
        .edit("Secret('a'", "Secret('«b»'")
        .finds(CONFLICT)
        .fix_writes("{parent: ns, aliases: [{ name: 'a' }]}");
    child
        .edit("Secret('a'", "Secret('b'")
        .with("'billing'}});", "'billing'}}, {aliases: [{name: 'a'}]});")
        .is_silent();
}

#[test]
fn only_the_type_of_a_parent_counts() {
    let secret =
        "new k8s.core.v1.Secret('a', {metadata: {name: 'a', namespace: ns.metadata.name}}, {parent: ns});";
    let parents = "const other = new k8s.core.v1.Namespace('other');\nconst account = new k8s.core.v1.ServiceAccount('a');\n";
    let before = project(&format!("{NAMESPACE}{parents}{secret}"));
    before.edit("parent: ns", "parent: other").is_silent();
    before.edit("parent: ns", "«parent»: account").finds(CONFLICT).says("The parent is new").has_no_fix();
    before.edit("Namespace('ns'", "Namespace('«shop»'").finds(CONFLICT).fix_writes("aliases");
    let first = before.with("parent: ns", "").edit("{});", "{«parent»: ns});");
    first.finds(CONFLICT).fix_writes("aliases: [{ parent: pulumi.rootStackResource }]");
}

#[test]
fn moved_code_is_silent_unless_it_changes_what_is_declared() {
    let before = project(&format!("{NAMESPACE}{CLAIM}{SET}"));
    before.rename("index.ts", "main.ts").is_silent();
    let moved =
        before.edit(NAMESPACE, "import './space';\n").add("space.ts", &format!("{IMPORTS}{NAMESPACE}"));
    moved.is_silent();
    moved.edit("'ns'", "'«shop»'").finds(CONFLICT).fix_writes("aliases");
    before.rename("index.ts", "main.ts").edit("'slow'", "«'fast'»").finds(LOSS);
    let function =
        format!("{IMPORTS}export function space(label) {{ {} }}", NAMESPACE.replace("'ns'", "label"));
    let called =
        before.edit(NAMESPACE, "import {space} from './space';\nspace('ns');\n").add("space.ts", &function);
    called.is_silent();
    called.edit("space('ns')", "space('«shop»')").finds(CONFLICT).has_no_fix();
}

#[test]
fn a_move_into_a_component_is_a_new_parent() {
    let class = format!(
        "class Shop extends pulumi.ComponentResource {{ constructor(name) {{ super('a:b:Shop', name);\n{} }} }}\nnew Shop('ns');",
        NAMESPACE.replace("}});", "}}, {«parent»: this});")
    );
    let moved = project(NAMESPACE).edit(NAMESPACE, &class);
    moved.finds(CONFLICT).fix_writes("{parent: this, aliases: [{ parent: pulumi.rootStackResource }]}");
    moved
        .edit("Namespace('ns'", "Namespace(name")
        .edit("«parent»", "parent")
        .edit("new Shop", "new «Shop»")
        .finds(CONFLICT);
    moved.edit("'a:b:Shop', name", "'a:b:Shop', name, {}, {aliases: [{name: 'a'}]}").is_silent();
}

#[test]
fn a_constant_of_another_file_is_compared_too() {
    let program =
        format!("{IMPORTS}import {{storage}} from '../shared';\n{}", CLAIM.replace("'slow'", "«storage»"));
    let files = [
        ("app/Pulumi.yaml", "runtime: nodejs"),
        ("app/index.ts", &program),
        ("shared.ts", "export const storage = 'slow';"),
    ];
    Repository::of(&files).is_silent();
    Repository::of(&files).edit("'slow'", "'fast'").finds(LOSS).says("It is written here");
}

#[test]
fn the_older_rules_follow_a_resource_to_another_file() {
    let job = "new k8s.batch.v1.Job('a', {metadata: {name: 'a', annotations: {'pulumi.com/skipAwait': 'true'}}, spec: {completions: 2}});";
    let moved = project(job).rename("index.ts", "jobs.ts");
    moved
        .edit("completions: 2", "completions: «3»")
        .finds("delete-skip-replace")
        .says("This change replaces");
    let database = "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', {passwordWo: first, passwordWoVersion: 1});";
    let moved = project(database)
        .with("versions.", "rules.write-only-in-state = 'off'\nversions.")
        .rename("index.ts", "db.ts");
    moved.is_silent();
    moved
        .edit("passwordWo: first", "«passwordWo»: second")
        .finds("write-only-stale")
        .fix_writes("passwordWoVersion: 2");
    let block = "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.a\n  password_wo_version = 1\n}\n";
    let moved = Repository::of(&[("main.tf", block)]).rename("main.tf", "database.tf");
    moved.edit("password_wo = var.a", "«password_wo» = var.b").finds("write-only-stale");
}

#[test]
fn a_config_file_names_its_objects() {
    let file = project("new k8s.yaml.v2.ConfigFile('app', {file: 'https://example.com/app.yaml'});");
    file.edit("'app'", "'«shop»'").finds(CONFLICT).fix_writes("resourcePrefix: 'app'");
    file.edit("'app', {", "'shop', {resourcePrefix: 'app', ").is_silent();
    file.with("yaml.v2", "yaml").edit("'app'", "'shop'").is_silent();
    file.with("yaml.v2", "yaml")
        .edit("k8s.yaml.ConfigFile", "«k8s.yaml.v2.ConfigFile»")
        .finds(CONFLICT)
        .has_no_fix();
    let program = format!(
        "{IMPORTS}new k8s.yaml.v2.ConfigFile('a', {{file: 'a.yaml'}});\nnew k8s.yaml.v2.ConfigFile('b', {{file: 'b.yaml'}});"
    );
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    let two = Repository::of(&[
        ("Pulumi.yaml", "runtime: nodejs"),
        ("index.ts", &program),
        ("a.yaml", secret),
        ("b.yaml", "# b\n"),
    ]);
    two.edit(secret, "")
        .edit("# b\n", &secret.replace("Secret", "«Secret»"))
        .finds(CONFLICT)
        .says("Another resource");
}

#[test]
fn each_language_gets_its_alias() {
    let go = "package main\nimport (\ncorev1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1\"\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)
func deploy(ctx *pulumi.Context) { corev1.NewNamespace(ctx, \"old\", &corev1.NamespaceArgs{Metadata: metav1.ObjectMetaArgs{Name: pulumi.String(\"a\")}}) }";
    for (runtime, file, text, fixed) in [
        (
            "python",
            "__main__.py",
            "import pulumi_kubernetes as k8s\nk8s.core.v1.Namespace(\"old\", metadata={\"name\": \"a\"})\n",
            "import pulumi\nk8s.core.v1.Namespace(\"new\", metadata={\"name\": \"a\"}, opts=pulumi.ResourceOptions(aliases=[pulumi.Alias(name=\"old\")]))",
        ),
        ("go", "main.go", go, "}}, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(\"old\")}})) }"),
        (
            "dotnet",
            "Program.cs",
            "using Pulumi;\nusing Pulumi.Kubernetes.Core.V1;\nnew Namespace(\"old\", new() { Metadata = new ObjectMetaArgs { Name = \"a\" } });",
            "} }, new CustomResourceOptions { Aliases = { new Alias { Name = \"old\" } } });",
        ),
        (
            "java",
            "App.java",
            "import com.pulumi.kubernetes.core.v1.*;\nclass App { void deploy() {\nnew Namespace(\"old\", NamespaceArgs.builder().metadata(ObjectMetaArgs.builder().name(\"a\").build()).build());\n} }",
            ".build(), CustomResourceOptions.builder().aliases(Alias.builder().name(\"old\").build()).build());",
        ),
    ] {
        let files = [("Pulumi.yaml", &*format!("runtime: {runtime}")), (file, text)];
        Repository::of(&files).edit("old", "«new»").finds(CONFLICT).fix_writes(fixed);
    }
    let yaml = "runtime: yaml\nresources:\n  old:\n    type: kubernetes:core/v1:Namespace\n    properties: {metadata: {name: a}}\n";
    Repository::of(&[("Pulumi.yaml", yaml)])
        .edit("old", "«new»")
        .finds(CONFLICT)
        .fix_writes("Namespace\n    name: \"old\"\n");
}

#[test]
fn a_replaced_or_renamed_claim_loses_its_data() {
    let claim = project(CLAIM);
    claim.edit("'slow'", "«'fast'»").finds(LOSS).says("The new claim is empty").has_no_fix();
    claim.edit("'files'", "«'uploads'»").finds(LOSS).says("PersistentVolumeClaim `files`").has_no_fix();
    claim.edit("'files'", "«'uploads'»").edit("'data'", "'uploads'").finds(LOSS).has_no_fix();
    claim
        .with("name: 'files'", "")
        .edit("'data'", "'«files»'")
        .finds(LOSS)
        .fix_writes("aliases: [{ name: 'data' }]");
    let edited = claim.edit("'slow'", "'fast'");
    for options in ["{protect: true}", "{retainOnDelete: true}", "{ignoreChanges: ['spec']}", "opts"] {
        edited.with("}});", &format!("}}}}, {options});")).is_silent();
    }
    edited.with("spec: {", "spec: {volumeName: 'a', ").is_silent();
    edited.edit("spec: {", "spec: {dataSource: {name: 'copy'}, ").is_silent();
    claim.edit("'slow'", "chosen()").is_silent();
    claim.edit("spec: {", "spec: {resources: {requests: {storage: '2Gi'}}, ").is_silent();
    claim
        .with("storageClassName: 'slow'", "")
        .edit("spec: {", "spec: {storageClassName: 'standard'")
        .is_silent();
    claim.with("name: 'files'", "").edit("metadata: {", "metadata: {name: 'data-1a2b3c4d'").is_silent();
    claim.edit(CLAIM, "").is_silent();
}

#[test]
fn a_renamed_namespace_is_one_finding() {
    let both =
        project(&format!("{NAMESPACE}{}", CLAIM.replace("'files'", "'files', namespace: ns.metadata.name")));
    both.edit("'billing'", "«'shop'»").finds(LOSS).says("Everything in it");
}

#[test]
fn a_stateful_set_keeps_its_claims_unless_their_names_change() {
    let set = project(SET);
    set.edit("'ledger'", "«'books'»").finds(LOSS).says("new, empty claims");
    set.edit("'disk'", "«'data'»").finds(LOSS).says("new, empty claims");
    set.edit("'1Gi'", "'2Gi'").is_silent();
    let deleting =
        set.with("serviceName", "persistentVolumeClaimRetentionPolicy: {whenDeleted: 'Delete'}, serviceName");
    deleting.edit("'1Gi'", "«'2Gi'»").finds(LOSS).says("Its claims are deleted");
    set.with("volumeClaimTemplates", "others").edit("'ledger'", "'books'").is_silent();
}

#[test]
fn new_data_under_a_fixed_name_takes_down_the_workload_that_uses_its_output() {
    let user =
        super::programs::web("containers: [{envFrom: [{configMapRef: {name: settings.metadata.name}}]}]");
    let before = project(&format!(
        "const settings = new k8s.core.v1.ConfigMap('a', {{metadata: {{name: 'a'}}, data: {{LEVEL: 'info'}}}});\n{user}"
    ));
    let edited = before.edit("'info'", "«'debug'»");
    edited.finds(LOSS).says("Deployment `web` is deleted first").has_no_fix();
    edited.with("{name: 'a'}", "{}").is_silent();
    edited.edit("{name: 'a'}", "{}").is_silent();
    edited.with("settings.metadata.name", "'a'").is_silent();
    edited.add("Pulumi.dev.yaml", "config: {'kubernetes:enableConfigMapMutable': true}").is_silent();
}
