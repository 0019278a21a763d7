use crate::testing::{Fixture, annotated, db_instance};

const PROPOSAL: &str = "proposals = ['upjet-timeouts']";

fn resource(api_version: &str, kind: &str, annotation: &str) -> Fixture {
    Fixture::named(
        "a.yaml",
        &format!("apiVersion: {api_version}\nkind: ‸{kind}\nmetadata:\n  annotations:\n    {annotation}\n"),
    )
}

#[test]
fn the_hover_names_each_length_and_its_layer() {
    for (api_version, kind, row) in [
        ("rds.aws.upbound.io/v1beta3", "Instance", "| create | 50 minutes (Terraform's default)"),
        (
            "rds.aws.m.upbound.io/v1beta1",
            "Instance",
            "| update | 1 hour (upjet's deadline), cut from 1 hour 20 minutes (Terraform's default)",
        ),
        ("kafkaconnect.aws.upbound.io/v1beta1", "Connector", "| create | 30 minutes (the provider's author)"),
        (
            "sql.gcp.upbound.io/v1beta2",
            "DatabaseInstance",
            "| create | 1 hour 30 minutes (Terraform's default)",
        ),
        (
            "container.gcp.upbound.io/v1beta2",
            "Cluster",
            "| create | 1 hour 10 minutes (the provider's limit), cut",
        ),
        ("cloudfront.aws.upbound.io/v1beta1", "Distribution", "| create | no timeout is declared"),
        ("iam.aws.upbound.io/v1beta1", "Role", "each operation the provider's own timeout"),
    ] {
        resource(api_version, kind, "a: b").hover_says(row);
    }
}

#[test]
fn the_hint_counts_an_annotation_only_with_the_proposal() {
    let (usual, cut) = ("50m create, 1h update, 1h delete in upjet", "1h20m update is cut");
    assert_eq!(annotated("Instance", "a: b").hints(), [format!("{usual} · {cut}")]);
    let set = annotated("Instance", "upjet.crossplane.io/create-timeout: 45m");
    assert_eq!(set.hints(), [format!("{usual} · this object's 45m create is ignored · {cut}")]);
    assert_eq!(set.config(PROPOSAL).hints(), [format!("{} · {cut}", usual.replace("50m", "45m"))]);
    assert_eq!(resource("iam.aws.upbound.io/v1beta1", "Role", "a: b").hints(), [""; 0]);
}

#[test]
fn a_kind_that_ignores_the_deadline_may_ask_for_more() {
    let long = "upjet.crossplane.io/create-timeout: 2h";
    for (api_version, kind) in
        [("sql.gcp.upbound.io/v1beta2", "DatabaseInstance"), ("pubsub.gcp.upbound.io/v1beta1", "Topic")]
    {
        resource(api_version, kind, long).config(PROPOSAL).is_clean();
    }
}

#[test]
fn completion_starts_from_the_default() {
    assert_eq!(annotated("Instance", "upjet.crossplane.io/create-timeout: ‸").labels(), ["50m", "1h"]);
    assert_eq!(db_instance("timeouts {\n  update = \"‸\"\n}").labels(), ["1h20m", "2h", "2h40m"]);
}

#[test]
fn terraforms_block_shows_the_defaults() {
    for block in ["time‸outs {\n  create = \"1h\"\n}", "timeouts {\n  create = \"1‸h\"\n}"] {
        db_instance(block).hover_says("| update | 1 hour 20 minutes");
        assert_eq!(db_instance(block).hints(), ["50m create, 1h20m update, 1h delete by default"]);
    }
}

#[test]
fn an_older_major_release_may_have_other_defaults() {
    assert_eq!(db_instance("timeouts {\n  create = \"1h\"\n}").locked("aws", "5.31.0").hints(), [""; 0]);
}

#[test]
fn a_composed_resource_has_a_hint_and_a_row() {
    let composition =
        Fixture::named("a.yaml", include_str!("../../../../examples/crossplane/composition.yaml"));
    let marked = "ready by step resources: its checks";
    assert_eq!(
        composition.hints(),
        [&format!("50m create, 1h update, 1h delete in upjet · 1h20m update is cut · {marked}"), marked]
    );
    let rows = composition.waits();
    assert_eq!(rows.iter().map(|(row, _)| &*row.kind).collect::<Vec<_>>(), ["Composition", "Instance"]);
    assert_eq!(rows[1].1[1].timeout, Some((crate::model::duration::HOUR, "upjet's deadline")));
}
