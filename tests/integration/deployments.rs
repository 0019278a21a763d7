//! The deployments that files form, as `waits --format json` lists them.

use serde_json::Value;

use crate::support::{Project, Session};

fn object(kind: &str, name: &str) -> String {
    let api_version = if kind == "ClusterRole" { "rbac.authorization.k8s.io/v1" } else { "v1" };
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n")
}

fn flux(name: &str, path: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec:\n  \
         path: {path}\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  {rest}\n"
    )
}

fn application(url: &str, path: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  \
         source: {{repoURL: '{url}', path: {path}}}\n  destination: {{namespace: argo}}\n"
    )
}

/// Returns a line for each deployment around `paths`: its tool, its file, its objects, and what was not read.
fn deployments(project: &Project, paths: &[&str]) -> Vec<String> {
    let report = project.run(&[&["waits", "--format", "json"], paths].concat()).json();
    let text = |value: &Value| value.as_str().unwrap_or("?").to_owned();
    let object = |one: &Value| {
        let namespace = one["namespace"].as_str().map(|name| format!("{name}/")).unwrap_or_default();
        format!("{namespace}{}{}", text(&one["name"]), if one["has_hashed_name"] == true { "-#" } else { "" })
    };
    let line = |one: &Value| {
        let objects: Vec<_> = one["objects"].as_array().unwrap().iter().map(object).collect();
        let unread: String = one["unread"]
            .as_array()
            .unwrap()
            .iter()
            .map(|gap| format!("; {}", text(&gap["reason"])))
            .collect();
        format!("{} {}: {}{unread}", text(&one["tool"]), text(&one["path"]), objects.join(" "))
    };
    report["deployments"].as_array().unwrap().iter().map(line).collect()
}

fn overlays() -> Project {
    let base = [object("Service", "web"), object("ClusterRole", "reader"), object("Namespace", "base")];
    Project::new()
        .with("base/all.yaml", base.join("---\n"))
        .with(
            "base/kustomization.yaml",
            "resources: [all.yaml]\nnameSuffix: -b\nconfigMapGenerator: [{name: env}]\n",
        )
        .with("prod/kustomization.yaml", "resources: [../base]\nnamespace: prod\nnamePrefix: p-\n")
}

#[test]
fn a_kustomize_tree_renames_its_bases_and_a_named_file_is_seen_in_each_tree() {
    let project = overlays()
        .with(
            "dev/kustomization.yaml",
            "resources: [../base, 'https://example.com/a?token=x']\ncomponents: [../c]\n",
        )
        .with("c/kustomization.yaml", "kind: Component\nnamePrefix: c-\n")
        .with(
            "other/kustomization.yaml",
            "secretGenerator: [{name: s, options: {disableNameSuffixHash: true}}]\n",
        );
    let around_base = [
        "kustomize dev/kustomization.yaml: c-env-b-# c-web-b c-reader-b base; the source is remote",
        "kustomize prod/kustomization.yaml: prod/p-env-b-# prod/p-web-b p-reader-b prod",
    ];
    assert_eq!(deployments(&project, &["base/all.yaml"]), around_base);
    assert_eq!(
        deployments(&project, &[]),
        [around_base[0], "kustomize other/kustomization.yaml: s", around_base[1]]
    );
}

#[test]
fn what_may_change_a_trees_objects_is_named_as_unread() {
    for (rest, reason) in [
        ("patches: [{path: p.yaml}]", "a patch or a replacement may rename or delete an object"),
        (
            "patches: [{patch: '[{op: add, path: /metadata, value: {}}]'}]",
            "a patch or a replacement may rename or delete an object",
        ),
        ("Resources: [p.yaml]", "`Resources` is not read"),
        (
            "commonAnnotations: {config.kubernetes.io/local-config: 'true'}",
            "`config.kubernetes.io/local-config` may leave an object out",
        ),
        (
            "secretGenerator: [{name: a, behavior: merge, options: {disableNameSuffixHash: true}}]",
            "a generator may take the hash off the name of a base's object",
        ),
        ("helmCharts: [{name: a}]", "`helmCharts` is not read"),
        ("resources: [gone.yaml]", "the path `gone.yaml` is not in this repository"),
        ("resources: [broken.yaml]", "a part of the file cannot be parsed"),
    ] {
        let project = Project::new()
            .with("kustomization.yaml", rest)
            .with("p.yaml", "- {op: replace, path: /metadata/name, value: b}\n")
            .with("broken.yaml", "a: \"b\n");
        assert_eq!(
            deployments(&project, &["kustomization.yaml"]),
            [format!("kustomize kustomization.yaml: ; {reason}")]
        );
    }
}

