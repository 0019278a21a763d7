use crate::analysis::Severity;
use crate::testing::Fixture;

const RULE: &str = "never-ready";
const HEAD: &str = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  compositeTypeRef: {apiVersion: example.com/v1, kind: XShop}\n";
const AUTO: &str = "  - step: ready\n    functionRef: {name: auto}\n";
const CONFIG: &str = "apiVersion: helm.crossplane.io/v1beta1\nkind: «ProviderConfig»";
const MAP: &str = "apiVersion: v1\nkind: «ConfigMap»";
const NAME: &str = "gotemplating.fn.crossplane.io/composition-resource-name";

fn step(input: &str, indent: &'static str, lines: &str, later: &str) -> Fixture {
    let before =
        format!("{HEAD}  mode: Pipeline\n  pipeline:\n  - step: render\n    input:\n      {input}\n{indent}");
    Fixture::framed("a.yaml", (before, indent, format!("\n{later}")), lines)
}

fn patches(base: &str, later: &str) -> Fixture {
    let lines = format!("- name: a\n  base:\n    {}", base.replace('\n', "\n    "));
    step("apiVersion: pt.fn.crossplane.io/v1beta1\n      resources:", "      ", &lines, later)
}

fn go(lines: &str, later: &str) -> Fixture {
    step(
        "apiVersion: gotemplating.fn.crossplane.io/v1beta1\n      inline:\n        template: |",
        "          ",
        lines,
        later,
    )
}

fn kcl(lines: &str, later: &str) -> Fixture {
    step("apiVersion: krm.kcl.dev/v1alpha1\n      spec:\n        source: |", "          ", lines, later)
}

fn named(object: &str, name: &str) -> String {
    format!("{object}\nmetadata:\n  annotations:\n    {NAME}: {name}")
}

fn plain(text: &str) -> String {
    text.replace(['«', '»'], "")
}

trait Pinned {
    fn auto_ready(self, tag: &str) -> Self;
}

impl Pinned for Fixture {
    fn auto_ready(self, tag: &str) -> Self {
        let package = format!("example.com/contrib/function-auto-ready:{tag}");
        self.in_workspace_with(&format!("apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {{name: auto}}\nspec: {{package: '{package}'}}"))
    }
}

#[test]
fn the_default_check_needs_a_ready_condition() {
    let fixed = |base: &str| patches(base, "").finds(RULE).fixed_text().to_owned();
    assert!(
        fixed(CONFIG).ends_with("kind: ProviderConfig\n        readinessChecks:\n          - type: None\n")
    );
    assert!(fixed("apiVersion: pkg.crossplane.io/v1\nkind: «Provider»").contains("type: Healthy"));
    assert!(fixed("apiVersion: batch/v1\nkind: «Job»").contains("type: Complete"));
    patches("apiVersion: apps/v1\nkind: «Deployment»", "").finds(RULE).says("0.6.0").has_no_fix();
    for base in [
        "apiVersion: s3.aws.upbound.io/v1beta1\nkind: Bucket",
        "apiVersion: example.com/v1\nkind: ProviderConfig",
        "apiVersion: v1\nkind: Pod",
    ] {
        patches(base, "").is_clean();
    }
}

#[test]
fn auto_ready_is_known_by_its_package_and_release() {
    patches(MAP, AUTO).auto_ready("v0.5.2").finds(RULE).says("before 0.6.0");
    patches(CONFIG, AUTO).auto_ready("latest").finds(RULE);
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: «Role»";
    patches(role, AUTO).auto_ready("v0.7.0").finds(RULE);
    for (base, tag) in [(MAP, "v0.6.0"), (MAP, "latest"), (role, "v0.8.0")] {
        patches(&plain(base), AUTO).auto_ready(tag).is_clean();
    }
    patches(&plain(CONFIG), AUTO).is_clean();
    let package = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Configuration\nspec:\n  dependsOn:\n  - function: example.com/contrib/function-auto-ready\n    version: '>=v0.2.1'";
    let later = AUTO.replace("auto}", "contrib-function-auto-ready}");
    patches(CONFIG, &later).in_workspace_with(package).finds(RULE);
    patches(&plain(MAP), &later).in_workspace_with(package).is_clean();
}

