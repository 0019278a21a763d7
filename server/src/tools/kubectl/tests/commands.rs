//! Targets, flags and the summary of a rollout. kubectl 1.34.3 gave each verdict on a command line.

use crate::testing::Fixture;

fn script(text: &str) -> Fixture {
    Fixture::named("a.sh", text)
}

fn wait(rest: &str) -> Fixture {
    script(&format!("kubectl wait --for=delete {rest}"))
}

#[test]
fn a_name_goes_with_all_namespaces_only_where_the_kind_may_have_none() {
    for rest in
        ["node/a -A", "ns a -A", "crd/a.b.io pv/a -A", "clusterissuer/a -A", "pod/a -A=0", "$TYPE/a -A"]
    {
        wait(rest).is_clean();
    }
    for rest in ["pod/a «-A»", "ns/a cm/a «-A»", "deploy.apps a «--all_namespaces=True»"] {
        wait(rest).finds("wait-command").says("across all namespaces");
    }
}

#[test]
fn a_name_does_not_go_with_a_field_selector() {
    for rest in ["pod/a «--field-selector=a=b»", "pod a «--field_selector» a=b"] {
        wait(rest).finds("wait-command").says("selector");
    }
}

#[test]
fn an_underscore_in_a_flag_is_a_hyphen() {
    for rest in ["pod --field_selector=a=b", "pod --all --all_namespaces", "pod/a --request_timeout 5"] {
        wait(rest).is_clean();
    }
}

#[test]
fn a_short_name_that_another_project_may_have_needs_its_group() {
    for target in ["vs", "es", "ip", "ks", "ces", "mcp", "quotas"] {
        script(&format!("kubectl wait {target}/a --for=condition=Redy")).is_clean();
    }
    for command in [
        "kubectl wait vs.snapshot.storage.k8s.io/a --for=condition=«Ready»",
        "kubectl wait isvc/a --for=condition=«Redy»",
        "oc wait co/a --for=condition=«Availabel»",
    ] {
        script(command).finds("wait-for-condition");
    }
}

#[test]
fn a_rollout_ends_at_a_deployments_deadline_or_is_not_awaited() {
    let hover = |rest: &str| script(&format!("kubectl rollout sta‸tus {rest}")).hover();
    for rest in ["deploy/a", "deploy/a --timeout=20m", "-f a.yaml"] {
        assert!(
            hover(rest).contains("progressDeadlineSeconds") && !hover(rest).contains("forever"),
            "{rest}"
        );
    }
    for rest in ["deploy/a --watch=false", "sts/a -w=0 --timeout=1m"] {
        assert!(hover(rest).contains("does not wait") && !hover(rest).contains("gives up"), "{rest}");
    }
}
