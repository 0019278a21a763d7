use super::programs::{finds, is_silent, program};
use crate::analysis::Severity;
use crate::testing::annotated;

const RULE: &str = "never-ready";

fn job(inputs: &str) -> String {
    format!("new k8s.batch.v1.Job('a', {{{inputs}}});")
}

#[test]
fn the_fix_skips_only_the_wait_for_readiness() {
    for spec in ["suspend: «true»", "parallelism: «0»"] {
        let stalled = program(&job(&format!("spec: {{{spec}}}")));
        assert!(
            stalled.finds(RULE).fixed_text().contains("'pulumi.com/waitFor': 'jsonpath={.metadata.name}'")
        );
        assert!(
            stalled.provider("4.16.0").finds(RULE).fixed_text().contains("'pulumi.com/skipAwait': 'true'")
        );
    }
    program(&job("metadata: {name: 'a'}, spec: {suspend: «true»}"))
        .provider("4.16.0")
        .finds(RULE)
        .says("upgrade")
        .has_no_fix();
    program("new k8s.apps.v1.Deployment('a', {spec: {paused: «true»}});").finds(RULE);
}

#[test]
fn what_something_else_may_resume_is_silent() {
    for text in [
        &job("metadata: {labels: {'kueue.x-k8s.io/queue-name': 'a'}}, spec: {suspend: true}"),
        &job("metadata: {labels}, spec: {suspend: true}"),
        &job("spec: {suspend: true, managedBy: 'example.com/queue'}"),
        &job("spec: {suspend: isDryRun}"),
        &job("spec: {parallelism: 0, completions: 0}"),
        "new k8s.batch.v1.Job('a', {spec: {suspend: true}}, {ignoreChanges: ['spec.suspend']});",
        "new k8s.batch.v1.CronJob('a', {spec: {suspend: true}});",
        "new k8s.apps.v1.DeploymentPatch('a', {spec: {paused: true}});",
    ] {
        program(text).is_clean();
    }
}

#[test]
fn a_manifest_counts_only_if_pulumi_waits_for_it() {
    let paused = "apiVersion: apps/v1\nkind: Deployment\nspec: {paused: «true»}";
    finds(RULE, "new k8s.yaml.ConfigFile('a', {file: 'a.yaml'});", &[("a.yaml", paused)]);
    for text in ["", "new k8s.yaml.ConfigFile('a', {file: 'a.yaml', skipAwait: true});"] {
        is_silent(text, &[("a.yaml", &paused.replace(['«', '»'], ""))]);
    }
}

#[test]
fn pods_that_count_only_after_the_timeout() {
    let slow = |seconds: &str| {
        program(&format!("new k8s.apps.v1.Deployment('a', {{spec: {{minReadySeconds: {seconds}}}}});"))
    };
    assert!(
        slow("«900»")
            .finds(RULE)
            .says("15 minutes")
            .fixed_text()
            .contains("'pulumi.com/timeoutSeconds': '1500'")
    );
    slow("300").is_clean();
    slow("900, replicas: 0").is_clean();
}

#[test]
fn a_stateful_set_stalls_only_on_an_edit_of_its_template() {
    let set = |strategy: &str, image: &str| {
        format!(
            "new k8s.apps.v1.StatefulSet('a', {{spec: {{updateStrategy: {strategy}, template: {{spec: {{containers: [{{image: {image}}}]}}}}}}}});"
        )
    };
    let partition = "{rollingUpdate: {partition: 2}}";
    program(&set("{rollingUpdate: {partition: «2»}}", "'b'")).was(&set(partition, "'a'")).finds(RULE);
    program(&set(partition, "'a'")).was(&set(partition, "'a'")).is_clean();
    program(&set(partition, "'b'")).is_clean();
    let on_delete = |image| program(&set("{type: 'OnDelete'}", image)).was(&set("{type: 'OnDelete'}", "'a'"));
    on_delete("«'b'»").provider("3.29.0").finds("needs-newer-version").says("3.30.0");
    on_delete("'b'").provider("3.30.0").is_clean();
}

#[test]
fn a_wait_that_checks_less_than_the_built_in_one() {
    for (kind, wait) in [
        ("Deployment", "condition=Available"),
        ("StatefulSet", "jsonpath={.status.readyReplicas}"),
        ("Pod", "jsonpath={.status.phase}=Running"),
    ] {
        annotated(kind, &format!("a: b\npulumi.com/waitFor: «{wait}»"))
            .finds("wait-for-weaker")
            .at(Severity::Hint)
            .becomes("a: b");
    }
    annotated("Deployment", "pulumi.com/waitFor: jsonpath={.metadata.name}").is_clean();
    let canary = "{metadata: {annotations: {'pulumi.com/waitFor': 'jsonpath={.status.readyReplicas}'}}, spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}";
    program(&format!("new k8s.apps.v1.StatefulSet('a', {canary});")).is_clean();
}

#[test]
fn a_timeout_of_what_is_not_awaited() {
    const RULE: &str = "setting-no-effect";
    let ingress = |timeouts: &str| {
        format!(
            "new k8s.networking.v1.Ingress('a', {{metadata: {{annotations: {{'pulumi.com/skipAwait': 'true'}}}}}}, {{customTimeouts: {{{timeouts}}}}});"
        )
    };
    program(&ingress("«create»: '20m', delete: '5m'"))
        .finds(RULE)
        .at(Severity::Warning)
        .becomes(&ingress("delete: '5m'"));
    program(&ingress("delete: '5m'")).is_clean();
    let custom = "new k8s.apiextensions.CustomResource('a', {apiVersion: 'a.io/v1', kind: 'A'}, {customTimeouts: {«create»: '20m'}});";
    program(custom).finds(RULE).at(Severity::Hint).has_no_fix();
    program(&job(
        "metadata: {annotations: {'pulumi.com/skipAwait': 'true', '«pulumi.com/timeoutSeconds»': '60'}}",
    ))
    .finds(RULE);
}

#[test]
fn a_computed_name_is_a_fixed_one() {
    program(&job("metadata: {name: `import-${region}`, annotations: {'pulumi.com/skipAwait': '«true»'}}"))
        .finds("delete-skip-replace");
}
