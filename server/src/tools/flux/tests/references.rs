use crate::testing::{Fixture, Repository, project_finds};

const RULE: &str = "broken-reference";

fn kustomization(name: &str, namespace: &str, rest: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: {namespace}}}\nspec:\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  {rest}\n"
    )
}

/// Returns a bootstrapped cluster in which `web` has the given `dependsOn`.
fn cluster(item: &str) -> Repository {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: chart, namespace: flux-system}\n";
    Repository::of(&[
        ("cluster/kustomization.yaml", "resources: [sync.yaml, db.yaml, web.yaml]\n"),
        ("cluster/sync.yaml", &kustomization("flux-system", "flux-system", "path: cluster")),
        ("cluster/db.yaml", &kustomization("database", "flux-system", "path: db")),
        (
            "cluster/web.yaml",
            &kustomization("web", "flux-system", &format!("path: web\n  dependsOn: [{{{item}}}]")),
        ),
        ("db/release.yaml", release),
        ("web/a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"),
    ])
}

#[test]
fn a_dependency_must_be_in_the_cluster() {
    cluster("name: «databse»").finds(RULE).says("Write `database`");
    cluster("name: «other»").with("resources:", "configurations: [names.yaml]\nresources:").finds(RULE);
    cluster("name: «chart»").finds(RULE).says("is a HelmRelease");
    cluster("name: «database», namespace: db").finds(RULE).says("Set its `namespace` to `flux-system`");
    cluster("name: «database»")
        .with("name: database, namespace: flux-system", "name: database, namespace: db")
        .finds(RULE);
    for silent in [
        cluster("name: database"),
        cluster("name: '${NAME}'"),
        cluster("name: other").with("[sync.yaml,", "[sync.yaml, 'https://example.com/more',"),
        cluster("name: other").with("name: database", "name: '${NAME}'"),
        cluster("name: other")
            .with("resources:", "patches: [{patch: 'dependsOn', target: {kind: Kustomization}}]\nresources:"),
        cluster("name: database")
            .with("name: database, namespace: flux-system", "name: database")
            .with("resources:", "namespace: a\nresources:"),
    ] {
        silent.is_silent();
    }
}

#[test]
fn a_part_that_can_hold_none_of_fluxs_objects_hides_no_missing_name() {
    let patch = |kind: &str| {
        format!("patches: [{{target: {{kind: '{kind}'}}, patch: 'path: /metadata/name'}}]\nresources:")
    };
    let flux = kustomization("flux", "flux-system", "path: ./")
        .replace("GitRepository, name: flux-system", "OCIRepository, name: flux-manifests");
    let source = "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: flux-manifests}\nspec: {url: 'oci://example.com/fluxcd/flux-manifests'}";
    let beside = |name, text: &str| {
        cluster(name).with("metadata: {name: a}", &format!("metadata: {{name: &name a}}\n{text}"))
    };
    cluster("name: «other»").with("resources:", &patch("StatefulSet")).finds(RULE);
    beside("name: «other»", "data:\n  a: \"{{ index . \\\"b\\\" }}\"").finds(RULE);
    beside("name: «other»", "data:\n  *name: b").finds(RULE);
    beside("name: «other»", &format!("{flux}{source}")).finds(RULE);
    beside("name: other", &flux).is_silent();
    for kind in ["Kustomization", ".*"] {
        cluster("name: other").with("resources:", &patch(kind)).is_silent();
    }
}

#[test]
fn an_edit_that_takes_a_dependency_away_is_reported_at_its_users() {
    let partial = cluster("name: «database»").with("[sync.yaml,", "[sync.yaml, 'https://example.com/more',");
    partial.edit("{name: database,", "{name: postgres,").finds(RULE).says("This edit");
    partial.edit(" db.yaml,", "").finds(RULE);
    partial.rename("db.yaml", "store.yaml").edit("db.yaml", "store.yaml").is_silent();
    let alone = kustomization("db", "a", "path: a") + &kustomization("web", "a", "dependsOn: [{name: «db»}]");
    Repository::of(&[("a.yaml", &alone)]).edit("{name: db,", "{name: postgres,").finds(RULE);
}

#[test]
fn a_health_check_on_a_release_needs_that_release() {
    let checking = |name: &str| {
        let check = format!(
            "healthChecks: [{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: {name}, namespace: flux-system}}]"
        );
        cluster("name: database").with("path: db", &format!("path: db\n  {check}"))
    };
    checking("chart").is_silent();
    checking("«chrt»").finds(RULE).says("Write `chart`");
    checking("«web»").finds(RULE).says("deploys a HelmRelease `web`");
    let partial = |name| checking(name).with("[sync.yaml,", "[sync.yaml, 'https://example.com/more',");
    partial("other").is_silent();
    checking("other")
        .with("resources:", "patches: [{patch: 'wait: true', target: {kind: Kustomization}}]\nresources:")
        .is_silent();
    partial("«chart»").edit("{name: chart,", "{name: other,").finds(RULE).says("This edit");
}

#[test]
fn a_cycle_is_one_finding() {
    let needing = |name, item: &str| kustomization(name, "a", &format!("dependsOn: [{{{item}}}]"));
    let said = project_finds(
        "wait-deadlock",
        &[("a.yaml", &(needing("a", "name: b") + &needing("b", "name: «a»")))],
    );
    assert!(said.contains("`a` depends on `b`"), "{said}");
    project_finds("wait-deadlock", &[("a.yaml", &needing("a", "name: «a»"))]);
    for item in ["name: a, namespace: b", "name: a, readyExpr: 'true'"] {
        project_finds("wait-deadlock", &[("a.yaml", &(needing("a", "name: b") + &needing("b", item)))]);
    }
}

#[test]
fn a_health_check_must_name_one_object() {
    let check = |item: &str| {
        let before = kustomization("a", "a", "targetNamespace: shop\n  healthChecks:") + "  - ";
        Fixture::framed("a.yaml", (before, "    ", "\n".to_owned()), item)
    };
    check("kind: Deployment\nname: «web»")
        .finds(RULE)
        .becomes("kind: Deployment\nname: web\nnamespace: \"shop\"");
    let aliased = "commonMetadata: {labels: {name: &app web}}\n  healthChecks: [{kind: Job, «name»: *app}]";
    Fixture::named("a.yaml", &kustomization("a", "a", aliased)).finds(RULE);
    check("{kind: Deployment, name: \"«web-*»\", namespace: a}").finds(RULE).has_no_fix();
    check("{apiVersion: «v1», kind: Deployment, name: a, namespace: a}")
        .finds(RULE)
        .becomes("{apiVersion: apps/v1, kind: Deployment, name: a, namespace: a}");
    check("{apiVersion: ceph.rook.io/v1, kind: CephCluster, name: «a»}").finds(RULE).says("no default");
    check("{apiVersion: example.com/v1, kind: Cluster, name: a}").is_clean();
    check("{apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, name: a, namespace: a}").is_clean();
    check("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: a}").is_clean();
    Fixture::named(
        "a.yaml",
        &kustomization("a", "a", "wait: true\n  «healthChecks»: [{kind: Job, name: a}]"),
    )
    .finds("setting-no-effect");
}
