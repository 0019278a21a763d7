//! Transforms, rendering providers and retained parents, in every language.

use super::followed::program;
use crate::testing::Fixture;

const RACE: &str = "delete-skip-replace";

/// Makes a Job with `options`, after the statements `before`. Without either, the Job gets a [`RACE`] finding.
fn job(extension: &str, before: &str, options: &str) -> Fixture {
    let text = match extension {
        "ts" => {
            "BEFORE\nnew Job('a', { metadata: { name: 'a', annotations: { SKIP: 'true' } } }, { OPTIONS });"
        }
        "py" => {
            "import pulumi\nimport pulumi_kubernetes as k8s\nBEFORE\nJob('a', metadata={'name': 'a', 'annotations': {SKIP: 'true'}}, opts=pulumi.ResourceOptions(OPTIONS))"
        }
        "go" => {
            "func g() {\nBEFORE\nb.NewJob(ctx, \"a\", &b.JobArgs{Metadata: &m.A{Name: pulumi.String(\"a\"), Annotations: pulumi.StringMap{SKIP: pulumi.String(\"true\")}}}, OPTIONS)\n}"
        }
        "cs" => {
            "BEFORE\nnew Batch.Job(\"a\", new() { Metadata = new() { Name = \"a\", Annotations = { [SKIP] = \"true\" } } }, new CustomResourceOptions { OPTIONS });"
        }
        _ => {
            "void g() {\nBEFORE\nnew Job(\"a\", JobArgs.builder().metadata(M.builder().name(\"a\").annotations(Map.of(SKIP, \"true\")).build()).build(), CustomResourceOptions.builder()OPTIONS.build());\n}"
        }
    };
    let text = text
        .replace("SKIP", "\"pulumi.com/skipAwait\"")
        .replace("BEFORE", before)
        .replace("OPTIONS", options);
    program(extension, &text).beside("Pulumi.yaml", "")
}

/// Each way to give a transform: the language, the statements before and the options. `@` is the key that it sets.
const TRANSFORMS: [(&str, &str, &str); 17] = [
    ("ts", "", "transforms: [a => ({ ...a, props: { ...a.props, metadata: { @: x } } })]"),
    (
        "ts",
        "function set(o) { o.@ = x; }\nconst t = a => { set(a.props.metadata); };",
        "transformations: [t]",
    ),
    ("ts", "const p = new Job('p', {}, { transforms: [a => { a.props.metadata.@ = x; }] });", "parent: p"),
    ("ts", "new App('p', { transforms: [a => { a.props.metadata.@ = x; }] });", "parent: this"),
    ("ts", "pulumi.runtime.registerResourceTransform(a => { a.props.metadata.@ = x; });", ""),
    ("py", "def t(a):\n    # No annotations.\n    a.props['metadata']['@'] = x", "transforms=[t]"),
    ("py", "p = Job('p', opts=pulumi.ResourceOptions(transformations=[lambda a: put(a, '@')]))", "parent=p"),
    ("py", "pulumi.runtime.register_stack_transformation(lambda a: put(a, '@'))", ""),
    (
        "go",
        "t := func(a *A) *R { a.Props[\"@\"] = x; return nil }",
        "pulumi.Transforms([]pulumi.ResourceTransform{t})",
    ),
    ("go", "NewApp(ctx, pulumi.Transformations([]T{func(a *A) { a.Props[\"@\"] = x }}))", "opts..."),
    ("go", "ctx.RegisterStackTransformation(func(a *A) *R { a.Props[\"@\"] = x; return nil })", ""),
    ("cs", "", "ResourceTransformations = { a => Put(a, \"@\") }"),
    ("cs", "Result T(Args a) { return Put(a, \"@\"); }", "ResourceTransforms = { T }"),
    ("cs", "Run(new StackOptions { ResourceTransforms = { a => Put(a, \"@\") } });", ""),
    ("java", "", ".resourceTransformations(a -> put(a, \"@\"))"),
    (
        "java",
        "new App(ComponentResourceOptions.builder().resourceTransforms(a -> put(a, \"@\")).build());",
        ".parent(this)",
    ),
    (
        "java",
        "Pulumi.withOptions(StackOptions.builder().resourceTransformations(a -> put(a, \"@\")).build());",
        "",
    ),
];

