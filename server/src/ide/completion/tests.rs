use super::Trigger;
use crate::testing::{Fixture, annotated, manifest};

const SKIP: &str = "pulumi.com/skipAwait";

#[test]
fn keys_while_half_typed() {
    for (before, after) in [
        ("‸", "pulumi.com/skipAwait: "),
        ("pulumi.com/sk‸", "pulumi.com/skipAwait: "),
        ("pul‸\nnext: a", "pulumi.com/skipAwait: \nnext: a"),
        ("first: a\nskip‸ # note", "first: a\npulumi.com/skipAwait:  # note"),
        ("pulumi.com/sk‸ipp: 'true'", "pulumi.com/skipAwait: 'true'"),
        ("\"pulumi.com/‸\"", "\"pulumi.com/skipAwait\": \"‸\""),
        ("first: a\n'pulumi.‸", "first: a\n'pulumi.com/skipAwait': "),
    ] {
        annotated("Job", before).completes(SKIP, after);
    }
    manifest("Job", "metadata: {annotations: {a: b, pul‸}}")
        .completes(SKIP, "metadata: {annotations: {a: b, pulumi.com/skipAwait: ‸}}");
}

#[test]
fn keys_suit_the_resource() {
    let has = |kind, label: &str| {
        annotated(kind, "pulumi.com/patchForce: 'true'\n‸").labels().iter().any(|found| found == label)
    };
    assert!(has("Job", "pulumi.com/replaceUnready") && !has("Service", "pulumi.com/replaceUnready"));
    assert!(
        has("Instance", "upjet.crossplane.io/read-timeout")
            && !has("Widget", "upjet.crossplane.io/read-timeout")
    );
    assert!(!has("Job", "pulumi.com/patchForce") && !has("Job", "pulumi.com/autonamed"));
    assert!(
        annotated("Instance", "upjet‸")
            .completion("upjet.crossplane.io/read-timeout")
            .detail
            .contains("proposal")
    );
    manifest("Instance", "spec:\n  timeouts:\n    cr‸")
        .completes("create", "spec:\n  timeouts:\n    create: ");
}

#[test]
fn a_crossplane_resource_gets_pulumis_keys_once_they_are_asked_for() {
    let has_pulumis = |typed| annotated("Instance", typed).labels().iter().any(|label| label == SKIP);
    assert!(!has_pulumis("p‸") && has_pulumis("pul‸"));
}

#[test]
fn values_are_quoted_where_they_must_be() {
    for (before, after) in [
        (" ‸", " \"true\""),
        ("‸", " \"true\""),
        (" tr‸", " \"true\""),
        (" '‸'", " 'true'"),
        (" \"t‸", " \"true\""),
    ] {
        annotated("Job", &format!("{SKIP}:{before}\nnext: \"a\""))
            .completes("true", &format!("{SKIP}:{after}\nnext: \"a\""));
    }
    annotated("Job", "pulumi.com/timeoutSeconds: 6‸").completes("600", "pulumi.com/timeoutSeconds: \"600\"");
    annotated("Job", "pulumi.com/waitFor: cond‸")
        .completes("condition=Complete", "pulumi.com/waitFor: condition=Complete");
    annotated("Job", "pulumi.com/waitFor: ‸").completes("jsonpath={.…}", "pulumi.com/waitFor: jsonpath={.}");
}

#[test]
fn a_finished_value_is_never_replaced() {
    for line in [
        "upjet.crossplane.io/create-timeout: 2m‸",
        "upjet.crossplane.io/create-timeout: '1h30m‸'",
        "pulumi.com/skipAwait: ready‸",
        "pulumi.com/deletionPropagationPolicy: Orphan‸",
        "pulumi.com/waitFor: condition=Ready‸",
        "pulumi.com/waitFor: condition=Sd‸",
        "pulumi.com/waitFor: condition=Ready=true‸",
    ] {
        annotated("Instance", line).is_finished();
    }
    let seconds = annotated("Job", "pulumi.com/timeoutSeconds: '30‸'");
    assert_eq!(seconds.labels_while_typing(), [""; 0]);
    assert_eq!(seconds.labels(), ["30", "300"]);
    assert_eq!(annotated("Instance", "upjet.crossplane.io/create-timeout: 2‸").labels(), ["2m", "2h", "2s"]);
}

