//! Finds the edits that make Pulumi delete an object which holds data.

use super::new_identity::{changed_place, keep_identity, may_have_option, may_spare_earlier, unannounced};
use crate::analysis::{Check, Finding, ItemEdit};
use crate::model::Object;
use crate::project::{DeploymentKind, NewIdentity};
use crate::tools::kubernetes::data_loss::{
    RULE, finding, loses_data_when_replaced, of_new_address, of_replacement,
};
use crate::tools::kubernetes::difference::{first_change, first_change_of_value};
use crate::tools::pulumi::keys;
use crate::tools::pulumi::project::project_root;
use crate::tools::pulumi::replacement::forcing_paths;
use crate::tools::pulumi::stack_configuration::{may_have_setting, may_set_auto_naming};

pub const CHECKS: &[Check] = &[Check::ItemEdit(check)];

/// With one of these settings, a provider updates the data of a ConfigMap or a Secret in place.
const MUTABLE: [&str; 5] =
    ["ConfigMapMutable", "config_map_mutable", "SecretMutable", "secret_mutable", "_MUTABLE"];

fn check(edit: &ItemEdit, findings: &mut Vec<Finding>) {
    let Some((before, after)) = edit.objects() else { return };
    let is_pulumis = edit.change.syncer.is_some_and(|syncer| syncer.tool == DeploymentKind::PulumiProject);
    if !is_pulumis || may_spare_earlier(edit) || may_have_option(edit.after, &["ignoreChanges"]) {
        return;
    }
    findings.extend(if edit.change.has_new_address {
        renamed(edit, before, after)
    } else {
        replaced(edit, before, after).or_else(|| replaced_with_workload(edit, before, after))
    });
}

fn renamed(edit: &ItemEdit, before: &Object, after: &Object) -> Option<Finding> {
    let (span, cause, loss) = of_new_address(edit, true)?;
    let is_auto_named =
        [before, after].iter().all(|object| object.body.lookup(&["metadata", "name"]).is_unset());
    let is_moved = first_change(&before.body, &after.body, &["metadata", "namespace"]).is_some();
    if !is_auto_named || is_moved || edit.change.new_identity.is_none() {
        return Some(finding(span, &cause, &loss));
    }
    let identity = unannounced(edit)?;
    let root = project_root(&edit.context.sources, &edit.context.file)?;
    // Without a random suffix, the same logical name makes the same name.
    if identity != NewIdentity::Name && may_set_auto_naming(&edit.context.sources, root) {
        return None;
    }
    let message =
        format!("{cause}, since a new logical name or parent gives it a new name. {}.", loss.effect);
    Some(RULE.finding(changed_place(edit), message).advise(keep_identity(edit, identity)))
}

fn replaced(edit: &ItemEdit, before: &Object, after: &Object) -> Option<Finding> {
    let is_orphaning =
        before.kind_name() == "StatefulSet" && before.may_have_annotation(keys::DELETION_POLICY);
    if is_orphaning || unannounced(edit).is_some() {
        return None;
    }
    let compare = if after.kind_name() == "StatefulSet" { first_change } else { first_change_of_value };
    let span =
        forcing_paths(after.gvk()?).iter().find_map(|path| compare(&before.body, &after.body, path))?;
    Some(finding(
        span,
        &of_replacement(after, edit.change.syncer?),
        &loses_data_when_replaced(before, after)?,
    ))
}

/// Before Pulumi deletes an object to replace it, it deletes each dependent that an unknown output would replace too.
fn replaced_with_workload(edit: &ItemEdit, before: &Object, after: &Object) -> Option<Finding> {
    let kind = Some(after.kind_name()).filter(|kind| matches!(*kind, "ConfigMap" | "Secret"))?;
    let workload = edit
        .change
        .dependent_workload
        .as_ref()
        .filter(|_| edit.change.has_same_address && edit.change.keeps_identity())?;
    let mut fields = ["data", "stringData", "binaryData"].into_iter();
    let span = fields.find_map(|field| first_change(&before.body, &after.body, &[field]))?;
    let message = format!(
        "New data makes Pulumi replace this {kind}. Its name is fixed, so the {workload} is deleted first, and has no pods until it is created again. If nothing else needs that name, remove `metadata.name`, so that the pods roll over."
    );
    (!may_have_setting(edit.context, &MUTABLE)).then(|| RULE.finding(span, message))
}
