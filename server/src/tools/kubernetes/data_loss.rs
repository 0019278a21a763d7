//! Finds the edits that delete an object which holds data, or that leave its data behind.

use super::difference::first_change;
use super::fixed_fields::{
    FixedFieldEdit, first_edited, may_be_patched, syncer_of, tool_name, with_edited_overlay,
};
use super::recreation::{asks_for_recreation, has_hidden_annotations, may_be_kept, may_escape_update};
use crate::analysis::{Check, Finding, ItemEdit, Rule, Severity, Topic};
use crate::model::{Node, Object};
use crate::project::Syncer;
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "replace-loses-data",
    topic: Topic::Edits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit replaces or renames something that holds data, or other objects.",
    explanation: r#"
| Object | What is lost |
| --- | --- |
| a claim | its data: the new claim gets an empty volume |
| a Namespace | everything in it |
| a CRD | every object of its kind |
| a PersistentVolume with the `Delete` policy | its storage |
| a StatefulSet with a new name, or a new name for a claim template | its data: it starts on new, empty claims |
| a StatefulSet with `whenDeleted: Delete` | its claims |
| under Pulumi, a ConfigMap or a Secret with a fixed name and new data | the pods of each workload that uses its `metadata.name` output, which is deleted first |

An object is deleted when it gets a new name or namespace, under Pulumi, Helm, and Argo CD or Flux with pruning. It is replaced
when a fixed field changes, under Pulumi, and under Argo CD or Flux with `force`.

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  data:
    type: kubernetes:core/v1:PersistentVolumeClaim
    properties: {spec: {storageClassName: fast}}
```

where git has

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  data:
    type: kubernetes:core/v1:PersistentVolumeClaim
    properties: {spec: {storageClassName: slow}}
```

No fix can move data, so the message gives the steps. An auto-named object whose logical name changes gets an alias, which keeps it.
A claim with a `volumeName`, a `selector` or a `dataSource` says where its data comes from, and is not reported. Nor is a new
size for a claim template under Pulumi: the StatefulSet is replaced, and its claims stay, at their old size.
"#,
};

pub const CHECKS: &[Check] = &[Check::ItemEdit(check)];

/// A loss says what happens to the data, and how to make the change without that.
pub struct Loss {
    pub effect: &'static str,
    pub steps: &'static str,
}

const CLAIM: Loss = Loss {
    effect: "The new claim is empty, and the old volume is deleted unless its class retains it",
    steps: "Add the new claim beside the old one, copy the data, and remove the old one last",
};
const NAMESPACE: Loss = Loss {
    effect: "Everything in it is deleted too, claims and Secrets included",
    steps: "Add the new Namespace beside the old one, move what it holds, and remove the old one last",
};
const DEFINITION: Loss = Loss {
    effect: "Every object of its kind is deleted too",
    steps: "Add the new definition beside the old one, copy its objects, and remove the old one last",
};
const VOLUME: Loss = Loss {
    effect: "Its storage is deleted too",
    steps: "Set `persistentVolumeReclaimPolicy: Retain`, and deploy that before this change",
};
const DELETED_CLAIMS: Loss = Loss {
    effect: "Its claims are deleted too",
    steps: "Set `whenDeleted: Retain`, and deploy that before this change",
};
const NEW_CLAIMS: Loss = Loss {
    effect: "Its pods start on new, empty claims, since a claim is named after the StatefulSet and its template",
    steps: "Keep the name, or first make the new claims as copies of the old ones",
};

fn claim_templates(stateful_set: &Object) -> &[Node] {
    stateful_set.body.lookup(&["spec", "volumeClaimTemplates"]).node().map_or(&[], Node::items)
}

/// Tells whether a claim, or a template of one, certainly gets a new and empty volume.
fn starts_empty(claim: &Node) -> bool {
    let spec = |field| claim.lookup(&["spec", field]);
    ["volumeName", "selector", "dataSource", "dataSourceRef"].into_iter().all(|field| spec(field).is_unset())
        && !matches!(spec("storageClassName").text(), Some("" | "manual"))
}

