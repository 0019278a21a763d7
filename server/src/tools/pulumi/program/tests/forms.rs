//! The ways in which each language's users write these values.

use crate::testing::Fixture;

const CONDITION: &str = "wait-for-condition";
const VALUE: &str = "annotation-value";

fn framed(file: &str, before: &str, text: &str, after: &str) -> Fixture {
    Fixture::framed(file, (before.to_owned(), "", after.to_owned()), text)
}

pub fn typescript(text: &str) -> Fixture {
    framed(
        "a.ts",
        "import * as k8s from \"@pulumi/kubernetes\";\nconst Job = k8s.batch.v1.Job;\n",
        text,
        "\n",
    )
}

pub fn python(text: &str) -> Fixture {
    framed("a.py", "from pulumi_kubernetes.batch.v1 import Job\n", text, "\n")
}

const GO: &str = "package a\nimport (\n\tb \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/batch/v1\"\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\nfunc f() {\n";

pub fn go(text: &str) -> Fixture {
    framed("a.go", GO, text, "\n}\n")
}

pub fn csharp(text: &str) -> Fixture {
    framed("a.cs", "using Batch = Pulumi.Kubernetes.Batch.V1;\n", text, "\n")
}

pub fn java(text: &str) -> Fixture {
    framed(
        "A.java",
        "import com.pulumi.kubernetes.batch.v1.*;\nclass A { static final String K = \"pulumi.com/waitFor\"; void f() {\n",
        text,
        "\n} }\n",
    )
}

/// Each text ties `condition=«Ready»` to a Job, and can be fixed where it is written.
fn each_is_tied_to_the_job(fixture: fn(&str) -> Fixture, texts: &[&str]) {
    for text in texts {
        fixture(text).finds(CONDITION).with_fix("Change").becomes(&text.replace("«Ready»", "Complete"));
    }
}

#[test]
fn typescript_forms() {
    each_is_tied_to_the_job(
        typescript,
        &[
            "const P = 'pulumi.com/'; const annotations = { [P + 'waitFor']: `condition=«Ready»` } as const;\nnew Job('a', { metadata: { annotations } });",
            "const c = '«Ready»'; const common = { 'pulumi.com/waitFor': `condition=${c}` };\nnew Job('a', { metadata: { annotations: { ...common, ...other() } } });",
            "new Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': x ? 'condition=Failed' : '\\x63ondition=«Ready»' } } });",
            "new Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': JSON.stringify(['condition=Failed', 'condition=«Ready»']) } } });",
            "const a = {}; if (x) a['pulumi.com/waitFor'] = 'condition=«Ready»';\nnew Job('a', { metadata: { annotations: a } });",
            "import { JobPatch as J } from '@pulumi/kubernetes/batch/v1';\nnew J('a', { metadata: { annotations: { 'pulumi.com/waitFor': 'condition=«Ready»' } } });",
            "new k8s.apiextensions.CustomResource('a', { apiVersion: 'batch/v1', kind: 'Job', metadata: { annotations: { 'pulumi.com/waitFor': 'condition=«Ready»' } } });",
            "new k8s.yaml.v2.ConfigGroup('a', { yaml: `\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: ${name}\n  annotations:\n    pulumi.com/waitFor: condition=«Ready»\n` });",
        ],
    );
}

#[test]
fn python_forms() {
    each_is_tied_to_the_job(
        python,
        &[
            "K = 'pulumi.com/' 'waitFor'\nJob('a', metadata=dict(annotations={'a': 'b'} | {K: r'condition=«Ready»'}))",
            "import json\nbase = {'pulumi.com/waitFor': json.dumps(['condition=«Ready»'])}\nJob(resource_name='a', metadata={'annotations': {**base}})",
            "Job('a', JobInitArgs(metadata=ObjectMetaArgs(annotations={'pulumi.com/waitFor': '''condition=«Ready»'''})))",
            "import pulumi_kubernetes.apps\nimport pulumi_kubernetes.batch\npulumi_kubernetes.batch.v1.Job('a', metadata={'annotations': {'pulumi.com/waitFor': 'condition=«Ready»'}})",
        ],
    );
    python("a = {'pulumi.com/waitFor': f'jsonpath=«.a»'}")
        .finds("wait-for-syntax")
        .safely_becomes("a = {'pulumi.com/waitFor': f'jsonpath={{.a}}'}");
}