#[test]
fn a_later_step_that_may_mark_it_is_silent() {
    for input in [
        "{apiVersion: example.com/v1}",
        "{apiVersion: pt.fn.crossplane.io/v1beta1, resources: [{name: a, readinessChecks: [{type: None}]}]}",
        "{apiVersion: autoready.fn.crossplane.io/v1beta1}",
        "{apiVersion: krm.kcl.dev/v1alpha1, spec: {source: 'items = f(dcds)'}}",
    ] {
        patches(&plain(CONFIG), &format!("  - input: {input}\n")).is_clean();
    }
    patches(CONFIG, "  - input: {apiVersion: environmentconfigs.fn.crossplane.io/v1beta1}\n").finds(RULE);
}

#[test]
fn a_template_needs_an_annotation_or_a_later_step() {
    let ready = "\n    gotemplating.fn.crossplane.io/ready: \"True\"";
    go(&named(CONFIG, "a"), AUTO)
        .auto_ready("v0.6.0")
        .finds(RULE)
        .becomes(&(named(&plain(CONFIG), "a") + ready));
    go(&format!("{CONFIG}\nmetadata:\n  annotations:\n    {{{{ setResourceNameAnnotation \"a\" }}}}"), AUTO)
        .auto_ready("v0.6.0")
        .finds(RULE);
    let config = "{\n    apiVersion = \"aws.upbound.io/v1beta1\"\n    kind = \"«ProviderConfig»\"\n    metadata.name = \"a\"";
    kcl(&format!("items = [{config}\n}}]"), AUTO).auto_ready("v0.6.0").finds(RULE).becomes(&plain(&format!(
        "items = [{config}\n    metadata.annotations: {{\"krm.kcl.dev/ready\" = \"True\"}}\n}}]"
    )));
    let (config, object) = (plain(config), named(&plain(CONFIG), "a"));
    for silent in [
        go(&format!("{object}{ready}"), ""),
        go(&format!("{object}\n---\n{{{{ if .a }}}}\n{object}{ready}\n{{{{ end }}}}"), AUTO),
        go(
            &format!(
                "{object}\n---\napiVersion: example.com/v1\nkind: XShop\nmetadata:\n  annotations:{ready}"
            ),
            "",
        ),
        kcl(&format!("items = [mark(a) for a in [{config}\n}}]]"), ""),
        kcl(&format!("import helpers\nitems = [{config}\n metadata: helpers.ready()\n}}]"), ""),
    ] {
        silent.auto_ready("v0.6.0").is_clean();
    }
}

#[test]
fn a_pipeline_that_marks_nothing_is_one_finding() {
    let bucket = "apiVersion: s3.aws.upbound.io/v1beta1\nkind: Bucket";
    let text = go(&format!("{}\n---\n{}", named(bucket, "a"), named(bucket, "b")), "")
        .file()
        .text()
        .replace("render", "«render»");
    Fixture::named("a.yaml", &text).finds(RULE).says("2 of the").has_no_fix();
    let step = "  - step: auto-ready\n    functionRef:\n      name: auto\n";
    Fixture::named("a.yaml", &text).auto_ready("v0.6.0").finds(RULE).becomes(&(plain(&text) + step));
}

#[test]
fn the_hover_and_the_hint_name_the_step() {
    let bucket =
        go(&named("apiVersion: s3.aws.upbound.io/v1beta1\nkind: Buc‸ket", "a"), AUTO).auto_ready("v0.6.0");
    bucket.hover_says("marked ready by step `ready`, once it has the condition `Ready=True`");
    assert_eq!(bucket.hints(), ["ready by step ready: Ready=True"]);
    assert_eq!(
        patches(&plain(MAP), AUTO).auto_ready("v0.6.0").hints(),
        ["ready by step ready: built-in check"]
    );
}