#[test]
fn a_finding_that_a_transform_may_make_untrue_is_left_out() {
    for (extension, before, options) in TRANSFORMS {
        let rules =
            |key| job(extension, &before.replace('@', key), &options.replace('@', key)).example_rules();
        assert_eq!(rules("annotations"), [""; 0], "{before} {options}");
        // Hidden options alone make the delete unknown.
        if options != "opts..." {
            assert_eq!(rules("labels"), [RACE], "{before} {options}");
        }
    }
    job("ts", "import { t } from '@corp/lib';", "transforms: [t]").is_clean();
    assert_eq!(job("ts", "", "transforms: []").example_rules(), [RACE]);
}

#[test]
fn a_transform_in_another_file_counts() {
    let register = |key: &str| {
        format!(
            "import {{ put }} from './put';\npulumi.runtime.registerStackTransformation(a => put(a.props.{key}));"
        )
    };
    let with = |name: &str, key: &str, helper: &str| {
        let helper = format!("export function put(o) {{ o.{helper} = 1; }}");
        let folder = name.trim_end_matches("index.ts");
        job("ts", "", "").beside(name, &register(key)).beside(&format!("{folder}put.ts"), &helper)
    };
    with("index.ts", "tags", "annotations").is_clean();
    with("lib/index.ts", "spec", "team").is_clean();
    assert_eq!(with("index.ts", "tags", "team").example_rules(), [RACE]);
    assert_eq!(
        with("other/index.ts", "spec", "team").beside("other/Pulumi.yaml", "").example_rules(),
        [RACE]
    );
}

#[test]
fn an_option_counts_in_the_same_spellings_in_every_file() {
    for name in
        ["register_stack_transformation", "_register_stack_transformation", "Register_Stack_Transformation"]
    {
        let code = format!("{name}(lambda a: put(a, 'annotations'))");
        job("py", &code, "").is_clean();
        job("py", "", "").beside("other.py", &code).is_clean();
    }
}

#[test]
fn only_a_real_comment_hides_the_words_of_a_transform() {
    for code in ["n = 4 // 2", "n = ' # '", "n = ' /* '"] {
        let transform = format!("def t(a):\n    put(a, 'labels'); {code}; put(a, 'annotations')");
        job("py", &transform, "transforms=[t]").is_clean();
    }
    let commented = "def t(a):\n    #annotations\n    put(a, 'labels')";
    assert_eq!(job("py", commented, "transforms=[t]").example_rules(), [RACE]);
}

#[test]
fn a_transform_of_another_resource_does_not_count() {
    let other = "new Job('b', {}, { transforms: [t] });";
    for options in ["", "parent: this"] {
        assert_eq!(job("ts", other, options).example_rules(), [RACE]);
    }
}

#[test]
fn a_mistake_in_a_value_stays_under_a_transform() {
    let text = "new Job('a', { metadata: { annotations: WAIT⟨'condition=«Ready»'⟩ } }, { transforms: [t] });";
    program("ts", text).finds("wait-for-condition");
}

#[test]
fn a_group_passes_on_its_transforms_and_its_provider() {
    let object = "{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'a' } }";
    let text = "`\napiVersion: batch/v1\nkind: Job\nmetadata: {name: a, annotations: {pulumi.com/skipAwait: 'true'}}\n`";
    for inputs in [format!("skipAwait: true, objs: [{object}]"), format!("yaml: {text}")] {
        let group = |more: &str, options: &str| {
            let provider = "const render = new k8s.Provider('p', { renderYamlToDirectory: 'out' });";
            program(
                "ts",
                &format!("{provider}\nnew k8s.yaml.ConfigGroup('a', {{ {inputs}{more} }}, {{ {options} }});"),
            )
        };
        assert_eq!(group("", "").example_rules(), [RACE]);
        group(", transformations: [t]", "").is_clean();
        group("", "transforms: [t]").is_clean();
        group("", "provider: render").is_clean();
    }
}

