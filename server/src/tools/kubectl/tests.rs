mod commands;

use super::matching::matches;
use crate::analysis::Severity;
use crate::ide::SyntaxErrors;
use crate::testing::{Fixture, verdicts};

const CONDITION: &str = "wait-for-condition";
const WRONG: &str = "kubectl wait deploy/a --for=condition=«Ready»";

fn script(text: &str) -> Fixture {
    Fixture::named("a.sh", text)
}

fn wait(rest: &str) -> Fixture {
    Fixture::framed("a.sh", ("kubectl wait ".to_owned(), "", "\n".to_owned()), rest)
}

/// Errors that rest on what the cluster holds, or on a file.
const DEPENDS_ON_CLUSTER: [&str; 13] = [
    "not found",
    "no matching resources",
    "matches more than one",
    "nested object",
    "out of bounds",
    "incompatible types",
    "accessor error",
    "error: map[",
    "does not exist",
    "type \"api\"",
    "type \"gadgets\"",
    "type \"nosuchkind\"",
    "type \"ss\"",
];

#[test]
fn an_error_is_reported_exactly_where_kubectl_refuses_the_command() {
    let rows = verdicts("kubectl-wait.jsonl");
    assert_eq!(rows.len(), 402);
    let mut wrong = Vec::new();
    for row in rows {
        let words = row["args"]
            .as_array()
            .unwrap()
            .iter()
            .map(|word| format!("'{}'", word.as_str().unwrap().replace('\'', r"'\''")));
        let line = words.collect::<Vec<_>>().join(" ");
        let found = wait(&line).file().diagnostics(SyntaxErrors::Report);
        let has_error = found.iter().any(|found| found.severity == Severity::Error);
        let depends = DEPENDS_ON_CLUSTER.iter().any(|words| row["stderr"].as_str().unwrap().contains(words));
        if has_error != (row["verdict"] == "error") && (!depends || row["verdict"] != "error") {
            wrong.push(format!("{line}: {}", row["stderr"]));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn matching_agrees_with_every_run_on_one_object() {
    let objects: serde_json::Value =
        serde_json::from_str(include_str!("../../../../tests/fixtures/verdicts/kubectl-wait-objects.json"))
            .unwrap();
    let (mut wrong, mut count) = (Vec::new(), 0);
    for row in verdicts("kubectl-wait.jsonl") {
        let words: Vec<_> =
            row["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let [target, written, "--timeout=0s"] = words[..] else { continue };
        let (Some(expression), Some(object)) = (written.strip_prefix("--for="), objects.get(target)) else {
            continue;
        };
        let verdict =
            matches(expression, object).map_or("error", |found| if found.holds { "met" } else { "timeout" });
        count += 1;
        if row["verdict"] != verdict {
            wrong.push(format!("{target} {written}: {verdict}"));
        }
    }
    assert_eq!((wrong, count > 200), (Vec::new(), true));
}

#[test]
fn a_command_is_found_in_every_host() {
    let container = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - ";
    for (name, text) in [
        ("a.sh", "if ! sudo WRONG >/dev/null 2>&1; then exit; fi"),
        (
            "a.sh",
            "f() {\n  x=$(oc -n \"$NS\" wait \\\n    --timeout ${T}s deployment \"$NAME\" \\\r\n --for condition=«Ready»)\n}",
        ),
        ("a.sh", "timeout 9 bash -c 'until WRONG; do sleep 1; done'"),
        ("a.sh", "\"${KUBECTL}\" wait $FLAGS deployments.v1.apps/$A --for=\"condition=«Ready»\" # why"),
        ("Makefile", "a:\n\t@$(KUBECTL) wait -n $(NS) deploy/$${A} \\\n\t\t--for=condition=«Ready»\n"),
        ("Dockerfile", "FROM a\nRUN --mount=type=cache a \\\n# why\n  && WRONG\n"),
        ("a.md", "1. Run\n   ```bash title=a\n   WRONG -n <your namespace>\n   ```\n"),
        ("a.md", "```console\n$ WRONG\nkubectl wait pod\n```\n"),
        ("a.md", "- ```sh\n  a\n  ```\n\n```sh\nWRONG\n```\n"),
        ("a.md", "```md\n- ```\n```\n\n```sh\nWRONG\n```\n"),
        ("ci.yml", "jobs:\n  a:\n    steps:\n    - run: |\n        WRONG -n ${{ inputs.a }}\n"),
        ("a.sh", "\"$OC\" wait deploy/a --for=condition=«Ready»"),
        ("a.sh", "oc \\\n  wait deploy/a --for=condition=«Ready»"),
        (".gitlab-ci.yml", "a:\n  script:\n  - WRONG -n ${NS}\n"),
        (
            "Taskfile.yml",
            "tasks:\n  a:\n    cmds:\n    - cmd: >-\n        kubectl wait deploy/{{.A}}\n        --for=condition=«Ready»\n",
        ),
        (
            "task.yaml",
            "spec:\n  steps:\n  - script: |\n      #!/usr/bin/env bash\n      WRONG -n $(params.a)\n",
        ),
        ("a.yaml", &format!("{container}command: [sh, -c]\n    args: [\"WRONG\"]\n")),
        (
            "a.yaml",
            &format!("{container}command: [kubectl, wait]\n    args: [deploy/a, --for, condition=«Ready»]\n"),
        ),
        (
            "templates/a.yaml",
            &format!(
                "{container}image: a/kubectl:1\n    args:\n    - wait\n    - deploy/{{{{ .Values.a }}}}\n    - --for=condition=«Ready»\n"
            ),
        ),
        (
            "a.tf",
            "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n    command = \"WRONG -n \\\"${var.a}\\\"\"\n  }\n}\n",
        ),
        (
            "a.tf",
            "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" {\n    command = <<-END\n      WRONG -n ${var.a}\n    END\n  }\n}\n",
        ),
        (
            "a.ts",
            "import * as command from '@pulumi/command';\nnew command.local.Command('a', { create: `WRONG -n ${a}` });",
        ),
        ("a.py", "from pulumi_command import local\nlocal.Command('a', create='WRONG')"),
    ] {
        let text = text.replace("WRONG", WRONG);
        let misspelt = text.replace("«Ready»", "«Availble»");
        Fixture::named(name, &misspelt).finds(CONDITION).becomes(&text.replace("«Ready»", "Available"));
        Fixture::named(name, &text).finds(CONDITION).says("`rollout status`");
    }
}

#[test]
fn what_is_not_run_or_not_known_is_silent() {
    for (name, text) in [
        ("a.sh", "echo WRONG\necho \"WRONG\"\n# WRONG\ncat <<END\nWRONG\nEND\nsudo echo WRONG"),
        (
            "a.sh",
            "kubectl exec a -- wait pod\nkubectl wait \"$@\"\nkubectl wait pod $SELECT --for=$WHAT --timeout=$T",
        ),
        (
            "a.sh",
            "kubectl wait $TYPE deploy --for=condition=Ready\nkubectl wait deployment/{a,b} --for=condition=Available",
        ),
        (
            "a.sh",
            "kubectl wait cluster/a --for=condition=Redy\nkubectl wait deploy/a pod/b --for=condition=Ready",
        ),
        ("a.sh", "kubectl wait --newer-flag value pod/a --for=delete\nkubectl rollout status deploy -l a=b"),
        (
            "a.md",
            "WRONG\n```text\nWRONG\n```\n```sh\nkubectl wait TYPE/NAME --for=CONDITION --timeout=DURATION [options]\nkubectl wait pod ...\n```",
        ),
        ("a.md", "10) - ```text\n      a\n      ```\nWRONG\n```text\na\n```\n"),
        ("Makefile", "A = WRONG\nb:\n\t@echo WRONG\n"),
        (
            "ci.yml",
            "description: WRONG\nsteps:\n- run: WRONG\n  shell: pwsh\n- script: |\n    #!/usr/bin/env python\n    WRONG\n",
        ),
        (
            "templates/a.yaml",
            "script: |\n  kubectl wait pod \\\n  {{- if .Values.a }}\n    --all \\\n  {{- end }}\n    --for=delete\n",
        ),
    ] {
        Fixture::named(name, &text.replace("WRONG", WRONG)).is_clean();
    }
}

#[test]
fn a_manual_has_prompts_and_placeholders() {
    let manual = |rest: &str| Fixture::named("a.md", &format!("```console\n$ kubectl wait {rest}\n```\n"));
    for rest in [
        "pod/a \\\n> --for=condition=Ready",
        "pod/a --for=delete --timeout=[timeout]",
        "pod/a --for=delete --timeout=%TIMEOUT%",
        "pod/a --for=jsonpath={.status.phase}=VALUE",
    ] {
        manual(rest).is_clean();
    }
    manual("rayjob/a --for=jsonpath={.status.«jobStatsu»}=SUCCEEDED").finds("wait-for-path");
}

#[test]
fn a_kind_is_resolved_as_kubectl_does() {
    for target in [
        "Deployment/a",
        "deployments.a/a",
        "deploy --all",
        "ksvc/a",
        "clusters.postgresql.cnpg.io a",
        "HelmRelease/a",
    ] {
        wait(&format!("{target} --for=condition=«Redy»")).finds(CONDITION);
    }
    wait("cluster.v1beta2.cluster.x-k8s.io/a --for=condition=«Ready»").finds(CONDITION);
    wait("cluster.cluster.x-k8s.io/a --for=condition=Ready").is_clean();
    wait("«PVC»/a --for=delete").finds("wait-command").safely_becomes("pvc/a --for=delete");
    script("kubectl rollout status «job/a»").finds("wait-command");
}

#[test]
fn a_fix_is_quoted_for_the_shell() {
    let ready = r#"'jsonpath={.status.conditions[?(@.type=="Ready")].status}=True'"#;
    wait(r#"pod/a --for="jsonpath={.status.conditions[?(@.type=="«Ready»")].status}=True""#)
        .finds("wait-for-syntax")
        .safely_becomes(&format!("pod/a --for={ready}"));
    wait("pod/a --for=condition=«Running»")
        .finds(CONDITION)
        .becomes("pod/a --for=jsonpath={.status.phase}=Running");
    wait("httproute/a --for=condition=«Accepted»").finds(CONDITION).becomes(
        r#"httproute/a --for='jsonpath={.status.parents[0].conditions[?(@.type=="Accepted")].status}=True'"#,
    );
    wait(r#"pod/a --for="jsonpath={.metadata.labels«['a.b']»}""#)
        .finds("wait-for-misread")
        .becomes(r"pod/a --for='jsonpath={.metadata.labels.a\.b}'");
    wait("pod/a --for=delete --timeout=«300»")
        .finds("timeout-duration")
        .becomes("pod/a --for=delete --timeout=300s");
    wait("pod/a --for=delete --timeout «5min»")
        .finds("timeout-duration")
        .safely_becomes("pod/a --for=delete --timeout 5m");
    wait("pod/a «--condition»=Ready").finds("wait-command").becomes("pod/a --for=condition=Ready");
}

#[test]
fn a_fix_leaves_a_command_that_kubectl_accepts() {
    wait("pod/a --for=«delte»").finds("wait-for-syntax").becomes("pod/a --for=delete");
    wait("job/a --for=«Complete»").finds("wait-for-syntax").becomes("job/a --for=condition=Complete");
    wait("pod/a «--condition» Ready").finds("wait-command").has_no_fix();
    wait("pod/a --for='jsonpath=«{.status.phase»=Running}'")
        .finds("wait-for-syntax")
        .safely_becomes("pod/a --for='jsonpath={.status.phase}=Running'");
    wait("svc/a --for='jsonpath={.status.loadBalancer.ingress.«ip»}'")
        .finds("wait-for-path")
        .becomes("svc/a --for='jsonpath={.status.loadBalancer.ingress[0].ip}'");
    wait("svc/a --for='jsonpath={.status.loadBalancer.ingress«[*]».ip}'").finds("wait-for-first-match");
}

#[test]
fn a_bundled_kind_is_offered_only_what_it_is_known_to_report() {
    let labels = wait("cephblockpool/a --for=‸").labels();
    assert!(
        labels.iter().any(|label| label.contains("phase")) && !labels.contains(&"condition=Ready".to_owned())
    );
}

#[test]
fn the_release_decides_what_a_second_for_means() {
    let release =
        |fixture: Fixture, version: &str| fixture.config(&format!("versions.kubectl = '{version}'"));
    wait("job/a --for=«condition=Complete» --for=condition=Failed").finds("wait-for-impossible");
    let both = wait("pod/a --for=«create» --for=condition=Ready");
    both.is_clean();
    release(both, "1.34").finds("setting-no-effect");
    release(wait("deploy/a --for=condition=«Ready» --for=create"), "1.36").finds(CONDITION);
    release(wait("pod/a --for=«create»"), "1.30").finds("needs-newer-version");
}

#[test]
fn the_type_and_each_part_of_a_wait_are_completed() {
    wait("depl‸").completes("deployment", "deployment");
    assert!(wait("‸").labels().contains(&"certificates.cert-manager.io".to_owned()));
    wait("job/a --f‸").completes("--for=", "job/a --for=");
    wait("job/a --for=‸").completes("condition=Complete", "job/a --for=condition=Complete");
    wait("job/a --for ‸").completes("delete", "job/a --for delete");
    wait("--for=condition=‸ deploy/a").completes("Available", "--for=condition=Available deploy/a");
    wait("pod/a --for='jsonpath={.status.ph‸}'").completes("phase", "pod/a --for='jsonpath={.status.phase}'");
    wait("pod/a --for=jsonpath='{.status.phase}'=‸")
        .completes("Running", "pod/a --for=jsonpath='{.status.phase}'=Running");
    Fixture::named("ci.yml", "run: kubectl wait job/a --for=condition=‸")
        .completes("Failed", "run: kubectl wait job/a --for=condition=Failed");
    for elsewhere in [
        "kubectl wait pod ‸",
        "kubectl wait pod/‸",
        "kubectl wait -n ‸",
        "kubectl get ‸\nkubectl wait",
        "kubectl wait job/a --for=delete‸",
    ] {
        assert_eq!(script(elsewhere).labels(), [""; 0], "{elsewhere}");
    }
}

#[test]
fn a_hover_says_what_is_awaited_and_for_how_long() {
    wait("deploy/a --for=condi‸tion=Available")
        .hover_says("enough replicas are available, old or new. It gives up after 30 seconds");
    script("kubectl rollout sta‸tus sts/a").hover_says("forever");
    wait("widget/a --for=condi‸tion=Ready").hover_says("was not checked");
    wait("pod/a --for=jsonpath={.status.ph‸ase}=Running").hover_says("`phase`: string");
}

#[test]
fn an_ignore_comment_goes_above_the_whole_command() {
    let text = "kubectl wait deploy/a \\\n  --for=condition=Re‸ady\n";
    script(text).acts(
        "Ignore `wait-for-condition` here",
        &format!("# iac-ls: ignore[wait-for-condition]\n{}", text.replace('‸', "")),
    );
}

#[test]
fn conditions_are_offered_before_the_resource() {
    assert_eq!(
        wait("--for=condition=‸").labels_while_typing(),
        ["Ready", "Complete", "Established", "Available"]
    );
    wait("--for=‸ job/a").completes("condition=Complete", "--for=condition=Complete job/a");
    for finished in
        ["--for=condition=Ready‸", "--for=delete pods‸", "--for=delete deploy‸", "pod/a --timeout=2m‸"]
    {
        wait(finished).is_finished();
    }
}

#[test]
fn kinds_open_after_a_space_and_flags_after_a_dash() {
    let after_space =
        |fixture: Fixture| fixture.file().completions(fixture.cursor(), crate::ide::Trigger::Space).items;
    assert_eq!(after_space(wait("--for=condition=Ready ‸"))[0].label, "pod");
    assert!(after_space(wait("pod/a --for=condition=Ready ‸")).is_empty());
    assert!(after_space(crate::testing::annotated("Job", "helm.sh/hook: test, ‸")).is_empty());
    for dashes in ["-‸", "--‸"] {
        assert_eq!(wait(&format!("pod/a {dashes}")).labels_while_typing(), ["--for=", "--timeout="]);
    }
}

#[test]
fn a_crd_is_advised_only_for_a_path_or_a_condition() {
    assert!(wait("widget/a --for=condition=Re‸ady").hover().contains("CRD"));
    assert!(!wait("widget/a --for=del‸ete").hover().contains("CRD"));
}
