//! Options that are merged, and timeouts wherever they stand.

use super::followed::program;
use super::forms::{go, java};
use crate::model::duration::MINUTE;
use crate::testing::Fixture;

const DURATION: &str = "timeout-duration";
const TIMEOUTS: &str = "pulumi.Timeouts(&pulumi.CustomTimeouts{Create: \"30m\"})";

/// Returns the create timeout in minutes, what the delete waits for, and what may override either.
fn shown(fixture: Fixture) -> (Option<i64>, String, Vec<&'static str>) {
    let [create, _, delete] = fixture.waits().pop().unwrap().1;
    (create.timeout.map(|(length, _)| length / MINUTE), delete.waits_for, delete.may_be_overridden_by)
}

fn in_go(before: &str, options: &str) -> Fixture {
    program("go", &format!("func g(opts ...pulumi.ResourceOption) {{\n{before}\nb.NewJob(ctx, \"a\", &b.JobArgs{{}}, {options})\n}}").replace("TIMEOUTS", TIMEOUTS))
}

#[test]
fn what_is_known_is_shown_with_what_may_override_it() {
    for fixture in [
        program("ts", "new Job('a', {}, pulumi.mergeOptions(opts, { customTimeouts: { create: '30m' } }));"),
        program("ts", "new Job('a', {}, { customTimeouts: { create: '30m' }, ...opts });"),
        program("py", "Job('a', opts=opts.merge(ResourceOptions(custom_timeouts=CustomTimeouts('30m'))))"),
        program(
            "py",
            "def f(opts):\n    opts = ResourceOptions.merge(opts, ResourceOptions(custom_timeouts=CustomTimeouts(create='30m')))\n    Job('a', opts=opts)",
        ),
        in_go("opts = append(opts, TIMEOUTS)", "opts..."),
        in_go("", "append([]pulumi.ResourceOption{TIMEOUTS}, opts...)..."),
        in_go("", "pulumi.Composite(TIMEOUTS, other)"),
        program(
            "cs",
            "new Batch.Job(\"a\", new(), CustomResourceOptions.Merge(opts, new() { CustomTimeouts = new() { Create = TimeSpan.FromMinutes(30) } }));",
        ),
        java(
            "new Job(\"a\", null, CustomResourceOptions.merge(opts, O.builder().customTimeouts(T.builder().create(Duration.ofMinutes(30)).build()).build()));",
        ),
    ] {
        let (minutes, delete, hidden) = shown(fixture.clone());
        assert_eq!(
            (minutes, &*delete, hidden.first()),
            (Some(30), "removal, with dependents", Some(&"retainOnDelete")),
            "{}",
            fixture.file().text()
        );
    }
    in_go("", "opts...").waits()[0].1[0].may_be_overridden_by.first().unwrap();
}

#[test]
fn options_that_are_all_seen_or_conditional() {
    assert_eq!(
        shown(in_go("var own []pulumi.ResourceOption\nown = append(own, TIMEOUTS)", "own...")),
        (Some(30), "removal, with dependents".to_owned(), vec![])
    );
    assert_eq!(
        shown(in_go("if x { opts = append(opts, TIMEOUTS, pulumi.RetainOnDelete(true)) }", "opts...")),
        (None, "unknown".to_owned(), vec![])
    );
    assert_eq!(shown(in_go("opts = append(opts, TIMEOUTS)\nopts = other()", "opts...")).0, Some(10));
}

#[test]
fn hidden_options_still_rule_out_a_finding() {
    go("b.NewJob(ctx, \"a\", &b.JobArgs{Metadata: m.A{Name: pulumi.String(\"a\"), Annotations: pulumi.StringMap{\"pulumi.com/skipAwait\": pulumi.String(\"true\")}}}, opts...)").is_clean();
}

#[test]
fn a_literal_is_checked_wherever_it_stands() {
    for (extension, text) in [
        ("ts", "const t: pulumi.CustomTimeouts = { read: '«1d»' };"),
        ("ts", "new Mine('a', {}, { customTimeouts: { create: '«1d»' } });"),
        ("ts", "args.opts.customTimeouts = { delete: '«1d»' };"),
        ("py", "use(pulumi.CustomTimeouts('5m', '«1d»'))"),
        ("py", "class A:\n    def f(self):\n        return CustomTimeouts(read='«1d»')"),
        ("go", "var t = &pulumi.CustomTimeouts{Update: \"«1d»\"}"),
    ] {
        let found = program(extension, text).finds(DURATION);
        assert!(text.starts_with("var") || found.fixed_text().contains("24h"), "{text}");
    }
    program("cs", "Use(new CustomTimeouts { Create = «TimeSpan.FromMinutes(0)» });").finds(DURATION);
    java("use(CustomTimeouts.builder().create(«Duration.ofMinutes(0)»).build());").finds(DURATION);
    program("ts", "const timeouts = { create: '1d' };").is_clean();
    Fixture::named("a.ts", "use({ customTimeouts: { create: '1d' } });").is_clean();
}

#[test]
fn the_unit_after_a_computed_number() {
    for (extension, text) in [
        ("ts", "new Job('a', {}, { customTimeouts: { create: `${n}«min»` } });"),
        ("ts", "new Job('a', {}, { customTimeouts: { create: n + '« minutes»' } });"),
        ("py", "CustomTimeouts(create=f'{n}«min»')"),
        ("go", "func g() { use(pulumi.CustomTimeouts{Create: fmt.Sprintf(\"%d«min»\", n)}) }"),
    ] {
        let fixed = text.replace("«min»", "m").replace("« minutes»", "m");
        assert_eq!(
            program(extension, text).finds(DURATION).fixed_text(),
            program(extension, &fixed).file().text()
        );
        program(extension, &fixed).is_clean();
    }
    program("py", "CustomTimeouts(create=f'{n}«d»')").finds(DURATION).has_no_fix();
    program("py", "N = 1\nCustomTimeouts(create=«f'{N}d'»)").finds(DURATION).has_no_fix();
    program("py", "CustomTimeouts(f'{n}s', f'{n}{unit}', f'{n}h30m', f'{n}0m')").is_clean();
    let yaml = "resources:\n  a:\n    type: aws:s3:Bucket\n    options:\n      customTimeouts:\n        create: ${n}«min»";
    Fixture::named("Pulumi.yaml", yaml).finds(DURATION).safely_becomes(&yaml.replace("«min»", "m"));
}

#[test]
fn a_java_resource_without_arguments_gets_them() {
    let class = |imports: &str, arguments: &str| {
        format!(
            "import com.pulumi.kubernetes.batch.v1.Job;\n{imports}class A {{ Job j = new Job({arguments}); }}"
        )
    };
    let imports = "import com.pulumi.kubernetes.batch.v1.JobArgs;\nimport com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;\nimport java.util.Map;\n";
    let inputs = "JobArgs.builder().metadata(ObjectMetaArgs.builder().annotations(Map.of(\"pulumi.com/timeoutSeconds\", \"1200\")).build()).build()";
    Fixture::named("A.java", &class("", "‸\"a\""))
        .acts("Set a timeout", &class(imports, &format!("\"a\", {inputs}")));
    Fixture::named("A.java", &class("", "‸\"a\", null, o"))
        .acts("Set a timeout", &class(imports, &format!("\"a\", {inputs}, o")));
}