#[test]
fn a_list_is_incomplete_only_where_typing_does_more_than_narrow_it() {
    for (line, is_incomplete) in [
        ("pul‸", false),
        ("pulumi.com/skipAwait: ‸", false),
        ("pulumi.com/waitFor: jsonpath={.status.‸}", false),
        ("pulumi.com/waitFor: ‸", true),
        ("upjet.crossplane.io/create-timeout: ‸", true),
    ] {
        let fixture = annotated("Pod", line);
        let list = fixture.file().completions(fixture.cursor(), Trigger::Request);
        assert!(!list.items.is_empty() && list.is_incomplete == is_incomplete, "{line}");
    }
}

#[test]
fn working_values_come_before_proposals() {
    let fixture = annotated("Job", "pulumi.com/skipAwait: '‸'");
    assert_eq!(fixture.labels(), ["true", "false", "ready", "delete", "ready,delete"]);
    assert!(fixture.completion("ready").detail.contains("proposal"));
    assert!(
        !fixture.config("proposals = ['skip-await-modes']").completion("ready").detail.contains("proposal")
    );
    annotated("Job", "pulumi.com/skipAwait: ready,‸")
        .completes("delete", "pulumi.com/skipAwait: ready,delete");
}

#[test]
fn json() {
    let json = |annotations: &str| {
        let before =
            "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"Pod\",\n  \"metadata\": {\"annotations\": {\n    ";
        Fixture::framed("a.json", (before.to_owned(), "    ", "\n  }}\n}\n".to_owned()), annotations)
    };
    json("\"pul‸\"\n\"a\": \"b\"").completes(SKIP, "\"pulumi.com/skipAwait\": \"‸\"\n\"a\": \"b\"");
    json("‸").completes(SKIP, "\"pulumi.com/skipAwait\": \"‸\"");
    json("\"pul‸\": \"b\"").completes(SKIP, "\"pulumi.com/skipAwait‸\": \"b\"");
    for typed in ["\"a\": \"b\",‸", "\"‸\"", "\"pulumi.com/skipAwait\": \"true\"‸"] {
        assert_eq!(json(typed).labels_while_typing(), [""; 0], "{typed}");
    }
    json("\"pulumi.com/skipAwait\": ‸").completes("ready", "\"pulumi.com/skipAwait\": \"ready\"");
}

#[test]
fn inside_a_kustomize_patch() {
    let patch = |line: &str| {
        format!(
            "patches:\n- patch: |\n    apiVersion: v1\n    kind: Pod\n    metadata:\n      annotations:\n        {line}\n"
        )
    };
    Fixture::named("kustomization.yaml", &patch("pul‸")).completes(SKIP, &patch("pulumi.com/skipAwait: "));
}

#[test]
fn nothing_anywhere_else() {
    for rest in [
        "metadata:\n  labels:\n    pul‸",
        "metadata:\n  ‸",
        "spec:\n  template:\n    metadata:\n      annotations:\n        pul‸",
        "metadata:\n  annotations:\n    example.com/a: ‸",
        "metadata:\n  annotations:\n    example.‸",
        "metadata:\n  annotations:\n    # pul‸",
        "spec:\n  rule:\n    annotations:\n      ‸",
    ] {
        let fixture = manifest("Deployment", rest);
        let list = fixture.file().completions(fixture.cursor(), Trigger::Request);
        assert!(list.items.is_empty() && !list.is_incomplete, "{rest}");
    }
}

fn completes_wait_for(kind: &str, before: &str, label: &str, after: &str) {
    annotated(kind, &format!("pulumi.com/waitFor: {before}"))
        .completes(label, &format!("pulumi.com/waitFor: {after}"));
}

