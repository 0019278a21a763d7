use super::data_loss::loses_data_when_replaced;
use super::fixed_fields::{
    FixedFieldEdit, first_edited, may_be_patched, syncer_of, tool_name, with_edited_overlay,
};
use super::recreation::{
    ARGO_CD_OPTIONS, FLUX_FORCE, HELM_HOOK, has_hidden_annotations, holds_data, may_escape_update,
};
use crate::analysis::{Advice, Check, Finding, Fix, ItemEdit, Rule, Severity, Topic};
use crate::model::Object;
use crate::project::DeploymentKind;

pub static RULE: Rule = Rule {
    id: "immutable-edit",
    topic: Topic::Edits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit changes a field that Argo CD, Flux or Helm cannot update.",
    explanation: r#"
The API server refuses a change to these fields, so the sync or the upgrade fails:

| Kind | Fields |
| --- | --- |
| Job | `template`, `completions` |
| Service | `clusterIP` |
| Deployment, DaemonSet | `selector` |
| StatefulSet | `selector`, `serviceName`, `podManagementPolicy`, `volumeClaimTemplates` |
| PersistentVolumeClaim | `accessModes`, `storageClassName`, `volumeName` |
| RoleBinding, ClusterRoleBinding | `roleRef`, except under Argo CD, which recreates a binding by itself |
| StorageClass | `parameters`, `provisioner`, `reclaimPolicy`, `volumeBindingMode` |
| Secret, ConfigMap | a Secret's `type`; `data`, with `immutable: true` |

A kustomization's `images`, `commonLabels` and `labels` count. A field that one of its patches names is not compared.

```yaml
# Chart.yaml
name: shop
```

```yaml
# templates/migrate.yaml
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec: {template: {spec: {containers: [{name: main, image: "shop:2"}]}}}
```

where git has

```yaml
# templates/migrate.yaml
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec: {template: {spec: {containers: [{name: main, image: "shop:1"}]}}}
```

| Tool | The fix | For |
| --- | --- | --- |
| Flux | `kustomize.toolkit.fluxcd.io/force: enabled` | any object that holds no data, but not a Service, whose address would change |
| Argo CD | `argocd.argoproj.io/sync-options: Force=true,Replace=true` | a Job only, since every sync then recreates the object |
| Helm | `helm.sh/hook: post-install,post-upgrade` | a Job only, which every upgrade then runs |
"#,
};

pub const CHECKS: &[Check] = &[Check::ItemEdit(check)];

fn check(edit: &ItemEdit, findings: &mut Vec<Finding>) {
    let Some(((before, after), syncer)) = edit.objects().zip(syncer_of(edit)) else { return };
    if syncer.recreates != Some(false) || !is_updated_in_place(edit, before, after, syncer.tool) {
        return;
    }
    let Some(FixedFieldEdit { field, span }) = first_edited(edit) else { return };
    let message = format!(
        "A {}'s `{field}` cannot be updated, so {} fails on this change wherever the object exists already.",
        after.kind_name(),
        tool_name(syncer)
    );
    let finding = RULE.finding(span, message).advise(advice(before, after, syncer.tool));
    findings.push(with_edited_overlay(finding, edit));
}

fn is_updated_in_place(edit: &ItemEdit, before: &Object, after: &Object, tool: DeploymentKind) -> bool {
    let is_job = after.kind_name() == "Job";
    let is_set = |field| !before.body.lookup(&["spec", field]).is_unset();
    // A Job may be gone by the next sync, and one that has not started takes some changes.
    let may_take_change =
        is_job && (is_set("ttlSecondsAfterFinished") || is_set("suspend") || !has_steady_name(after, edit));
    let may_hide_setting = has_hidden_annotations(after) && (is_job || tool != DeploymentKind::Chart);
    let was_hook = before.annotations().any(|entry| entry.key.ends_with("/hook"));
    let is_recreated =
        tool == DeploymentKind::ArgoCdApplication && after.kind_name().ends_with("RoleBinding");
    // Such a chart may be meant for Argo CD, and a hook of Helm's would be the wrong advice.
    let has_other_tool = tool == DeploymentKind::Chart
        && after.annotations().any(|entry| entry.key.starts_with("argocd.argoproj.io/"));
    !(may_take_change
        || has_other_tool
        || is_recreated
        || may_hide_setting
        || was_hook
        || may_escape_update(after)
        || may_be_patched(edit, &["force", "Force", "Replace", "hook"]))
}

/// A chart often names a Job after its revision or its image, so that each upgrade makes a new Job.
fn has_steady_name(job: &Object, edit: &ItemEdit) -> bool {
    let name =
        job.body.lookup(&["metadata", "name"]).node().map_or("", |name| &edit.document.source[name.span]);
    let is_steady = |action: &str| {
        [".Release.Name", ".Chart.Name", ".fullname\""].iter().any(|part| action.contains(part))
            && !action.contains("printf")
    };
    name.split("{{").skip(1).all(is_steady)
}

fn advice(before: &Object, after: &Object, tool: DeploymentKind) -> Advice {
    let annotate = |sentence: &str, key: &str, value: &str| {
        let title = format!("Add `{key}: {value}`");
        let options = after.annotation(key).text().filter(|_| key == ARGO_CD_OPTIONS);
        let all = options.map_or(value.to_owned(), |options| format!("{options},{value}"));
        Advice {
            sentence: format!("{title}, {sentence}"),
            fix: after.put_annotation(key, &all).map(|edit| Fix::new(title, [edit])),
        }
    };
    let say = |sentence: &str| Advice { sentence: sentence.to_owned(), fix: None };
    match (tool, after.kind_name()) {
        _ if holds_data(after) => {
            say("To keep the data, add a new claim beside this one, copy the data, and remove this one last")
        }
        _ if loses_data_when_replaced(before, after).is_some() => {
            say("Recreating it would lose its claims' data, so move that data first")
        }
        (DeploymentKind::FluxCluster, kind) if kind != "Service" => {
            annotate("so that Flux recreates it", FLUX_FORCE, "enabled")
        }
        (DeploymentKind::ArgoCdApplication, "Job") => {
            annotate("so that each sync runs it again", ARGO_CD_OPTIONS, "Force=true,Replace=true")
        }
        (DeploymentKind::Chart, "Job") => {
            annotate("so that each upgrade runs it again", HELM_HOOK, "post-install,post-upgrade")
        }
        (_, "StatefulSet") => say(
            "Delete it with `--cascade=orphan` just before this is deployed, which keeps its pods and claims",
        ),
        (_, "Service") => say("Delete it just before this is deployed, which gives it a new address"),
        _ => say("Delete it just before this is deployed"),
    }
}
