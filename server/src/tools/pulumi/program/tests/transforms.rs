//! Annotations that a transform writes, in every language.

use super::followed::program;

const CONDITION: &str = "wait-for-condition";
const KEY: &str = "\"pulumi.com/waitFor\"";

fn transform(extension: &str, body: &str) -> crate::testing::Fixture {
    let body = body.replace("KEY", KEY).replace("READY", "\"condition=«Ready»\"");
    let text = match extension {
        "ts" => format!("const t = (o, other) => {{ {body} }};"),
        "py" => format!("def t(o, other):\n    {}", body.replace('\n', "\n    ")),
        "go" => format!("func t(o map[string]any) {{\n{body}\n}}"),
        "cs" => format!("object T(Args o) {{ {body} }}"),
        _ => format!("Object t(Args o) {{ {body} }}"),
    };
    program(extension, &text)
}

#[test]
fn a_branch_for_a_kind_ties_the_annotation_to_it() {
    for (extension, body) in [
        ("ts", "if (o.kind === 'Job' && o.metadata.name === 'a') { o.metadata.annotations[KEY] = READY; }"),
        (
            "ts",
            "if (o.kind !== 'Job') return; o.metadata.annotations = { ...o.metadata.annotations, KEY: READY };",
        ),
        ("ts", "switch (o.kind) { case 'Pod': { break; } case 'Job': o.metadata.annotations[KEY] = READY; }"),
        (
            "py",
            "if o.type_ != 'kubernetes:batch/v1:Job' or not o.props:\n    return None\np = dict(o.props)\nm = dict(p.get('metadata') or {})\na = dict(m.get('annotations') or {})\na[KEY] = READY",
        ),
        ("ts", "switch (o.kind) { case 'Job': (o.metadata.annotations ??= {})[KEY] = READY; }"),
        ("ts", "if (['Pod', 'Job'].includes(o.kind)) Object.assign(o.metadata.annotations, { KEY: READY });"),
        (
            "ts",
            "if (o.type === 'kubernetes:batch/v1:Job') { return { props: { ...o.props, metadata: { annotations: { KEY: READY } } }, opts: o.opts }; }",
        ),
        (
            "py",
            "if x:\n    pass\nelif o.get('kind') == 'Job':\n    o['metadata'].setdefault('annotations', {})[KEY] = READY",
        ),
        (
            "py",
            "if o['kind'] in ('Job', 'Pod'):\n    a = o['metadata']['annotations']\n    a.update({KEY: READY})",
        ),
        (
            "py",
            "if o.type_ == 'kubernetes:batch/v1:Job':\n    o.props['metadata']['annotations'].setdefault(KEY, READY)",
        ),
        (
            "go",
            "if o[\"kind\"] == \"Job\" {\nm := o[\"metadata\"].(map[string]any)\na, _ := m[\"annotations\"].(map[string]any)\na[KEY] = READY\n}",
        ),
        (
            "go",
            "switch o.Type {\ncase \"kubernetes:batch/v1:Job\":\np := o.Props.(*b.JobArgs)\np.Metadata = &m.A{Annotations: WAIT⟨READY⟩}\n}",
        ),
        (
            "cs",
            "if ((string)o[\"kind\"] == \"Job\") { var m = (D)o[\"metadata\"]; var a = (D)m[\"annotations\"]; return a.SetItem(KEY, READY); } return o;",
        ),
        (
            "java",
            "if (\"Job\".equals(o.get(\"kind\"))) { var a = (Map) ((Map) o.get(\"metadata\")).get(\"annotations\"); a.put(KEY, READY); } return o;",
        ),
    ] {
        transform(extension, body).finds(CONDITION).says("This Job");
    }
}