#[test]
fn fields_at_every_step_of_a_path() {
    for (before, label, after) in [
        ("jsonpath={‸}", "status", "jsonpath={.status}"),
        ("jsonpath={.status.‸}=a", "phase", "jsonpath={.status.phase}=a"),
        ("jsonpath={.status.ph‸", "phase", "jsonpath={.status.phase"),
        ("\"jsonpath={.sta‸", "status", "\"jsonpath={.status\""),
        ("jsonpath={.status.podIPs.i‸}", "ip", "jsonpath={.status.podIPs[0].ip}"),
        ("jsonpath={.status.podIPs[‸]}", "*", "jsonpath={.status.podIPs[*]}"),
        ("jsonpath={.status['ph‸']}", "phase", "jsonpath={.status['phase']}"),
        ("jsonpath={.status.conditions..‸}", "reason", "jsonpath={.status.conditions..reason}"),
        ("jsonpath={.status.conditions[?(@.‸", "type", "jsonpath={.status.conditions[?(@.type"),
        ("jsonpath={.status.podIPs[?length(@.‸)>1]}", "ip", "jsonpath={.status.podIPs[?length(@.ip)>1]}"),
        (r#"'["condition=Ready", "jsonpath={.‸'"#, "status", r#"'["condition=Ready", "jsonpath={.status'"#),
    ] {
        completes_wait_for("Pod", before, label, after);
    }
    let phase = annotated("Pod", "pulumi.com/waitFor: jsonpath={.status.‸}").completion("phase");
    assert!(phase.detail == "string" && phase.documentation.unwrap().contains("lifecycle"));
}

#[test]
fn every_item_of_a_list_starts_at_the_same_place() {
    let fixture = manifest("Pod", "metadata: {annotations: {pulumi.com/skipAwait: re‸}}");
    for fixture in [
        fixture,
        annotated(
            "CustomResourceDefinition",
            "pulumi.com/waitFor: jsonpath={.spec.versions[0].schema.openAPIV3Schema.‸}",
        ),
    ] {
        let items = fixture.file().completions(fixture.cursor(), Trigger::Request).items;
        assert!(items.len() > 1 && items.iter().all(|item| item.edit.span.start == items[0].edit.span.start));
    }
}

#[test]
fn values_and_conditions() {
    for (before, label, after) in [
        ("jsonpath={.status.phase}=‸", "Running", "jsonpath={.status.phase}=Running"),
        ("jsonpath={.spec.hostPID}=t‸", "true", "jsonpath={.spec.hostPID}=true"),
        (
            "jsonpath={.status.conditions[?(@.type=='R‸')]}",
            "Ready",
            "jsonpath={.status.conditions[?(@.type=='Ready')]}",
        ),
        (
            "jsonpath={.status.conditions[?(@.status==‸)]}",
            "'True'",
            "jsonpath={.status.conditions[?(@.status=='True')]}",
        ),
        ("condition=‸", "Initialized", "condition=Initialized"),
        ("condition=Ready=‸", "False", "condition=Ready=False"),
    ] {
        completes_wait_for("Pod", before, label, after);
    }
}

#[test]
fn a_ready_made_expression_needs_a_release_that_reads_it() {
    let labels = |release: &str| {
        Fixture::named("a.sh", "kubectl wait ingress/a --for=‸")
            .config(&format!("versions.kubectl = '{release}'"))
            .labels()
    };
    let (address, create) = ("jsonpath={.status.loadBalancer.ingress[0]}".to_owned(), "create".to_owned());
    assert!(labels("1.28").contains(&address) && !labels("1.27").contains(&address));
    assert!(labels("1.31").contains(&create) && !labels("1.30").contains(&create));
}

#[test]
fn the_first_letters_of_another_tools_key_hold_the_editors_words_back() {
    annotated("Job", "ku‸").is_finished();
    assert_eq!(annotated("Job", "kus‸").labels()[0], "kustomize.toolkit.fluxcd.io/prune");
}
