//! A switch to a write-only attribute, after which the state keeps the twin's last value. In the catalog, only a
//! Kubernetes Secret does so.

use crate::analysis::{Check, Finding, Slot};
use crate::model::{Node, Value};
use crate::rules::write_only_in_state::RULE;
use crate::tools::terraform::changes::may_replace;

pub const CHECKS: &[Check] = &[Check::WriteOnlyEdit(check)];

const REPLACE_A_SECRET: [&[&str]; 5] = [
    &["metadata", "name"],
    &["metadata", "generate_name"],
    &["metadata", "namespace"],
    &["type"],
    &["immutable"],
];

fn check(before: &[Slot], after: &[Slot], findings: &mut Vec<Finding>) {
    for new in after.iter().filter(|new| new.handling.keeps_twin(&new.attribute)) {
        let old = before.iter().find(|old| old.names.name == new.names.name);
        let Some((old, twin)) = old.zip(new.names.twin.as_deref()) else { continue };
        // Either revision stops the provider from reading `data`, so the switch may be to the other map.
        let in_use = after.iter().filter(|slot| slot.version().is_some_and(|one| !one.value.may_be_null()));
        let Some(entry) = in_use.filter_map(Slot::value).next() else { continue };
        if old.twin().is_some_and(|twin| !may_be_empty(&twin.value))
            && new.is_unset(twin)
            && !may_replace(old.holder, new.holder, &REPLACE_A_SECRET)
        {
            let message = format!(
                "The state keeps the old `{twin}` after this switch to `{}`. To get it out, first apply the old values as `binary_data`, in base64, and then switch.",
                &*entry.key
            );
            findings.push(RULE.finding(entry.key.contents(), message));
        }
    }
}

fn may_be_empty(map: &Node) -> bool {
    map.alternatives().iter().any(|one| match &one.value {
        Value::Map(map) => map.entries.is_empty() && !map.open,
        _ => one.is_null(),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    const RULE: &str = "write-only-in-state";
    const DATA: &str = "data = { token = var.token }";
    const SWITCHED: &str = "data_wo = { token = var.token }\ndata_wo_revision = 1";

    fn secret(before: &str, after: &str) -> Fixture {
        resource("kubernetes_secret_v1", after).was(before)
    }

    #[test]
    fn a_secret_keeps_its_old_data() {
        for type_name in ["kubernetes_secret", "kubernetes_secret_v1"] {
            for key in ["data_wo", "binary_data_wo"] {
                let lines = format!("metadata {{ name = var.a }}\n«{key}» = var.b\n{key}_revision = 1");
                let switched =
                    resource(type_name, &lines).was(&format!("metadata {{ name = var.a }}\n{DATA}"));
                switched.finds(RULE).says("`binary_data`").has_no_fix();
            }
        }
    }

    #[test]
    fn other_twins_leave_the_state() {
        secret("binary_data = var.a", SWITCHED).is_clean();
        secret("binary_data = var.a", "binary_data_wo = var.a\nbinary_data_wo_revision = 1").is_clean();
        db_instance("password_wo = var.a\npassword_wo_version = 1").was("password = var.a").is_clean();
    }

    #[test]
    fn a_new_or_replaced_secret_has_no_old_data() {
        resource("kubernetes_secret_v1", SWITCHED).is_clean();
        for before in [SWITCHED, "", "data = {}", "data = var.a ? var.b : null"] {
            secret(before, SWITCHED).is_clean();
        }
        for (before, after) in [
            ("metadata { name = \"a\" }", "metadata { name = \"b\" }"),
            ("metadata { namespace = var.a }", "metadata { namespace = var.b }"),
            ("", "type = \"a/b\""),
            ("", "lifecycle { replace_triggered_by = [a_b.c] }"),
        ] {
            secret(&format!("{before}\n{DATA}"), &format!("{after}\n{SWITCHED}")).is_clean();
        }
    }
}
