//! Helm releases and components, in every language.

use crate::analysis::Severity;
use crate::ide::FixScope;
use crate::testing::Fixture;

/// A Release with `INPUTS` after its chart, and `OPTIONS`.
struct Program {
    file: &'static str,
    text: &'static str,
    /// This and the next fields each spell one input, with the separator before it.
    skip_await: &'static str,
    wait_for_jobs: &'static str,
    timeout: &'static str,
    /// The input `values`, in which `ENTRY` stands for the one annotation.
    values: &'static str,
    entry: &'static str,
    custom_timeouts: &'static str,
}

const PROGRAMS: [Program; 6] = [
    Program {
        file: "index.ts",
        text: "import * as k8s from \"@pulumi/kubernetes\";\nnew k8s.helm.v3.Release(\"a\", { chart: \"x\"INPUTS }, {OPTIONS});\n",
        skip_await: ", skipAwait: true",
        wait_for_jobs: ", «waitForJobs»: true",
        timeout: ", timeout: 1800",
        values: ", values: { annotations: {ENTRY} }",
        entry: "\"KEY\": \"VALUE\"",
        custom_timeouts: "«customTimeouts»: { create: \"30m\", delete: \"5m\" }",
    },
    Program {
        file: "__main__.py",
        text: "import pulumi\nimport pulumi_kubernetes as k8s\nk8s.helm.v3.Release(\"a\", opts=pulumi.ResourceOptions(OPTIONS), chart=\"x\"INPUTS)\n",
        skip_await: ", skip_await=True",
        wait_for_jobs: ", «wait_for_jobs»=True",
        timeout: ", timeout=1800",
        values: ", values={\"annotations\": {ENTRY}}",
        entry: "\"KEY\": \"VALUE\"",
        custom_timeouts: "«custom_timeouts»=pulumi.CustomTimeouts(create=\"30m\")",
    },
    Program {
        file: "main.go",
        text: "package main\nimport (\n\thelmv3 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3\"\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\nfunc f(ctx *pulumi.Context) {\n\thelmv3.NewRelease(ctx, \"a\", &helmv3.ReleaseArgs{Chart: pulumi.String(\"x\")INPUTS}, OPTIONS)\n}\n",
        skip_await: ", SkipAwait: pulumi.Bool(true)",
        wait_for_jobs: ", «WaitForJobs»: pulumi.Bool(true)",
        timeout: ", Timeout: pulumi.Int(1800)",
        values: ", Values: pulumi.Map{\"annotations\": pulumi.Map{ENTRY}}",
        entry: "\"KEY\": pulumi.String(\"VALUE\")",
        custom_timeouts: "pulumi.«Timeouts»(&pulumi.CustomTimeouts{Create: \"30m\"})",
    },
    Program {
        file: "Program.cs",
        text: "using Pulumi;\nusing Pulumi.Kubernetes.Apps.V1;\nusing Pulumi.Kubernetes.Helm.V3;\nvar a = new Release(\"a\", new() { Chart = \"x\"INPUTS }, new CustomResourceOptions {OPTIONS});\n",
        skip_await: ", SkipAwait = true",
        wait_for_jobs: ", «WaitForJobs» = true",
        timeout: ", Timeout = 1800",
        values: ", Values = { [\"annotations\"] = new Dictionary<string, string> {ENTRY} }",
        entry: "[\"KEY\"] = \"VALUE\"",
        custom_timeouts: "«CustomTimeouts» = new() { Create = TimeSpan.FromMinutes(30) }",
    },
    Program {
        file: "App.java",
        text: "import com.pulumi.kubernetes.helm.v3.Release;\nimport java.util.Map;\nclass App { void f() {\n  new Release(\"a\", ReleaseArgs.builder().chart(\"x\")INPUTS.build(), CustomResourceOptions.builder()OPTIONS.build());\n} }\n",
        skip_await: ".skipAwait(true)",
        wait_for_jobs: ".«waitForJobs»(true)",
        timeout: ".timeout(1800)",
        values: ".values(Map.of(\"annotations\", Map.of(ENTRY)))",
        entry: "\"KEY\", \"VALUE\"",
        custom_timeouts: ".«customTimeouts»(CustomTimeouts.builder().create(Duration.ofMinutes(30)).build())",
    },
    Program {
        file: "Pulumi.yaml",
        text: "resources:\n  a:\n    type: kubernetes:helm.sh/v3:Release\n    properties:\n      chart: xINPUTS\n    options: {protect: false, OPTIONS}\n",
        skip_await: "\n      skipAwait: true",
        wait_for_jobs: "\n      «waitForJobs»: true",
        timeout: "\n      timeout: 1800",
        values: "\n      values: {annotations: {ENTRY}, replicas: 1}",
        entry: "\"KEY\": \"VALUE\"",
        custom_timeouts: "«customTimeouts»: {create: 30m}",
    },
];