#[test]
fn go_forms() {
    each_is_tied_to_the_job(
        go,
        &[
            "const k = \"pulumi.com/waitFor\"\nb.NewJob(ctx, \"a\", &b.JobArgs{Metadata: m.ObjectMetaArgs{Annotations: pulumi.ToStringMap(map[string]string{k: `condition=«Ready»`})}})",
            "a := pulumi.StringMap{}\na[\"pulumi.com/waitFor\"] = pulumi.StringPtr(\"condition=\" + \"«Ready»\")\n_, err := b.NewJob(ctx, \"a\", &b.JobArgs{Metadata: &m.ObjectMetaArgs{Annotations: a}}, opts...)",
        ],
    );
    go("a := pulumi.Map{\"pulumi.com/patchForce\": «pulumi.Bool(true)»}")
        .finds("annotation-not-string")
        .safely_becomes("a := pulumi.Map{\"pulumi.com/patchForce\": pulumi.String(\"true\")}");
}

#[test]
fn csharp_forms() {
    each_is_tied_to_the_job(
        csharp,
        &[
            "new Batch.Job(\"a\", new JobArgs { Metadata = new() { Annotations = new InputMap<string> { [\"pulumi.com/waitFor\"] = @\"condition=«Ready»\" } } });",
            "var a = new Dictionary<string, string>();\na.Add(\"pulumi.com/waitFor\", \"\"\"\n    condition=«Ready»\n    \"\"\");\nBatch.Job j = new(\"a\", new() { Metadata = new() { Annotations = a } });",
            "new Pulumi.Kubernetes.Batch.V1.Job(\"a\", new() { Metadata = new() { Annotations = { { Keys.Wait, $\"condition=«Ready»\" } } } });\nclass Keys { public const string Wait = \"pulumi.com/waitFor\"; }",
        ],
    );
}

#[test]
fn java_forms() {
    each_is_tied_to_the_job(
        java,
        &[
            "new Job(\"a\", JobArgs.builder().metadata(M.builder().annotations(Map.ofEntries(Map.entry(K, \"condition=«Ready»\"))).build()).build());",
            "var a = new HashMap<String, String>();\na.put(A.K, \"\"\"\n    condition=«Ready»\"\"\");\nnew Job(\"a\", JobArgs.builder().metadata(M.builder().annotations(a).build()).build());",
        ],
    );
}

#[test]
fn pulumi_yaml_forms() {
    let program = |variables: &str, value: &str| {
        let resource = "resources:\n  a:\n    type: kubernetes:batch/v1:Job\n    properties:\n      metadata:\n        annotations: ";
        Fixture::named("Main.yaml", &format!("variables: {variables}\n{resource}{value}\n"))
    };
    program("{a: {pulumi.com/waitFor: condition=«Ready»}}", "${a}").finds(CONDITION);
    program("{c: «Ready»}", "{pulumi.com/waitFor: 'condition=${c}'}").finds(CONDITION);
    program("{}", "{pulumi.com/waitFor: {fn::toJSON: [condition=«Ready»]}}").finds(CONDITION);
    program("{}", "{pulumi.com/waitFor: 'condition=${other.name}', pulumi.com/skipAwait: {fn::join: []}}")
        .is_clean();
    program("{}", "{pulumi.com/patchForce: «yes»}").finds(VALUE);
    Fixture::named("Pulumi.dev.yaml", "config:\n  «kubernetes:skipAwait»: 'true'\n")
        .finds("unreleased-feature");
}

#[test]
fn what_is_computed_reassigned_or_shadowed_is_unknown() {
    let job = "new Job('a', { metadata: { annotations: { 'pulumi.com/timeoutSeconds': t } } });";
    for text in [
        "let t = '5m'; t = other(); JOB",
        "const t = '5m'; function f(t) { JOB }",
        "const t = '5m'; for (const t of all) { JOB }",
        "{ const t = '5m'; } JOB",
        "const t = `${a}m`; JOB",
        "const t = t; JOB",
    ] {
        typescript(&text.replace("JOB", job)).is_clean();
    }
    typescript(&format!("const t = 'ok'; {{ const t = '«5m»'; {job} }}")).finds(VALUE);
    let job = "Job('a', metadata={'annotations': {'pulumi.com/timeoutSeconds': t}})";
    for text in [
        "t = '5m'\nif x:\n  t = '5'\nJOB",
        "t = '5m'\ndef f():\n  global t\n  t = '5'\nJOB",
        "t = '5m'\n[JOB for t in all]",
    ] {
        python(&text.replace("JOB", job)).is_clean();
    }
}

#[test]
fn a_map_that_may_change_proves_nothing_absent() {
    let job = "new Job('a', { metadata: { name: 'a', annotations: a } });";
    for change in
        ["addPolicy(a);", "delete a['pulumi.com/skipAwait'];", "a[key] = value;", "Object.assign(a, more);"]
    {
        typescript(&format!("const a = {{ 'pulumi.com/skipAwait': 'true' }}; {change} {job}")).is_clean();
    }
}

