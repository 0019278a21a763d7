//! Keys are offered, and kinds described, by the tool that deploys the file.

use serde_json::Value;

use crate::support::{Project, Session};

const JOB: &str = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  annotations:\n    \n";
const APPLICATION: &str =
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: {source: {repoURL: a, path: app}}\n";
const SET: &str = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec: {}\n";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
                    spec: {path: app, sourceRef: {kind: GitRepository, name: flux-system}}\n";
const PULUMI: (&str, &str) = ("infra/Pulumi.yaml", "name: a\nruntime: nodejs\n");

/// Returns the domains of the keys that a Job is offered, in their order, and whether its hover speaks of Pulumi.
fn help(job: &str, others: &[(&str, &str)]) -> (Vec<String>, bool) {
    let project =
        others.iter().fold(Project::new().with(job, JOB), |project, (name, text)| project.with(name, text));
    let mut session = Session::start(&project);
    session.open(&[job]);
    let file = session.uri(job);
    let list = session.client.at("textDocument/completion", &file, (4, 4));
    let domain = |item: &Value| item["label"].as_str().unwrap().split(['.', '/']).next().unwrap().to_owned();
    let mut domains: Vec<_> = list["items"].as_array().unwrap().iter().map(domain).collect();
    domains.dedup();
    (domains, session.client.at("textDocument/hover", &file, (1, 7)).to_string().contains("Pulumi"))
}

#[test]
fn pulumi_is_named_only_where_it_may_deploy() {
    let chart = ("app/Chart.yaml", "name: a\n");
    for (job, others, domains, names_pulumi) in [
        ("app/a.yaml", &[("a.yaml", APPLICATION)][..], &["argocd"][..], false),
        ("app/a.yaml", &[("a.yaml", APPLICATION), PULUMI], &["argocd"], false),
        ("app/a.yaml", &[("a.yaml", SET)], &["argocd"], false),
        ("app/a.yaml", &[("a.yaml", SET), PULUMI], &["argocd", "pulumi"], true),
        ("app/a.yaml", &[("a.yaml", FLUX)], &["kustomize", "helm"], false),
        ("app/templates/a.yaml", &[chart], &["helm"], false),
        ("app/templates/a.yaml", &[chart, ("a.yaml", APPLICATION)], &["helm", "argocd"], false),
        ("infra/a.yaml", &[PULUMI], &["pulumi"], true),
        ("a.yaml", &[], &[], false),
    ] {
        let (offered, is_named) = help(job, others);
        assert_eq!(
            (&offered[..], is_named),
            (&Vec::from_iter(domains.iter().map(|&one| one.to_owned()))[..], names_pulumi),
            "{others:?}"
        );
    }
}