impl Program {
    fn text(&self, inputs: &[&str], options: &str) -> String {
        self.text.replace("INPUTS", &inputs.concat()).replace("OPTIONS", options)
    }

    fn with(&self, inputs: &[&str], options: &str) -> Fixture {
        Fixture::named(self.file, &self.text(inputs, options))
    }

    fn annotated(&self, key: &str, value: &str) -> String {
        self.values.replace("ENTRY", &self.entry.replace("KEY", key).replace("VALUE", value))
    }
}

fn typescript(rest: &str) -> Fixture {
    Fixture::named("index.ts", &format!("import * as k8s from '@pulumi/kubernetes';\n{rest}\n"))
}

#[test]
fn custom_timeouts_become_the_releases_timeout() {
    for program in PROGRAMS {
        let found = program.with(&[], program.custom_timeouts).finds("setting-no-effect");
        let fixed = Fixture::named(program.file, found.fixed_text());
        assert_eq!(fixed.hints(), ["30m: waits for its objects, but not Jobs"], "{}", program.file);
        fixed.is_clean();
        program
            .with(&[program.timeout], program.custom_timeouts)
            .finds("setting-no-effect")
            .says("its `timeout` input decides");
        program.with(&[program.timeout], "").is_clean();
    }
}

#[test]
fn jobs_are_not_awaited_with_skip_await() {
    for program in PROGRAMS {
        program
            .with(&[program.skip_await, program.wait_for_jobs], "")
            .finds("setting-no-effect")
            .becomes(&program.text(&[program.skip_await], ""));
        let only_jobs = program.with(&[&program.wait_for_jobs.replace(['«', '»'], "")], "");
        assert_eq!(only_jobs.hints(), ["5m: waits for its objects, and its Jobs"], "{}", program.file);
        only_jobs.is_clean();
    }
}

#[test]
fn only_a_timeout_in_the_values_moves_to_the_release() {
    for program in PROGRAMS {
        for (key, value, hint) in [
            ("«pulumi.io/timeoutSeconds»", "900", "15m: waits for its objects, but not Jobs"),
            ("«pulumi.com/timeoutSeconds»", "10m", "10m: waits for its objects, but not Jobs"),
        ] {
            let found = program.with(&[&program.annotated(key, value)], "").finds("annotation-no-effect");
            let fixed = Fixture::named(program.file, found.fixed_text());
            assert_eq!(fixed.hints(), [hint], "{}", program.file);
            fixed.is_clean();
        }
        // `skipAwait` on the Release would skip the wait for all its other objects too.
        let found = program
            .with(&[&program.annotated("«pulumi.com/skipAwait»", "true")], "")
            .finds("annotation-no-effect");
        assert!(!found.fixed_text().to_lowercase().contains("await"), "{}", program.file);
        // The value is never parsed, so its own mistake is not reported.
        for (key, value) in [
            ("«pulumi.com/waitFor»", "nonsense"),
            ("«pulumi.com/skipAwait»", "Yes"),
            ("«pulumi.com/skipAwait»", "ready"),
        ] {
            program
                .with(&[&program.annotated(key, value)], "")
                .finds("annotation-no-effect")
                .says(&format!("Remove `{}`", key.trim_end_matches('»').rsplit('/').next().unwrap()));
        }
    }
}