#[test]
fn any_other_branch_or_object_ties_nothing() {
    for (extension, body) in [
        ("ts", "switch (o.kind) { default: log(); case 'Job': o.metadata.annotations[KEY] = READY; }"),
        (
            "ts",
            "if (o.kind === 'Job' && o.apiVersion.startsWith('x')) { o.metadata.annotations[KEY] = READY; }",
        ),
        ("ts", "if (o.kind === 'Job') { o.kind = 'Run'; o.metadata.annotations[KEY] = READY; }"),
        (
            "py",
            "if o['kind'] == 'Job':\n    o['kind'] = 'Run'\n    o['metadata']['annotations'][KEY] = READY",
        ),
        ("ts", "if (o.kind === 'Job') {} else { o.metadata.annotations[KEY] = READY; }"),
        ("ts", "if (o.kind === 'Job' || x) { o.metadata.annotations[KEY] = READY; }"),
        ("ts", "if (o.kind === 'Job') { other.metadata.annotations[KEY] = READY; }"),
        ("ts", "if (o.kind === 'Job') { o.spec.template.metadata.annotations[KEY] = READY; }"),
        (
            "ts",
            "if (o.kind === 'Job' && o.apiVersion === 'example.com/v1') { o.metadata.annotations[KEY] = READY; }",
        ),
        (
            "ts",
            "if (o.kind === 'Job') { return new k8s.core.v1.Pod('a', { metadata: { annotations: { KEY: READY } } }); }",
        ),
        ("py", "if o['kind'] in ('Job', 'Pod') and x:\n    o['metadata']['annotations'][KEY] = READY"),
        ("py", "if o['kind'] != 'Job':\n    log()\no['metadata']['annotations'][KEY] = READY"),
        ("go", "if o[\"kind\"] != \"Job\" {\no[\"metadata\"].(M)[\"annotations\"].(M)[KEY] = READY\n}"),
        (
            "cs",
            "if (o.Spec[\"kind\"] == \"Job\") { o[\"metadata\"][\"annotations\"][KEY] = READY; } return o;",
        ),
        (
            "java",
            "if (!\"Job\".equals(o.get(\"kind\"))) { o.get(\"metadata\").get(\"annotations\").put(KEY, READY); } return o;",
        ),
    ] {
        transform(extension, body).is_clean();
    }
}

#[test]
fn setdefault_and_update_are_writes() {
    program("py", "a = {}\na.update(WAIT⟨'condition=«Ready»'⟩)\nJOB⟨a⟩").finds(CONDITION);
    program("py", "a = other()\na.setdefault('pulumi.com/waitFor', 'condition=«Ready»')\nJOB⟨a⟩")
        .finds(CONDITION);
}

#[test]
fn a_case_that_is_fallen_into_serves_both_kinds() {
    for (extension, body) in [
        ("ts", "switch (o.kind) { case 'Pod': case 'Job': o.metadata.annotations[KEY] = READY; }"),
        (
            "go",
            "switch o[\"kind\"] {\ncase \"Pod\":\nfallthrough\ncase \"Job\":\no[\"metadata\"].(M)[\"annotations\"].(M)[KEY] = READY\n}",
        ),
        (
            "cs",
            "switch (o[\"kind\"]) { case \"Pod\": case \"Job\": o[\"metadata\"][\"annotations\"][KEY] = READY; break; } return o;",
        ),
        (
            "java",
            "switch (o.get(\"kind\")) { case \"Pod\": case \"Job\": o.get(\"metadata\").get(\"annotations\").put(KEY, READY); } return o;",
        ),
    ] {
        transform(extension, body).finds(CONDITION).says("This Job").has_no_fix();
    }
}

#[test]
fn setdefault_leaves_an_entry_that_is_there() {
    program(
        "py",
        "a = WAIT⟨'condition=Complete'⟩\na.setdefault('pulumi.com/waitFor', 'condition=Ready')\nJOB⟨a⟩",
    )
    .is_clean();
}

#[test]
fn a_transform_may_make_a_service_a_load_balancer() {
    let service = "import * as k8s from '@pulumi/kubernetes';\nnew k8s.core.v1.Service('a', { spec: { ports },
        metadata: { annotations: { 'pulumi.com/waitFor': 'jsonpath={«.status.loadBalancer.ingress»}' } } }, OPTIONS);";
    crate::testing::Fixture::named("a.ts", &service.replace("OPTIONS", "{}")).finds("wait-for-impossible");
    crate::testing::Fixture::named("a.ts", &service.replace("OPTIONS", "{ transforms: [expose] }"))
        .is_clean();
}