#[test]
fn annotations_without_a_resource_get_the_checks_that_need_no_kind() {
    typescript("(o) => { o.metadata.annotations['pulumi.com/timeoutSeconds'] = '«5m»'; }").finds(VALUE);
    typescript("helper({ 'pulumi.com/timeoutSeconds': '«5m»', 'pulumi.com/waitFor': 'condition=Ready' });")
        .finds(VALUE);
    typescript("// 'pulumi.com/skipAwait': 1\nconst links = { 'pulumi.com/docs': 'https://pulumi.com/skipAwait' }, s = 'pulumi.com/waitfor';").is_clean();
    Fixture::named("a.ts", "import { Job } from './mine';\nnew Job('a', { metadata: { name: 'a', annotations: { 'pulumi.com/skipAwait': 'true' } } });").is_clean();
}

#[test]
fn a_groups_skip_await_counts_for_its_children() {
    typescript("new k8s.yaml.v2.ConfigGroup('a', { skipAwait: «true», objs: [{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'a' } }] });").finds("delete-skip-replace");
    typescript("new k8s.yaml.ConfigGroup('a', { skipAwait: true, yaml: ['{apiVersion: batch/v1, kind: «Job», metadata: {name: a}}'] });").finds("delete-skip-replace");
}

#[test]
fn options_of_any_provider() {
    let bucket = |timeout| {
        format!(
            "import * as aws from '@pulumi/aws';\nnew aws.s3.Bucket('a', {{}}, {{ customTimeouts: {{ create: '{timeout}' }} }});"
        )
    };
    Fixture::named("a.ts", &bucket("«1d»")).finds("timeout-duration").safely_becomes(&bucket("24h"));
    typescript("new Job('a', { metadata: { annotations: { '«pulumi.com/waitFor»': 'x' } } }, { version: '4.17.0' });").finds("needs-newer-version").says("`version` option");
}

#[test]
fn a_shared_constant_is_not_changed_for_one_use() {
    typescript("const on = true; use(on); new Job('a', { metadata: { annotations: { 'pulumi.com/patchForce': «on» } } });")
        .finds("annotation-not-string")
        .safely_becomes("const on = true; use(on); new Job('a', { metadata: { annotations: { 'pulumi.com/patchForce': String(on) } } });");
    typescript("const t = '«5m»'; sleep(t); new Job('a', { metadata: { annotations: { 'pulumi.com/timeoutSeconds': t } } });").finds(VALUE).has_no_fix();
    typescript("const metadata = { name: 'a' }; new Job('b', { metadata }); new Job('‸a', { metadata });")
        .lacks_action("Set a timeout");
}

#[test]
fn new_metadata_is_written_as_each_languages_users_would() {
    let (title, key) = ("Set a timeout", "\"pulumi.com/timeoutSeconds\"");
    typescript("new Job(‸\"a\", {\n  spec,\n});").acts(title, &format!("new Job(\"a\", {{\n  spec,\n  metadata: {{\n    annotations: {{\n      {key}: \"1200\",\n    }},\n  }},\n}});"));
    python("Job(‸\"a\", spec=s)")
        .acts(title, &format!("Job(\"a\", spec=s, metadata={{\"annotations\": {{{key}: \"1200\"}}}})"));
    let import = "\n\tmetav1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1\"\n)";
    Fixture::named("a.go", &format!("{GO}b.NewJobPatch(‸ctx, \"a\", &b.JobPatchArgs{{}})\n}}")).acts(
        title,
        &format!("{}b.NewJobPatch(ctx, \"a\", &b.JobPatchArgs{{Metadata: &metav1.ObjectMetaPatchArgs{{Annotations: pulumi.StringMap{{{key}: pulumi.String(\"1200\")}}}}}})\n}}", GO.replace("\n)", import)),
    );
    let using = "using Pulumi.Kubernetes.Batch.V1;\n";
    Fixture::named("a.cs", &format!("{using}new Job(‸\"a\", new() {{ Spec = s }});")).acts(
        title,
        &format!("{using}using Pulumi.Kubernetes.Types.Inputs.Meta.V1;\nnew Job(\"a\", new() {{ Spec = s, Metadata = new ObjectMetaArgs {{ Annotations = {{ {{ {key}, \"1200\" }} }} }} }});"),
    );
    let class = |imports: &str, calls: &str| {
        format!(
            "import com.pulumi.kubernetes.batch.v1.Job;\n{imports}class A {{ Job j = new Job(\"a\", JobArgs.builder(){calls}.build()); }}"
        )
    };
    Fixture::named("A.java", &class("", "‸")).acts(
        title,
        &class(
            "import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;\nimport java.util.Map;\n",
            &format!(".metadata(ObjectMetaArgs.builder().annotations(Map.of({key}, \"1200\")).build())"),
        ),
    );
}

#[test]
fn a_map_that_changes_between_uses_is_tied_to_neither() {
    let job = "Job('a', metadata={'annotations': dict(a)})";
    python(&format!("a = {{}}\na['pulumi.com/waitFor'] = 'condition=Ready'\nhelper(dict(a))\na['pulumi.com/waitFor'] = 'condition=Complete'\n{job}")).is_clean();
    python(&format!("a = {{}}\n{job}\na['pulumi.com/waitFor'] = 'condition=Ready'")).is_clean();
}