#[test]
fn an_application_takes_over_a_folder_only_of_its_own_repository() {
    let project = overlays()
        .with("apps/web.yaml", application("https://example.com/team/infra.git", "base"))
        .committed();
    project.git(&["remote", "add", "origin", "git@example.com:fork/infra"]);
    let synced = "argo-cd apps/web.yaml: argo/env-b-# argo/web-b reader-b base";
    assert_eq!(deployments(&project, &["base/all.yaml"])[0], synced);

    project.write("apps/web.yaml", application("https://example.com/team/other.git", "base"));
    let elsewhere = "argo-cd apps/web.yaml: ; the source is not known to be a folder of this repository";
    assert_eq!(deployments(&project, &["apps"]), [elsewhere]);
}

#[test]
fn a_flux_cluster_holds_every_kustomization_that_it_reaches() {
    let project = overlays()
        .with("clusters/a/apps.yaml", flux("apps", "./prod", "targetNamespace: a"))
        .with("clusters/a/flux-system/kustomization.yaml", "resources: [sync.yaml]\nnamespace: flux-system\n")
        .with("clusters/a/flux-system/sync.yaml", flux("flux-system", "./clusters/a", ""));
    let cluster = "flux clusters/a/flux-system/sync.yaml: apps flux-system/flux-system a/p-env-b-# a/p-web-b p-reader-b a";
    assert_eq!(deployments(&project, &[]), [cluster]);
    assert_eq!(deployments(&project, &["base/all.yaml"]), [cluster]);
}

#[test]
fn a_chart_holds_its_templates_and_its_local_dependencies() {
    let dependencies =
        "dependencies: [{name: lib, repository: 'file://../lib'}, {name: redis, repository: 'oci://a'}]";
    let project = Project::new()
        .with("app/Chart.yaml", format!("name: app\n{dependencies}\n"))
        .with("app/templates/a.yaml", object("Service", "{{ .Release.Name }}"))
        .with("app/templates/b.yaml", "{{ include \"lib.job\" . }}\n")
        .with("lib/Chart.yaml", "name: lib\n")
        .with("lib/templates/c.yaml", object("Service", "c"));
    let chart = "helm app/Chart.yaml: ? c; the chart `redis` is not in this repository; \
                 a template renders objects that are written elsewhere";
    assert_eq!(deployments(&project, &["lib/templates/c.yaml"]), [chart]);
}

#[test]
fn a_pulumi_project_holds_the_manifests_that_it_applies() {
    let program = "import * as k8s from '@pulumi/kubernetes';\n\
                   new k8s.core.v1.Secret('s', { metadata: { name: 'key' } });\n\
                   new k8s.yaml.v2.ConfigGroup('g', { files: ['../k8s/*.yaml'] });\n\
                   new k8s.kustomize.v2.Directory('d', { directory: '../base', namespace: 'd' });\n";
    let project = overlays()
        .with("app/Pulumi.yaml", "name: app\nruntime: nodejs\n")
        .with("app/index.ts", program)
        .with(
            "app/inner/Pulumi.yaml",
            "name: inner\nruntime: yaml\nresources:\n  a: {type: 'kubernetes:core/v1:Secret'}\n",
        )
        .with("k8s/a.yaml", object("Service", "a"));
    let app = "pulumi app/Pulumi.yaml: key a d/env-b-# d/web-b reader-b base; the program is not run, and may declare other objects";
    assert_eq!(deployments(&project, &["k8s/a.yaml"]), [app]);
    assert_eq!(deployments(&project, &["app"]), [app, "pulumi app/inner/Pulumi.yaml: ?"]);
}

#[test]
fn a_terraform_module_is_deployed_by_the_roots_that_call_it() {
    let call = |source: &str| format!("module \"m\" {{\n  source = \"{source}\"\n}}\n");
    let project = Project::new()
        .with("modules/db/main.tf", "")
        .with("modules/app/main.tf", call("../db"))
        .with("prod/a.tf", "")
        .with("prod/main.tf", call("../modules/app"))
        .with("test/main.tf", call("../modules/db") + &call("team/vpc/aws"))
        .with("unrelated/main.tf", "");
    assert_eq!(
        deployments(&project, &["modules/db/main.tf"]),
        ["terraform prod/a.tf: ", "terraform test/main.tf: ; the source of a module is not a local path"]
    );
}

#[test]
fn a_composition_holds_what_its_steps_compose() {
    let composition = "apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: c}
spec:
  pipeline:
    - input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        resources: [{base: {apiVersion: v1, kind: Secret, metadata: {name: a}}}]
    - input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        inline:
          template: |
            apiVersion: v1
            kind: Secret
            metadata: {name: b}
    - step: other
";
    assert_eq!(
        deployments(&Project::new().with("c.yaml", composition), &[]),
        ["crossplane c.yaml: a b; the output of a step's function is not read"]
    );
}