#[test]
fn pulumi_applies_what_is_in_a_chart_or_may_be_elsewhere() {
    let annotations = "{ 'pulumi.com/skipAwait': 'true' }";
    for rest in [
        format!("new k8s.helm.v3.Chart('a', {{ values: {{ annotations: {annotations} }} }});"),
        format!(
            "export const annotations = {annotations};\nnew k8s.helm.v3.Release('a', {{ values: {{ annotations }} }});"
        ),
        format!(
            "new k8s.helm.v3.Release('a', {{ values: {{ name: deploy({{ annotations: {annotations} }}) }} }});"
        ),
    ] {
        typescript(&rest).is_clean();
    }
}

#[test]
fn atomic_turns_the_wait_back_on() {
    typescript("new k8s.helm.v3.Release('a', { atomic: true, «skipAwait»: true });")
        .finds("setting-no-effect");
    typescript("new k8s.helm.v3.Release('a', { atomic: f(), skipAwait: true });").is_clean();
    typescript("new k8s.helm.v3.Release('a', { waitForJobs: true, skipAwait: f() });").is_clean();
}

#[test]
fn a_component_keeps_its_options_from_4_7() {
    for class in
        ["helm.v3.Chart", "helm.v4.Chart", "yaml.ConfigFile", "yaml.v2.ConfigGroup", "kustomize.Directory"]
    {
        let text = format!("new k8s.{class}('a', {{}}, {{ «customTimeouts»: {{ create: '30m' }} }});");
        typescript(&text).finds("setting-no-effect").says("transform").has_no_fix();
        typescript(&text.replace(['«', '»'], "")).provider("4.6.1").is_clean();
    }
}

#[test]
fn shared_options_are_reported_at_the_release() {
    typescript(
        "const options = { customTimeouts: { create: '30m' } };\n\
         new k8s.batch.v1.Job('a', {}, options);\nnew «k8s.helm.v3.Release»('a', {}, options);",
    )
    .finds("setting-no-effect");
}

#[test]
fn what_each_operation_waits_for() {
    let objects = "its objects, but not Jobs";
    let removal = "removal of its objects";
    for (arguments, create, delete, seconds) in [
        ("{}", objects, removal, Some(300)),
        ("{ timeout: 0 }", objects, removal, Some(300)),
        ("{ timeout: f() }", objects, removal, None),
        ("{ skipAwait: true }", "nothing but hooks", "nothing but hooks", Some(300)),
        ("{ skipAwait: true, timeout: 900 }", "nothing but hooks", "nothing but hooks", Some(900)),
        ("{ skipAwait: true, disableWebhooks: true }", "nothing", "nothing but hooks", None),
        ("{ skipAwait: true, atomic: true, waitForJobs: true, timeout: 9 }", objects, removal, Some(9)),
        ("{ waitForJobs: f() }", "its objects, and perhaps its Jobs", removal, Some(300)),
        ("{ ...f() }", "unknown", "unknown", None),
        ("{}, { retainOnDelete: true }", objects, "nothing, as it is not deleted", Some(300)),
    ] {
        let listed = typescript(&format!("new k8s.helm.v3.Release('a', {arguments});")).waits();
        let (entry, [on_create, _, on_delete]) = &listed[0];
        assert_eq!((entry.kind.as_str(), entry.name.as_deref()), ("Release", Some("a")));
        assert_eq!((&*on_create.waits_for, &*on_delete.waits_for), (create, delete), "{arguments}");
        assert_eq!(on_create.timeout.map(|(length, _)| length / 1_000_000_000), seconds, "{arguments}");
    }
}

