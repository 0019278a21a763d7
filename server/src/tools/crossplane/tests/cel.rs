use crate::testing::Fixture;

fn query(kind: &str, text: &str) -> Fixture {
    let api_version = match kind {
        "Deployment" => "apps/v1",
        "Job" => "batch/v1",
        "Widget" => "example.com/v1",
        _ => "v1",
    };
    let before = format!(
        "apiVersion: kubernetes.crossplane.io/v1alpha2\nkind: Object\nspec:\n  forProvider:\n    manifest: {{apiVersion: {api_version}, kind: {kind}}}\n  readiness:\n    policy: DeriveFromCelQuery\n    celQuery: "
    );
    Fixture::framed("a.yaml", (before, "      ", "\n".to_owned()), text)
}

fn flux(list: &str, lines: &str) -> Fixture {
    let before =
        format!("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  {list}:\n  - ");
    Fixture::framed("a.yaml", (before, "    ", "\n".to_owned()), lines)
}

fn health(line: &str) -> String {
    format!("apiVersion: v1\nkind: Pod\n{line}")
}

#[test]
fn a_query_is_held_to_the_kind() {
    for (kind, rule, before, after) in [
        (
            "Deployment",
            "wait-for-path",
            "object.status.«readyReplica» >= 1",
            "object.status.readyReplicas >= 1",
        ),
        ("Pod", "wait-for-path", "object.«phase» == 'Running'", "object.status.phase == 'Running'"),
        ("Pod", "wait-for-path", "has(object.status.«podIp»)", "has(object.status.podIP)"),
        (
            "Pod",
            "wait-for-path",
            "object.status.conditions.all(c, c.«stats» != 'False')",
            "object.status.conditions.all(c, c.status != 'False')",
        ),
        ("Pod", "wait-for-value", "object.status.phase == «'running'»", "object.status.phase == 'Running'"),
        (
            "Pod",
            "wait-for-value",
            "object.status.conditions.exists(c, c.status == «true»)",
            "object.status.conditions.exists(c, c.status == 'True')",
        ),
        (
            "Job",
            "wait-for-condition",
            "object.status.conditions.filter(c, c.type == '«Completed»').all(c, c.status == 'True')",
            "object.status.conditions.filter(c, c.type == 'Complete').all(c, c.status == 'True')",
        ),
        ("Widget", "wait-for-impossible", "«object.status.ready»", "object.status.ready == true"),
        ("Widget", "wait-for-syntax", "object.a «=» 'b=c' and object.d", "object.a == 'b=c' && object.d"),
        ("Widget", "wait-for-syntax", "«status».ready == true", "object.status.ready == true"),
        ("Widget", "wait-for-syntax", "«self».status.ready == true", "object.status.ready == true"),
    ] {
        let found = query(kind, before).finds(rule);
        if rule == "wait-for-syntax" { found.safely_becomes(after) } else { found.becomes(after) }
    }
    query("Pod", "«object.status.phase»").finds("wait-for-impossible").has_no_fix();
    query("Widget", "«object.a == (1»").finds("wait-for-syntax").says("not finished");
    query("Widget", "object.a == «True»").finds("wait-for-syntax").has_no_fix();
    query("Deployment", "object.status.«readyReplica» == 1").finds("wait-for-path").says("never ready");
    query("Deployment", "true || object.status.«readyReplica» == 1")
        .finds("wait-for-path")
        .does_not_say("never ready");
}

#[test]
fn ready_on_a_deployment_becomes_its_rollout() {
    let found =
        query("Deployment", "object.status.conditions.exists(c, c.type == '«Ready»' && c.status == 'True')");
    assert!(found.finds("wait-for-condition").fixed_text().contains("NewReplicaSetAvailable"));
}

#[test]
fn what_cannot_be_followed_is_silent() {
    for text in [
        "object.?status.?nothing.orValue(false) == true",
        "object.metadata.labels.exists(k, k == 'a') && object.metadata.labels['a/b'] == 'c'",
        "object.status.conditions.all(i, c, c.nothing == 1)",
        "cel.bind(s, object.status, s.phase == 'Running')",
        "object.spec.containers.all(a, object.status.containerStatuses.exists(b, b.name == a.name && b.ready))",
        "object.status.conditions.map(c, c.type).exists(t, t.size() > 0)",
        "type(object.status.phase) == string && object.status.phase in ['Running', 'Succeeded']",
        "object.status.phase == ${PHASE}",
        "object.status.message == 'é'",
        "size(object.status.conditions) > 0 ? object.status.conditions[0].status == 'True' || false :false",
    ] {
        query("Pod", text).is_clean();
    }
}

#[test]
fn a_secret_in_a_query_is_not_printed() {
    query("Secret", "object.data.k «=» 'hunter2'").finds("wait-for-syntax").does_not_say("hunter2");
}

#[test]
fn completes_fields_values_and_whole_queries() {
    query("Pod", "object.status.pha‸").completes("phase", "object.status.phase");
    query("Pod", "object.status.conditions.exists(c, c.ty‸")
        .completes("type", "object.status.conditions.exists(c, c.type");
    assert!(
        query("Job", "object.status.conditions.exists(c, c.type == '‸')")
            .labels()
            .contains(&"Complete".to_owned())
    );
    assert_eq!(query("Job", "object.status.conditions.‸").labels(), ["exists(c, c.…)", "all(c, c.…)"]);
    assert!(query("Job", "‸").labels()[0].contains("c.type == 'Complete'"));
    query("Pod", "object.status.hostIP == object.status.podIP‸").is_finished();
    query("Pod", "object.status.ph‸ase == 'Running'").hover_says("`phase`: string");
}

#[test]
fn flux_has_its_own_variables() {
    let check = |line: &str| flux("healthCheckExprs", &health(line));
    check("current: status.phase == 'Running' && sets.contains([1], [1])").is_clean();
    check("current: status.containerStatuses[0].ready").is_clean();
    check("current: «stats».phase == 'Running'")
        .finds("wait-for-path")
        .becomes(&health("current: status.phase == 'Running'"));
    check("current: «self».status.phase == 'Running'")
        .finds("wait-for-misread")
        .becomes(&health("current: status.phase == 'Running'"));
    check("failed: status.phase == «'failed'»")
        .finds("wait-for-value")
        .becomes(&health("failed: status.phase == 'Failed'"));
    flux("dependsOn", "name: a\nreadyExpr: dep.metadata.labels['v'] == self.metadata.labels['v']").is_clean();
    flux("dependsOn", "name: a\nreadyExpr: «dep.spec.suspend»").finds("wait-for-impossible");
    flux("dependsOn", "name: a\nreadyExpr: «object».status.a == 1")
        .finds("wait-for-syntax")
        .says("`dep` or `self`");
}

#[test]
fn completes_in_a_block() {
    query("Pod", "|\nobject.status.pha‸").completes("phase", "|\nobject.status.phase");
}