#[test]
fn a_rule_over_a_deployment_reports_by_both_routes_and_can_be_ignored() {
    let project = Project::new()
        .with("a/kustomization.yaml", "resources:\n  - ../b\n")
        .with("b/kustomization.yaml", "resources:\n  - ../a\n");
    let cycle = ["b/kustomization.yaml:2:5 unreadable-file"];
    assert_eq!(project.findings(&[]), cycle);
    let report = project.run(&["check", "--format", "json", "b/kustomization.yaml"]);
    assert_eq!(report.findings(), cycle);
    assert_eq!(report.json()["diagnostics"][0]["related"][0]["path"], "a/kustomization.yaml");

    assert_eq!(project.findings(&["a"]), ["a/kustomization.yaml:2:5 unreadable-file"]);

    let mut session = Session::start(&project);
    session.open(&["b/kustomization.yaml"]);
    assert_eq!(session.findings(), cycle);
    session.settle_after(|_| project.replace("a/kustomization.yaml", "resources: []\n"));
    assert_eq!(session.findings(), [""; 0]);

    project.write("a/kustomization.yaml", "resources:\n  - ../b\n");
    project.write("b/kustomization.yaml", "resources:\n  # iac-ls: ignore[unreadable-file]\n  - ../a\n");
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_tree_that_multiplies_at_each_level_ends_with_a_finding() {
    let project = Project::new().with("a40/kustomization.yaml", "configMapGenerator: [{name: a}]\n");
    for level in 0..40 {
        let next = level + 1;
        project.write(
            &format!("a{level}/kustomization.yaml"),
            format!("resources: [../a{next}, ../b{level}]\n"),
        );
        project.write(
            &format!("b{level}/kustomization.yaml"),
            format!("resources: [../a{next}]\nnamePrefix: b\n"),
        );
    }
    assert_eq!(project.findings(&[]), ["a0/kustomization.yaml:1:1 unreadable-file"]);
}

#[test]
fn argo_cd_and_flux_replace_the_prefix_of_a_kustomization() {
    let edited = application("a", "prod, kustomize: {namePrefix: z-}");
    let project = overlays().with("a.yaml", edited).with("f.yaml", flux("f", "./prod", "namePrefix: z-"));
    let objects = "prod/z-env-b-# prod/z-web-b z-reader-b prod";
    assert_eq!(
        deployments(&project, &[]),
        [format!("argo-cd a.yaml: {objects}"), format!("flux f.yaml: {objects}")]
    );
}

#[test]
fn files_that_a_tool_leaves_out_are_no_part_of_its_deployment() {
    let mut project = Project::new()
        .with("a.yaml", application("a", "argo"))
        .with("argo/left.yaml", format!("# +argocd:skip-file-rendering\n{}", object("Service", "left")))
        .with("chart/Chart.yaml", "name: c\n")
        .with("chart/.helmignore", "# Tests\nleft.yaml\n")
        .with("f.yaml", flux("f", "./flux", ""))
        .with(".sourceignore", "flux/left.yaml\n");
    for name in [
        "chart/templates/left",
        "flux/left",
        "flux/.github/left",
        "argo/kept",
        "chart/templates/kept",
        "flux/kept",
    ] {
        project = project.with(&format!("{name}.yaml"), object("Service", &name[name.len() - 4..]));
    }
    assert_eq!(
        deployments(&project, &[]),
        ["argo-cd a.yaml: argo/kept", "helm chart/Chart.yaml: kept", "flux f.yaml: kept"]
    );
}

#[test]
fn a_number_needs_no_quotes_in_any_file_that_kustomize_builds() {
    let numbered = format!("{}  annotations: {{argocd.argoproj.io/sync-wave: 5}}\n", object("Service", "a"));
    let project = Project::new()
        .with("base/a.yaml", &numbered)
        .with("prod/kustomization.yaml", "resources: [../base/a.yaml]\n")
        .with("plain/a.yaml", &numbered)
        .with("f.yaml", flux("f", "./plain", ""))
        .with("other/a.yaml", &numbered);
    let refused = ["other/a.yaml:5:47 annotation-not-string"];
    assert_eq!(project.findings(&[]), refused);
    assert_eq!(project.findings(&["base/a.yaml"]), [""; 0]);
    let mut session = Session::start(&project);
    session.open(&["base/a.yaml", "plain/a.yaml", "other/a.yaml"]);
    assert_eq!(session.findings(), refused);
}