#[test]
fn a_provider_that_renders_waits_for_nothing() {
    for (extension, provider, input, options) in [
        ("ts", "const p = new k8s.Provider('p', { @ });", "renderYamlToDirectory: 'out'", "provider: p"),
        ("py", "p = k8s.Provider('p', @)", "render_yaml_to_directory=folder", "provider=p"),
        (
            "go",
            "p, _ := k.NewProvider(ctx, \"p\", &k.ProviderArgs{@})",
            "RenderYamlToDirectory: out",
            "pulumi.Provider(p)",
        ),
        (
            "cs",
            "var p = new Pulumi.Kubernetes.Provider(\"p\", new() { @ });",
            "RenderYamlToDirectory = \"out\"",
            "Provider = p",
        ),
        (
            "java",
            "var p = new com.pulumi.kubernetes.Provider(\"p\", ProviderArgs.builder()@.build());",
            ".renderYamlToDirectory(\"out\")",
            ".provider(p)",
        ),
    ] {
        let rendering = provider.replace('@', input);
        job(extension, &rendering, options).is_clean();
        assert!(job(extension, &rendering, options).waits().is_empty());
        assert_eq!(job(extension, &rendering, "").example_rules(), [RACE], "{extension}");
        assert_eq!(
            job(extension, &provider.replace('@', ""), options).example_rules(),
            [RACE],
            "{extension}"
        );
    }
}

#[test]
fn only_a_provider_that_may_always_render_counts() {
    let rendering = "export const p = new k8s.Provider('p', { renderYamlToDirectory: 'out' });";
    job("ts", "import { p } from './p';", "provider: p").beside("p.ts", rendering).is_clean();
    job("ts", &format!("{rendering}\nconst n = new Job('n', {{}}, {{ provider: p }});"), "parent: n")
        .is_clean();
    for before in [
        format!("{rendering}\nconst q = new k8s.Provider('q', {{ context: 'a' }});"),
        "const q = new k8s.Provider('q', { renderYamlToDirectory: render ? 'out' : undefined });".to_owned(),
    ] {
        assert_eq!(job("ts", &before, "provider: q").example_rules(), [RACE], "{before}");
    }
    let configured =
        job("ts", "", "").beside("Pulumi.a.yaml", "config:\n  kubernetes:renderYamlToDirectory: out\n");
    configured.is_clean();
    assert_eq!(configured.beside("Pulumi.b.yaml", "").example_rules(), [RACE]);
}

#[test]
fn other_tools_still_read_a_rendered_object() {
    let text = "const provider = new k8s.Provider('p', { renderYamlToDirectory: 'out' });\n\
        new Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': 'condition=Ready', 'argocd.argoproj.io/sync-wave': '«a»' } } }, { provider });";
    program("ts", text).finds("annotation-value");
}

#[test]
fn a_yaml_program_may_render_too() {
    let rules = |provider: &str, options: &str| {
        let text = format!(
            "resources:\n  a:\n    type: kubernetes:batch/v1:Job\n    options: {{{options}}}\n    properties:\n      \
             metadata: {{name: a, annotations: {{pulumi.com/skipAwait: 'true'}}}}\n  \
             p: {{type: 'pulumi:providers:kubernetes', {provider}}}\n"
        );
        Fixture::named("Pulumi.yaml", &text).example_rules()
    };
    let (rendering, named) = ("properties: {renderYamlToDirectory: out}", "provider: '${p}'");
    assert_eq!(rules(rendering, named), [""; 0]);
    assert_eq!(rules(&format!("defaultProvider: true, {rendering}"), ""), [""; 0]);
    assert_eq!(rules(rendering, ""), [RACE]);
    assert_eq!(rules("properties: {context: a}", named), [RACE]);
}

#[test]
fn a_parent_that_cannot_be_seen_may_be_retained() {
    let child = job("ts", "", "parent: this");
    assert_eq!(child.example_rules(), [RACE]);
    child.beside("index.ts", "new App('a', { retainOnDelete: true });").is_clean();
}
