use std::collections::BTreeMap;

use super::write_only_dropped::dropped;
use super::write_only_raise::{literal, number_in, with_raise};
use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};
use crate::model::{Node, Value};

pub static RULE: Rule = Rule {
    id: "write-only-stale",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit changes a write-only value, and not its version.",
    explanation: r#"
A change to a write-only value makes no diff, so the new value is never applied unless its version changes too. The current
edit is the difference from `HEAD` in an editor, and from `--base` on the command line. A computed version is assumed to
change with the value.

```tf
resource "aws_db_instance" "db" {
  password_wo         = var.new_password
  password_wo_version = 1
}
```

where git has

```tf
resource "aws_db_instance" "db" {
  password_wo         = var.password
  password_wo_version = 1
}
```

The fix raises the version, unless that would send a generated secret to only some of the resources that hold it.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnlyEdit(check)];

fn check(before: &[Slot], after: &[Slot], findings: &mut Vec<Finding>) {
    for slot in after.iter().filter(|slot| slot.is_usable() && only_one(after, slot).is_some()) {
        // A value that is dropped has a finding of its own, with the same fix.
        let old = only_one(before, slot).filter(|old| dropped(old, slot).is_none());
        findings.extend(old.and_then(|old| stale(old, slot)));
    }
}

/// Returns the only slot that sets the same attribute as `like`. Repeated blocks cannot be paired across an edit, so
/// several such slots give `None`.
fn only_one<'a, 's>(slots: &'a [Slot<'s>], like: &Slot) -> Option<&'a Slot<'s>> {
    let mut same = slots.iter().filter(|slot| {
        slot.names.name == like.names.name && slot.names.blocks == like.names.blocks && slot.value().is_some()
    });
    let first = same.next()?;
    same.next().is_none().then_some(first)
}

/// Spells a value without what a formatter may change. Returns `None` if a part of it cannot be seen.
fn spelling(node: &Node) -> Option<String> {
    let each = |nodes: &[Node]| nodes.iter().map(spelling).collect::<Option<Vec<_>>>();
    Some(match &node.value {
        Value::List(items) => format!("{:?}", each(items)?),
        Value::Either(arms) => each(arms)?.join("|"),
        Value::Map(map) if !map.open => {
            let entries = map.entries.iter().map(|entry| Some((&*entry.key, spelling(&entry.value)?)));
            format!("{:?}", entries.collect::<Option<BTreeMap<_, _>>>()?)
        }
        // The ephemeral form of a data source reads the same secret.
        Value::Computed(computed) => computed.spelling().replace("ephemeral.", "data."),
        _ => node.spelling()?,
    })
}

fn stale(old: &Slot, new: &Slot) -> Option<Finding> {
    let (value, version) = (new.value()?, new.version().filter(|version| version.is_certain())?);
    let number = literal(&version.value)?;
    if spelling(&old.value()?.value)? == spelling(&value.value)? || literal(&old.version()?.value)? != number
    {
        return None;
    }
    let message = format!(
        "`{}` has changed and `{}` has not, so the new value is never applied. Raise the version.",
        new.spelled(&value.key),
        new.spelled(&version.key)
    );
    let finding = RULE.finding(value.key.contents(), message);
    let finding = finding.related(version.key.contents(), "The version is the same as in git.");
    Some(with_raise(
        finding,
        new,
        version,
        number_in(&version.value).and_then(|number| number.checked_add(1)),
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    const RULE: &str = "write-only-stale";
    const BEFORE: &str = "password_wo = trimspace(var.a)\npassword_wo_version = 1";

    #[test]
    fn a_new_expression_needs_a_new_version() {
        db_instance("«password_wo» = var.b\npassword_wo_version = 1")
            .was(BEFORE)
            .finds(RULE)
            .becomes("password_wo = var.b\npassword_wo_version = 2");
        let go = |value: &str, version: u8| {
            format!(
                "package a\nimport \"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds\"\nvar a, _ = rds.NewInstance(ctx, \"a\", &rds.InstanceArgs{{{value}, PasswordWoVersion: pulumi.Int({version})}})"
            )
        };
        let program = Fixture::named("a.go", &go("«PasswordWo»: b", 7))
            .was(&go("PasswordWo: a", 7))
            .config("rules.write-only-in-state = 'off'");
        program.finds(RULE).becomes(&go("PasswordWo: b", 8));
    }

    #[test]
    fn a_change_inside_a_map_or_a_list() {
        for (type_name, key, value) in [
            ("kubernetes_secret_v1", "data_wo", "{ url = \"OLD\", pw = var.pw }"),
            ("kubernetes_secret_v1", "data_wo", "{ url = \"OLD\", crt = file(\"c.pem\") }"),
            ("helm_release", "set_wo", "[{ name = \"OLD\", value = var.pw }]"),
        ] {
            let lines = |key_written: &str, revision: u8| {
                format!("{key_written} = {value}\n{key}_revision = {revision}")
            };
            resource(type_name, &lines(&format!("«{key}»"), 1).replace("OLD", "NEW"))
                .was(&lines(key, 1))
                .finds(RULE)
                .becomes(&lines(key, 2).replace("OLD", "NEW"));
        }
        resource("kubernetes_secret_v1", "data_wo = { b = var.b, a = var.a }\ndata_wo_revision = 1")
            .was("data_wo = { a = var.a, b = var.b }\ndata_wo_revision = 1")
            .is_clean();
    }

    #[test]
    fn a_generated_secret_is_sent_to_all_its_holders_or_to_none() {
        let module = |key: &str, suffix: &str, [first, second]: [&str; 2]| {
            let secret = "ephemeral.random_password.a.result";
            format!(
                "locals {{ v = 1 }}\nresource \"kubernetes_secret_v1\" \"a\" {{\n  {key} = {{ a{suffix} = {secret} }}\n  data_wo_revision = {first}\n}}\nresource \"aws_db_instance\" \"b\" {{\n  password_wo = {secret}\n  password_wo_version = {second}\n}}"
            )
        };
        let edited = |versions| {
            Fixture::named("a.tf", &module("«data_wo»", "b", versions))
                .was(&module("data_wo", "", versions))
                .finds(RULE)
        };
        edited(["local.v"; 2]).becomes(&module("data_wo", "b", ["local.v"; 2]).replace("v = 1", "v = 2"));
        edited(["local.v", "1"]).has_no_fix();
        edited(["1", "1"]).has_no_fix();
    }

    #[test]
    fn a_raised_or_computed_version_and_a_reformatted_value_are_fine() {
        for lines in [
            "password_wo = var.b\npassword_wo_version = 2",
            "password_wo_version = 1\npassword_wo   = trimspace(\n  var.a,\n)",
        ] {
            db_instance(lines).was(BEFORE).is_clean();
        }
        db_instance("password_wo = \"${trimspace(var.a)}\"\npassword_wo_version = 1").was(BEFORE).is_clean();
        db_instance("password_wo = var.b\npassword_wo_version = var.v")
            .was("password_wo = var.a\npassword_wo_version = var.v")
            .is_clean();
    }
}
