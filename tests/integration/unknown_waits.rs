//! `iac-ls waits` says why a wait is not known.

use crate::support::Project;

/// Makes a project whose program declares one resource.
fn project(resource: &str) -> Project {
    Project::new()
        .with("index.ts", format!("import * as k8s from '@pulumi/kubernetes';\nnew k8s.{resource};"))
}

fn row(project: &Project, operation: &str) -> String {
    let table = project.run(&["waits"]).stdout;
    // An operation has a line of its own only where it differs from the create.
    let own = table.lines().find(|line| line.contains(&format!(" on {operation}, ")));
    own.or(table.lines().nth(1)).expect(&table).to_owned()
}

#[test]
fn the_text_names_what_is_not_known() {
    for (resource, operation, reason) in [
        ("batch.v1.Job('a', { metadata: { annotations: f() } })", "create", "its annotations are computed"),
        (
            "batch.v1.Job('a', { metadata: { annotations: { 'pulumi.com/waitFor': f() } } })",
            "update",
            "its waitFor is computed",
        ),
        ("batch.v1.Job('a', {}, { retainOnDelete: f() })", "delete", "retainOnDelete may be set"),
        ("core.v1.Secret('a', { type: f() })", "create", "its type is computed"),
        (
            "apiextensions.CustomResource('a', { apiVersion: f(), kind: f() })",
            "create",
            "its kind is not known",
        ),
        ("apps.v1.DaemonSet('a', {}, { version: f() })", "create", "it depends on the provider's version"),
        ("helm.v3.Release('a', { skipAwait: f() })", "create", "its inputs are computed"),
        ("helm.v3.Release('a', {}, { retainOnDelete: f() })", "delete", "retainOnDelete may be set"),
    ] {
        let row = row(&project(resource), operation);
        assert!(row.contains(&format!("unknown: {reason}")), "{resource}\n{row}");
    }
}

#[test]
fn the_json_names_the_setting_that_would_decide() {
    let project = project("batch.v1.Job('a', { metadata: { annotations: f() } })");
    let create = &project.run(&["waits", "--format", "json"]).json()["resources"][0]["create"];
    assert_eq!(create["waits_for"], "unknown");
    assert_eq!(create["decided_by"], "skipAwait");
}