#[test]
fn each_resource_needs_a_name_of_its_own() {
    const RULE: &str = "annotation-value";
    let map = plain(MAP);
    go(MAP, AUTO).finds(RULE).at(Severity::Error).has_no_fix();
    go(&format!("{{{{ range .a }}}}\n---\n{MAP}\n{{{{ end }}}}"), AUTO).finds(RULE).has_no_fix();
    go(&format!("{{{{/* A note. */}}}}\n{MAP}"), AUTO).finds(RULE);
    go(&named(&format!("{map}\n{{{{/*\n---\n*/}}}}"), "a"), AUTO).is_clean();
    go(&format!("{}\n---\n{}", named(&map, "a"), named(&map, "«a»")), AUTO).finds(RULE).says("never created");
    go(&format!("{{{{ if .a }}}}\n{0}\n{{{{ else }}}}\n---\n{0}\n{{{{ end }}}}", named(&map, "a")), AUTO)
        .is_clean();
    go("apiVersion: example.com/v1\nkind: XShop\nstatus: {a: 1}", AUTO).is_clean();
    let item = |name: &str| format!("{{apiVersion = \"v1\", kind = \"Secret\", metadata.name = \"{name}\"}}");
    kcl(&format!("items = [{}, {}]", item("a"), item("«a»")), AUTO).finds(RULE).says("fails");
    kcl(&format!("items = [\n  if x: {0}\n  else: {0}\n]", item("a")), AUTO).is_clean();
    go(&(named(&map, "a") + "\n    «krm.kcl.dev/ready»: 'True'"), "").finds("annotation-no-effect");
}

#[test]
fn each_base_needs_a_name_of_its_own() {
    const RULE: &str = "annotation-value";
    let bases = |lines: &str| {
        step("apiVersion: pt.fn.crossplane.io/v1beta1\n      resources:", "      ", lines, AUTO)
    };
    let base = "base: {apiVersion: example.com/v1, kind: Queue}";
    bases(&format!("- {}", base.replace("Queue", "«Queue»"))).finds(RULE).at(Severity::Error).has_no_fix();
    bases(&format!("- name: a\n  {base}\n- name: «a»\n  {base}")).finds(RULE).says("earlier Queue");
    let required = "patches: [{fromFieldPath: spec.a, policy: {fromFieldPath: Required}}]";
    bases(&format!("- name: a\n  {base}\n  {required}\n- name: «a»\n  {base}")).finds(RULE);
    for later in
        [format!("name: b\n  {base}"), "name: a".to_owned(), format!("name: a\n  {base}\n  {required}")]
    {
        bases(&format!("- name: a\n  {base}\n- {later}")).is_clean();
    }
}

#[test]
fn a_remote_source_is_said_to_be_unread() {
    step("apiVersion: krm.kcl.dev/v1alpha1\n      spec:", "        ", "source: «oci://example.com/shop»", "")
        .finds("unreadable-file")
        .at(Severity::Hint);
}

#[test]
fn crossplane_2_refuses_resources() {
    let definition = |version: &str| {
        format!(
            "apiVersion: apiextensions.crossplane.io/{version}\nkind: CompositeResourceDefinition\nspec:\n  group: example.com\n  names: {{kind: XShop}}\n  versions:\n  - name: v1\n    schema: {{openAPIV3Schema: {{type: object}}}}\n"
        )
    };
    Fixture::named("a.yaml", &format!("{HEAD}  «resources»: []"))
        .in_workspace_with(&definition("v2"))
        .finds(RULE);
    Fixture::named("a.yaml", &format!("{HEAD}  resources: []"))
        .in_workspace_with(&definition("v1"))
        .is_clean();
}

#[test]
fn the_function_is_offered_no_match_integer() {
    let labels = patches("kind: A", "        readinessChecks:\n        - type: Match‸\n").labels();
    assert!(labels.contains(&"MatchString".to_owned()) && !labels.contains(&"MatchInteger".to_owned()));
}

#[test]
fn a_comment_and_a_label_are_left_alone() {
    let config = named(&plain(CONFIG), "a");
    go(&format!("{{{{/*\n---\n{config}\n*/}}}}"), AUTO).auto_ready("v0.6.0").is_clean();
    go(&format!("{config}\n  labels:\n    {NAME}: a"), AUTO).is_clean();
}

#[test]
fn a_later_step_that_only_sets_the_status_marks_nothing() {
    let status = "items = [{apiVersion = \"example.com/v1\", kind = \"XShop\", status.a = ocds.a}]";
    patches(
        CONFIG,
        &format!("  - input: {{apiVersion: krm.kcl.dev/v1alpha1, spec: {{source: '{status}'}}}}\n"),
    )
    .finds(RULE);
}
