//! `tests/live/run` holds the built-in kinds to a real control plane. These are the statuses of controllers that it lacks.

use super::{State, explain, read_objects};
use crate::testing::bare_context;

/// Returns the first answer's state, and its causes and commands, one to a line.
fn asked(objects: &[&str]) -> (State, String) {
    let answer = explain(&read_objects(&objects.join("\n---\n")).unwrap(), &bare_context()).remove(0);
    let causes = answer.causes.iter().map(|cause| format!("{}: {}", cause.object, cause.message));
    (
        answer.state,
        causes.chain(answer.commands.iter().map(ToString::to_string)).collect::<Vec<_>>().join("\n"),
    )
}

const COMPOSITE: &str = "{apiVersion: example.com/v1, kind: XShop, metadata: {name: shop}, spec: {resourceRefs: [{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, name: files}]}, status: {conditions: [{type: Ready, status: 'False', reason: Creating}]}}";
const BUCKET: &str = "{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, metadata: {name: files}, spec: {forProvider: {}}, status: {conditions: [{type: Synced, status: 'False', message: 'bad token hunter2'}]}}";

#[test]
fn a_composite_leads_to_its_resource_or_to_the_command_that_gets_it() {
    let (state, said) = asked(&[COMPOSITE, BUCKET]);
    assert_eq!(
        (state, said.lines().last()),
        (State::Waiting, Some("Bucket `files`: Synced is False: bad token hunter2"))
    );
    assert!(asked(&[COMPOSITE]).1.ends_with("kubectl get bucket.s3.aws.upbound.io files -o yaml"));
    for name in ["'--all'", "'a; b'"] {
        assert!(!asked(&[&COMPOSITE.replace("files", name)]).1.contains("kubectl"));
    }
}

#[test]
fn a_secret_in_a_message_is_masked() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {token: aHVudGVyMg==}}";
    assert!(asked(&[COMPOSITE, BUCKET, secret]).1.ends_with("bad token ***"));
    assert!(
        asked(&[&BUCKET.replace("hunter2", "at https://a:b@example.com/c")])
            .1
            .ends_with("https://***@example.com/c")
    );
    let waiting = secret
        .replace("name: a", "name: a, annotations: {pulumi.com/waitFor: 'jsonpath={.data.token}=other'}");
    assert_eq!(
        asked(&[&waiting]),
        (State::Waiting, "Secret `a`: a secret differs from the value".to_owned())
    );
}

#[test]
fn flux_leads_along_its_dependencies() {
    let kustomization = |name: &str, other: &str, message: &str| {
        format!(
            "{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {{name: {name}, namespace: a}}, spec: {{dependsOn: [{{name: {other}}}]}}, status: {{conditions: [{{type: Ready, status: 'False', message: '{message}'}}]}}}}"
        )
    };
    let (state, said) =
        asked(&[&kustomization("web", "db", ""), &kustomization("db", "gone", "\"gone\" not found")]);
    assert!(state == State::Stuck && said.ends_with("the Kustomization `gone` does not exist"), "{said}");
    let (state, said) = asked(&[&kustomization("web", "db", ""), &kustomization("db", "web", "")]);
    assert!(state == State::Stuck && said.contains("which waits for it"), "{said}");
}

#[test]
fn a_failed_health_check_and_an_application_lead_to_their_objects() {
    let paused =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: a}, spec: {paused: true}}";
    for owner in [
        "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: b}, spec: {sourceRef: {kind: GitRepository, name: c}}, status: {conditions: [{type: Ready, status: 'False', message: 'timeout waiting for: [Deployment/a/web status: InProgress]'}]}}",
        "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: b}, status: {health: {status: Progressing}, resources: [{kind: ConfigMap, name: c}, {kind: Deployment, namespace: a, name: web}]}}",
    ] {
        let (state, said) = asked(&[owner, paused]);
        assert!(
            state == State::Stuck && said.ends_with("`paused` is set, so it makes no new pods"),
            "{said}"
        );
        let alone = asked(&[owner]).1;
        assert_eq!(alone.split_once("kubectl").unwrap().1, " get deployment web -n a -o yaml");
    }
}

#[test]
fn trouble_that_no_wait_sees_is_said() {
    let drifted = BUCKET.replace("conditions: [", "conditions: [{type: Ready, status: 'True'}, ");
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: a}}}";
    let set = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {updateStrategy: {type: OnDelete}}, status: {readyReplicas: 1}}";
    for (object, words) in
        [(&*drifted, "Synced is False"), (service, "selects no pod"), (set, "old pods run")]
    {
        let (state, said) = asked(&[object, "{apiVersion: v1, kind: Pod, metadata: {name: other}}"]);
        assert!(state == State::Ready && said.contains(words), "{said}");
    }
}

#[test]
fn an_old_pod_that_is_not_ready_holds_up_its_stateful_set() {
    let set = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a, uid: a}, status: {updateRevision: new}}";
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a-0, ownerReferences: [{uid: a}], labels: {controller-revision-hash: old}}}";
    assert!(asked(&[set, pod]).1.contains("only once it is ready or deleted"));
    assert!(!asked(&[set, &pod.replace("old", "new")]).1.contains("deleted"));
}

#[test]
fn a_container_says_why_it_waits_but_not_what_it_logged() {
    let pod = |state: &str| {
        format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, status: {{phase: Running, containerStatuses: [{{name: main, {state}}}]}}}}"
        )
    };
    let crashed = pod(
        "state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, message: hunter2}}",
    );
    assert_eq!(
        asked(&[&crashed]).1,
        "Pod `a`: the container `main` waits: CrashLoopBackOff: it last exited with 137 (OOMKilled)"
    );
    assert_eq!(asked(&[&pod("state: {waiting: {reason: InvalidImageName}}")]).0, State::Stuck);
}