#[test]
fn actions_add_the_releases_own_inputs() {
    for program in PROGRAMS {
        let file = program.with(&[], "").file();
        let on_type = program.with(&[], "").waits()[0].0.offset;
        let titles: Vec<_> = file.insertions(on_type, true).into_iter().map(|action| action.title).collect();
        let expected = [
            "Wait for this Release's Jobs too",
            "Set a timeout for this Release",
            "Do not wait for this Release's objects",
        ];
        assert_eq!(titles, expected, "{}", program.file);
        assert!(file.hover(on_type).unwrap().markdown.contains("Helm waits for"));
        assert!(program.with(&[program.skip_await], "").file().insertions(on_type, true).is_empty());
    }
}

#[test]
fn a_hover_in_the_values_promises_nothing() {
    let file = typescript(
        "new k8s.helm.v3.Release('a', { values: { annotations: { 'pulumi.com/timeoutSeconds': '90' } } });",
    )
    .file();
    let hover = file.hover(file.text().find("90").unwrap()).unwrap().markdown;
    assert!(hover.contains("Here it has no effect") && !hover.contains("1 minute"), "{hover}");
}

#[test]
fn a_fix_neither_shortens_a_wait_nor_drops_a_condition_or_the_intent() {
    let longer = "{ '«pulumi.com/timeoutSeconds»': '900' }";
    for (rule, rest) in [
        ("setting", "{ chart: 'x' }, { «customTimeouts»: { delete: '1m' } }".to_owned()),
        ("setting", "args, { «customTimeouts»: { create: '30m' } }".to_owned()),
        ("annotation", "{ values: { annotations: { '«pulumi.com/timeoutSeconds»': '60' } } }".to_owned()),
        ("setting", "{ timeout: 60 }, { «customTimeouts»: { create: '30m' } }".to_owned()),
        ("annotation", format!("{{ values: {{ annotations: prod ? {{}} : {longer} }} }}")),
    ] {
        typescript(&format!("new k8s.helm.v3.Release('a', {rest});"))
            .finds(&format!("{rule}-no-effect"))
            .has_no_fix();
    }
    let timeouts = "a: { annotations: { 'pulumi.com/timeoutSeconds': '60' } }, b: { annotations: { 'pulumi.com/timeoutSeconds': '1200' } }";
    let several = format!(
        "new k8s.helm.v3.Release('a', {{ values: {{ {timeouts} }} }}, {{ customTimeouts: {{ create: '15m' }} }});"
    );
    let (fixed, _) = typescript(&several).file().fix_all(FixScope::Unsafe(Severity::Hint)).unwrap();
    assert!(fixed.text().contains("timeout: 1200"), "{}", fixed.text());
}

#[test]
fn no_append_is_left_with_nothing_to_add() {
    let before = "package main\nimport (\n\th \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3\"\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\nfunc f(opts ...pulumi.ResourceOption) {\n\th.NewRelease(ctx, \"a\", &h.ReleaseArgs{Timeout: pulumi.Int(600)}, ";
    let options = "append(opts, pulumi.«Timeouts»(&pulumi.CustomTimeouts{Create: \"10m\"}))";
    Fixture::framed("a.go", (before.to_owned(), "", "...)\n}\n".to_owned()), options)
        .finds("setting-no-effect")
        .becomes("opts");
}

#[test]
fn an_upgrades_hooks_have_a_switch_of_their_own() {
    let python =
        "import pulumi_kubernetes as k8s\nk8s.helm.v3.Release('a', skip_await=True, disable_crd_hooks=True)";
    for fixture in [
        typescript("new k8s.helm.v3.Release('a', { skipAwait: true, disableCRDHooks: true });"),
        Fixture::named("a.py", python),
    ] {
        let steps = fixture.waits().remove(0).1.map(|step| (step.waits_for, step.timeout.is_some()));
        let hooks = || "nothing but hooks".to_owned();
        assert_eq!(steps, [(hooks(), true), ("nothing".to_owned(), false), (hooks(), false)]);
    }
}
