use crate::testing::{Fixture, annotated, manifest};

#[test]
fn says_what_a_key_does_on_this_kind_and_since_when() {
    annotated("Job", "pulumi.com/skip‸Await: 'true'")
        .hover_says("On this Job, it also skips the wait on delete");
    annotated("Service", "pulumi.com/skipAwait: 'tr‸ue'")
        .hover_says("On this Service, the delete is still awaited");
    annotated("Widget", "pulumi.com/wait‸For: condition=Ready").hover_says("4.18.0");
}

#[test]
fn puts_a_duration_in_words() {
    annotated("Job", "pulumi.com/timeoutSeconds: '54‸00'").hover_says("1 hour 30 minutes");
    manifest("Instance", "spec:\n  timeouts:\n    create: 9‸0s").hover_says("1 minute 30 seconds");
}

#[test]
fn shows_the_field_under_the_cursor() {
    annotated("Pod", "pulumi.com/waitFor: jsonpath={.status.ph‸ase}").hover_says("`phase`: string");
    annotated("Pod", "pulumi.com/waitFor: jsonpath={.status.conditions[?(@.sta‸tus)]}")
        .hover_says("One of `True`");
}

#[test]
fn says_what_the_idiom_for_no_wait_leaves_on() {
    annotated("Job", "pulumi.com/waitFor: ‸jsonpath={.metadata.name}")
        .hover_says("a refresh still runs the built-in check");
}

#[test]
fn has_nothing_to_say_elsewhere() {
    annotated("Job", "example.com/ow‸ner: me").has_no_hover();
}

#[test]
fn the_effective_waits_with_what_is_overridden() {
    let lines =
        "pulumi.com/skip‸Await: 'true'\npulumi.com/waitFor: condition=Ready\npulumi.com/timeoutSeconds: '60'";
    annotated("Service", lines)
        .hover_says("| create | nothing (skipAwait)                |                           |");
    annotated("Service", lines)
        .hover_says("| delete | removal, with dependents (default) | 1 minute (timeoutSeconds) |");
    annotated("Service", lines).hover_says("Overridden or ignored here: `waitFor`.");
    Fixture::named("a.yaml", "apiVersion: v1\nkind: P‸od\n")
        .hover_says("built-in readiness (default)       | 10 minutes");
}

#[test]
fn a_wrong_wait_is_not_described_as_if_it_held() {
    for value in [
        "condition=Ready",
        "jsonpath={.status.redy}=1",
        "jsonpath={.status.replicas}=a",
        "condition=Available}",
    ] {
        for lines in [
            format!("pulumi.com/waitFor: ‸{value}"),
            format!("pulumi.com/timeout‸Seconds: '5'\npulumi.com/waitFor: {value}"),
        ] {
            let hover = annotated("Deployment", &lines).hover();
            assert!(hover.contains("does not work as written") && !hover.contains("holds when"), "{hover}");
        }
    }
    annotated("Deployment", "pulumi.com/waitFor: ‸condition=Available").hover_says("holds when");
}

#[test]
fn upjets_layers_and_ceiling() {
    let fixture = annotated("Instance", "upjet.crossplane.io/create-‸timeout: 2h");
    fixture.hover_says("| create | 50 minutes (Terraform's default); this object's 2h is ignored");
    fixture
        .config("proposals = ['upjet-timeouts']")
        .hover_says("| create | 1 hour (upjet's deadline), cut from 2 hours (this object)");
}

#[test]
fn the_real_timeouts_come_first_on_a_timeout_that_is_only_proposed() {
    for line in ["upjet.crossplane.io/create-‸timeout: 2h", "upjet.crossplane.io/create-timeout: 2‸h"] {
        let hover = annotated("Instance", line).hover();
        assert!(hover.lines().nth(2).unwrap().starts_with("| create | 50 minutes"), "{hover}");
    }
}

#[test]
fn a_crd_is_advised_only_where_it_would_check_more() {
    for (kind, wait, is_advised) in [
        ("Widget", "condition=Ready", true),
        ("Widget", "jsonpath={.status.phase}", true),
        ("Widget", "jsonpath={.metadata.name}", false),
        ("Instance", "condition=Ready", false),
        ("Instance", "jsonpath={.status.atProvider.a}", true),
    ] {
        let hover = annotated(kind, &format!("pulumi.com/wait‸For: {wait}")).hover();
        assert_eq!(hover.contains("Put the CRD"), is_advised, "{kind}: {wait}");
    }
}

#[test]
fn a_kind_is_described_by_the_tool_that_deploys_it() {
    let job = |file, annotations: &str| {
        Fixture::named(
            file,
            &format!("apiVersion: batch/v1\nkind: Jo‸b\nmetadata: {{annotations: {{{annotations}}}}}"),
        )
    };
    job("templates/a.yaml", "").hover_says("only with `--wait`");
    job("templates/a.yaml", "helm.sh/hook: pre-install")
        .hover_says("at `pre-install`, and waits until it has finished");
    job("a.yaml", "argocd.argoproj.io/hook: PreSync").hover_says("the phase `PreSync` and the wave `0`");
    job("a.yaml", "kustomize.toolkit.fluxcd.io/force: enabled").hover_says("`wait: true`");
    assert!(!job("a.yaml", "").hover().contains("Argo CD"));
}
