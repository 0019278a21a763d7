use crate::testing::Fixture;

const OBJECT: &str = "apiVersion = \"kubernetes.crossplane.io/v1alpha2\"\nkind = \"Object\"\n";
const ON_JOB: &str = "spec.forProvider.manifest = {apiVersion = \"batch/v1\", kind = \"Job\"}\n";

/// Returns the lines of one object, in a file and in a step.
fn both(head: &str, lines: &str) -> [Fixture; 2] {
    let indented =
        |indent: &str| head.lines().map(|line| format!("{indent}{line}\n")).collect::<String>() + indent;
    let step = "apiVersion: krm.kcl.dev/v1alpha1\nkind: KCLInput\nspec:\n  source: |\n    items = [{\n";
    [
        Fixture::framed(
            "a.k",
            (format!("items = [{{\n{}", indented("    ")), "    ", "\n}]\n".to_owned()),
            lines,
        ),
        Fixture::framed(
            "a.yaml",
            (format!("{step}{}", indented("        ")), "        ", "\n    }]\n".to_owned()),
            lines,
        ),
    ]
}

#[test]
fn an_object_gets_the_rules_and_fixes_of_a_manifest() {
    let query = "\"object.status.conditions.exists(c, c.type == 'Complete' && c.status == 'True')\"";
    let with_query =
        format!("spec.readiness.policy = \"DeriveFromCelQuery\"\nspec.readiness.celQuery = {query}");
    for (rule, before, after) in [
        ("wait-for-condition", "spec.readiness.policy = \"«DeriveFromObject»\"", &*with_query),
        (
            "wait-for-syntax",
            "spec: {readiness: {policy: '«AllTru»'}}",
            "spec: {readiness: {policy: 'AllTrue'}}",
        ),
        (
            "wait-for-path",
            "spec.readiness.celQuery = \"object.status.«succeded» > 0\"",
            "spec.readiness.celQuery = \"object.status.succeeded > 0\"",
        ),
        (
            "annotation-value",
            "metadata.annotations = {\"krm.kcl.dev/ready\" = \"«true»\"}",
            "metadata.annotations = {\"krm.kcl.dev/ready\" = \"True\"}",
        ),
        (
            "annotation-not-string",
            "metadata.annotations: {\"krm.kcl.dev/ready\": «True»}",
            "metadata.annotations: {\"krm.kcl.dev/ready\": \"True\"}",
        ),
        (
            "annotation-unknown",
            "metadata.annotations = {\"«crossplane.io/externalname»\" = a}",
            "metadata.annotations = {\"crossplane.io/external-name\" = a}",
        ),
    ] {
        for fixture in both(&format!("{OBJECT}{ON_JOB}"), before) {
            let found = fixture.finds(rule);
            if rule == "annotation-not-string" { found.safely_becomes(after) } else { found.becomes(after) }
        }
    }
}

#[test]
fn a_generated_schema_gives_the_kind() {
    let text = "import models.io.upbound.awsm.docdb.v1beta1 as docdb\n_a = docdb.Cluster {\n  spec: defaults | {\n    forProvider = {«masterPasswordWo» = \"hunter2\", masterPasswordWoVersion = 1}\n  }\n}\n";
    let fixture = Fixture::named("a.k", text);
    fixture.finds("write-only-in-state");
    let file = fixture.file();
    assert_eq!(file.secrets().iter().map(|span| &file.text()[*span]).collect::<Vec<_>>(), ["\"hunter2\""]);
}

#[test]
fn what_other_code_may_change_is_silent() {
    let object = format!("{{\n{OBJECT}{ON_JOB}spec.readiness.policy = \"DeriveFromObject\"\n}}");
    for text in [
        format!("items = [{object} | extra]"),
        format!("_a = {object}\nitems = [_a | {{spec.readiness.policy = x}}]"),
    ] {
        Fixture::named("a.k", &text).is_clean();
    }
}

#[test]
fn a_shared_constant_is_reported_once_and_not_changed() {
    let object = format!("{{\n{OBJECT}spec.readiness = _r\n}}");
    Fixture::named("a.k", &format!("_r = {{policy = \"«AllTru»\"}}\nitems = [{object}, {object}]"))
        .finds("wait-for-syntax")
        .has_no_fix();
}

#[test]
fn completes_keys_and_values() {
    for (before, label, after) in [
        ("spec.readiness.policy = \"‸\"", "AllTrue", "spec.readiness.policy = \"AllTrue\""),
        ("spec.readiness.policy = \"All‸", "AllTrue", "spec.readiness.policy = \"AllTrue\""),
        ("spec.readiness.policy = ‸", "AllTrue", "spec.readiness.policy = \"AllTrue\""),
        ("spec.readiness = {\n  pol‸\n}", "policy", "spec.readiness = {\n  policy = \"‸\"\n}"),
        (
            "spec.a = 1\nmetadata.annotations = {\"krm‸\"}",
            "krm.kcl.dev/ready",
            "spec.a = 1\nmetadata.annotations = {\"krm.kcl.dev/ready\" = \"‸\"}",
        ),
        (
            "spec.a = 1\nmetadata.annotations = {krm.k‸}",
            "krm.kcl.dev/ready",
            "spec.a = 1\nmetadata.annotations = {\"krm.kcl.dev/ready\" = \"‸\"}",
        ),
    ] {
        for fixture in both(OBJECT, before) {
            fixture.completes(label, after);
        }
    }
}

#[test]
fn two_items_of_a_file_cannot_share_a_name() {
    let item = |name: &str| {
        format!("{{metadata.annotations = {{\"krm.kcl.dev/composition-resource-name\" = \"{name}\"}}}}")
    };
    Fixture::named("a.k", &format!("items = [{}, {}]", item("a"), item("«a»"))).finds("annotation-value");
}