/// Returns what is lost if `before` is deleted, and `after` is created under the same name.
pub fn loses_data_when_replaced(before: &Object, after: &Object) -> Option<Loss> {
    let old = |path: &[&str]| before.body.lookup(&[&["spec"], path].concat());
    match before.gvk().filter(|gvk| gvk.is_built_in()).map(|gvk| &*gvk.kind)? {
        "PersistentVolumeClaim" => {
            (starts_empty(&after.body) && old(&["volumeName"]).is_unset()).then_some(CLAIM)
        }
        "Namespace" => Some(NAMESPACE),
        "CustomResourceDefinition" => Some(DEFINITION),
        "PersistentVolume" => {
            (old(&["persistentVolumeReclaimPolicy"]).text() == Some("Delete")).then_some(VOLUME)
        }
        "StatefulSet" if claim_templates(before).is_empty() => None,
        "StatefulSet"
            if old(&["persistentVolumeClaimRetentionPolicy", "whenDeleted"]).text() == Some("Delete") =>
        {
            Some(DELETED_CLAIMS)
        }
        "StatefulSet" => {
            let name = |template: &'_ Node| template.lookup(&["metadata", "name"]).text().map(str::to_owned);
            let [old, new] =
                [before, after].map(|set| claim_templates(set).iter().map(name).collect::<Option<Vec<_>>>());
            let (old, new) = (old?, new?);
            let is_renamed =
                old.iter().any(|name| !new.contains(name)) && new.iter().any(|name| !old.contains(name));
            (is_renamed && claim_templates(after).iter().all(starts_empty)).then_some(NEW_CLAIMS)
        }
        _ => None,
    }
}

/// Reports an object that gets a new name or namespace. `is_deleted` says that the tool deletes the old one.
pub fn of_new_address(edit: &ItemEdit, is_deleted: bool) -> Option<(Span, String, Loss)> {
    let (before, after) = edit.objects().filter(|_| edit.change.has_new_address)?;
    let old_title = &edit.change.earlier_title;
    let (cause, loss) = if after.kind_name() == "StatefulSet" {
        let has_claims =
            !claim_templates(before).is_empty() && claim_templates(after).first().is_some_and(starts_empty);
        (format!("This takes the place of the {old_title}"), has_claims.then_some(NEW_CLAIMS)?)
    } else {
        let tool = tool_name(edit.change.syncer.filter(|_| is_deleted)?);
        (
            format!("The edit adds this and removes the {old_title}, which {tool} then deletes"),
            loses_data_when_replaced(before, after)?,
        )
    };
    let changed = ["name", "namespace"]
        .into_iter()
        .find_map(|field| first_change(&before.body, &after.body, &["metadata", field]));
    let name = after.body.lookup(&["metadata", "name"]).node().map(|name| name.span);
    Some((changed.or(name).unwrap_or(after.kind_span), cause, loss))
}

pub fn of_replacement(object: &Object, syncer: Syncer) -> String {
    format!("This change makes {} delete the {} and create it again", tool_name(syncer), object.kind_name())
}

pub fn finding(span: Span, cause: &str, loss: &Loss) -> Finding {
    RULE.finding(span, format!("{cause}. {}. {}.", loss.effect, loss.steps))
}

/// Pulumi has a check of its own.
fn check(edit: &ItemEdit, findings: &mut Vec<Finding>) {
    let Some((before, after)) = edit.objects().filter(|(_, after)| after.identity.is_none()) else { return };
    if edit.change.syncer != syncer_of(edit)
        || may_be_patched(edit, &["volumeName", "prune", "Prune", "volumeClaimTemplates"])
    {
        return;
    }
    let is_pruned = edit.change.syncer.is_some_and(|syncer| syncer.prunes)
        && !may_be_kept(before)
        && !has_hidden_annotations(before);
    let found = of_new_address(edit, is_pruned).or_else(|| {
        let syncer = syncer_of(edit)?;
        let is_recreated = (syncer.recreates == Some(true) && !may_escape_update(after))
            || asks_for_recreation(after, syncer.tool);
        let FixedFieldEdit { span, .. } = first_edited(edit).filter(|_| is_recreated)?;
        Some((span, of_replacement(after, syncer), loses_data_when_replaced(before, after)?))
    });
    findings.extend(found.map(|(span, cause, loss)| with_edited_overlay(finding(span, &cause, &loss), edit)));
}