#[test]
fn a_table_of_keys_is_no_map_of_annotations() {
    typescript("const managed = { 'pulumi.com/skipAwait': true }; managed[key] === true;").is_clean();
    typescript("const b = { 'pulumi.com/skipAwait': 'true', 'pulumi.com/waitFor': 'condition=A' }; const { 'pulumi.com/skipAwait': _, ...rest } = b;").is_clean();
    python("b = {'pulumi.com/timeoutSeconds': 600}\nuse({k: str(v) for k, v in b.items()})").is_clean();
}

#[test]
fn a_map_that_is_emptied_keeps_no_padding() {
    typescript("new Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': 'condition=«Ready»' } } });")
        .finds(CONDITION)
        .becomes("new Job('a', { metadata: {} });");
}

#[test]
fn no_edit_breaks_the_code_around_it() {
    let wait = "{ metadata: { annotations: { 'pulumi.com/waitFor': w } } }";
    typescript(&format!(
        "const w = 'condition=«Ready»'; new Job('a', {wait}); new k8s.core.v1.Pod('b', {wait});"
    ))
    .finds(CONDITION)
    .with_fix("Change")
    .has_no_fix();
    let annotations =
        "pulumi.StringMap{\"«upjet.crossplane.io/read-timeout»\": pulumi.String(strconv.Itoa(1))}";
    let text = format!(
        "{}b.NewJob(ctx, \"a\", &b.JobArgs{{Metadata: m.A{{Annotations: {annotations}}}}}, pulumi.Protect(true))\n}}",
        GO.replace("(\n", "(\n\"strconv\"\n")
    );
    Fixture::named("a.go", &text).finds("annotation-no-effect").has_no_fix();
    python("a = \\\n  {'pulumi.com/patchForce': Tr‸ue}")
        .acts("Ignore", "# iac-ls: ignore[annotation-not-string]\na = \\\n  {'pulumi.com/patchForce': True}");
}

#[test]
fn completion_where_the_entry_is_not_yet_there() {
    let job = |entries: &str| {
        format!("new Batch.Job(\"a\", new() {{ Metadata = new() {{ Annotations = {{ {entries} }} }} }});")
    };
    csharp(&job("‸")).completes("pulumi.com/waitFor", &job("{ \"pulumi.com/waitFor\", \"‸\" }"));
    csharp(&job("[\"a\"] = \"b\", ‸"))
        .completes("pulumi.com/waitFor", &job("[\"a\"] = \"b\", [\"pulumi.com/waitFor\"] = \"‸\""));
    typescript("o.annotations['pul‸']")
        .completes("pulumi.com/waitFor", "o.annotations['pulumi.com/waitFor'] = '‸'");
    python("Job('a', metadata={'annotations': {\n'pul‸'\n'a': 'b'}})").completes(
        "pulumi.com/waitFor",
        "Job('a', metadata={'annotations': {\n'pulumi.com/waitFor': '‸'\n'a': 'b'}})",
    );
    go("b.NewJob(ctx, \"a\", &b.JobArgs{Metadata: m.A{Annotations: pulumi.StringMap{\n\"pulumi.com/waitFor\": pulumi.String(\"condition=‸\"\n}}})").completion("Complete");
    python("Job('a', opts=ResourceOptions.merge(o, ResourceOptions(custom_timeouts=CustomTimeouts(create='«1d»'))))").finds("timeout-duration");
}

#[test]
fn a_resource_without_inputs_gets_them() {
    let title = "Set a timeout";
    let inputs = "{ metadata: { annotations: { \"pulumi.com/timeoutSeconds\": \"1200\" } } }";
    typescript("new Job(‸\"a\");").acts(title, &format!("new Job(\"a\", {inputs});"));
    typescript("new Job(‸\"a\", undefined, {});").acts(title, &format!("new Job(\"a\", {inputs}, {{}});"));
    for (fixture, written) in [
        (go("b.NewJob(‸ctx, \"a\", nil)"), "&b.JobArgs{Metadata: "),
        (csharp("new Batch.Job(‸\"a\", new());"), "new() { Metadata = "),
    ] {
        assert!(
            fixture.actions().iter().any(|action| action.title.starts_with(title)
                && action.edits[0].edits[0].text.starts_with(written))
        );
    }
    let program = "resources:\n  a:\n    type: kubernetes:core/v1:Namespace";
    Fixture::named("Pulumi.yaml", &format!("{program}‸\n"))
        .acts(title, &format!("{program}\n    properties:\n      metadata:\n        annotations:\n          pulumi.com/timeoutSeconds: \"1200\"\n"));
}
