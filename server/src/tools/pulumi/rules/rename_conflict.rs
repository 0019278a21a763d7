use super::new_identity::{changed_place, keep_identity, may_spare_earlier, unannounced};
use crate::analysis::{Check, Finding, ItemEdit, Rule, Severity, Topic};
use crate::project::NewIdentity;
use crate::tools::pulumi::releases;
use crate::tools::pulumi::stack_configuration::may_have_setting;

pub static RULE: Rule = Rule {
    id: "rename-conflict",
    topic: Topic::Edits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit gives a live object with a fixed name a new identity in Pulumi.",
    explanation: r#"
Pulumi knows a resource by its logical name and the types of its parents. If one of those changes, it creates a new resource, and
then deletes the old one. With a fixed `metadata.name`, both are the same object.

| pulumi-kubernetes | What happens |
| --- | --- |
| 4.0 to 4.28, and later with `upsertExistingObjects` | The create updates the live object, and the delete removes it. Pulumi reports success. |
| from 4.29.0, and before 4.0 | The create fails, since the object exists. |

The objects of a v2 `ConfigFile`, `ConfigGroup` or `Directory` get its logical name as a prefix, so renaming one does the same.

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  billing-namespace:
    type: kubernetes:core/v1:Namespace
    properties: {metadata: {name: billing}}
```

where git has

```yaml
# Pulumi.yaml
runtime: yaml
resources:
  ns:
    type: kubernetes:core/v1:Namespace
    properties: {metadata: {name: billing}}
```

The fix adds an alias, for a new logical name or a first parent. In Pulumi YAML it keeps the logical name with `name`, and on a
`ConfigFile` it sets `resourcePrefix`. Nothing is reported with `aliases`, `import`, `protect` or `retainOnDelete`, also on a
parent, or where the options cannot be seen.
"#,
};

pub const CHECKS: &[Check] = &[Check::ItemEdit(check)];

const UPSERT: [&str; 3] = ["upsertExistingObjects", "UpsertExistingObjects", "upsert_existing_objects"];

fn check(edit: &ItemEdit, findings: &mut Vec<Finding>) {
    let Some(identity) =
        unannounced(edit).filter(|_| edit.change.has_same_address && !may_spare_earlier(edit))
    else {
        return;
    };
    let cause = match identity {
        NewIdentity::Applier => "Another resource now declares this object",
        _ if edit.before.label() != edit.after.label() => "The logical name is new",
        NewIdentity::Name => "The logical names of its objects are new",
        NewIdentity::FirstParent | NewIdentity::Other => "The parent is new",
    };
    let live = edit
        .after
        .as_object()
        .map_or("objects that it applies".to_owned(), |_| edit.change.earlier_title.clone());
    let message = format!(
        "{cause}, so Pulumi creates the {live} again, and then deletes the old resource. {}.",
        outcome(edit)
    );
    findings.push(RULE.finding(changed_place(edit), message).advise(keep_identity(edit, identity)));
}

fn outcome(edit: &ItemEdit) -> String {
    let release = releases::in_project(edit.context);
    let is_strict = release.range.all_from(releases::STRICT_CREATE);
    let upserts = release.range.all_from(releases::SERVER_SIDE_APPLY)
        && release.range.all_before(releases::STRICT_CREATE);
    if upserts {
        format!("With {release}, that deletes what is live and reports success")
    } else if (is_strict && !may_have_setting(edit.context, &UPSERT))
        || release.range.all_before(releases::SERVER_SIDE_APPLY)
    {
        format!("With {release}, the create fails with \"already exists\"")
    } else {
        "That deletes what is live before pulumi-kubernetes 4.29.0 or with `upsertExistingObjects`, and fails otherwise".to_owned()
    }
}
