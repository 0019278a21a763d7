use crate::analysis::{Check, Finding, Fix, Rule, Severity, Slot, Topic};
use crate::model::{Edit, Entry};

pub static RULE: Rule = Rule {
    id: "write-only-version",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "A write-only value and its version are not both set; a warning where the provider accepts that.",
    explanation: r#"
A change to a write-only value makes no diff, so a companion version triggers the update. Most providers refuse one
without the other. A few accept the value alone, and then never update it. Nothing is said where the value may be null,
or where the provider is held below the release in the catalog, which may pair them otherwise.

```tf
resource "aws_db_instance" "db" {
  password_wo = var.password
}
```

The safe fix adds the version. Where the provider accepts the value alone, adding it causes an update, and is not safe.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

/// Not behind a condition, and with no null among its values.
fn is_set(entry: &Entry) -> bool {
    entry.is_certain() && !entry.value.may_be_null()
}

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    for slot in slots.iter().filter(|slot| slot.is_validated()) {
        let (name, Some(version)) = (&slot.names.name, &slot.names.version) else { continue };
        let (written_name, written_version) = (slot.spelled(name), slot.spelled(version));
        // One version may serve two attributes.
        let shares_version = |other: &&Slot| {
            std::ptr::eq(other.holder, slot.holder) && other.names.version == slot.names.version
        };
        let is_first_to_want_it = slots
            .iter()
            .filter(shares_version)
            .find(|other| other.value().is_some())
            .is_some_and(|first| std::ptr::eq(first, slot));
        if let Some(value) =
            slot.value().filter(|value| is_set(value) && is_first_to_want_it && slot.is_unset(version))
        {
            let is_rejected = slot.attribute.value_needs_version;
            let (severity, effect) = if is_rejected {
                (
                    Severity::Error,
                    format!("The provider rejects `{written_name}` without `{written_version}`"),
                )
            } else {
                (
                    Severity::Warning,
                    format!("Without `{written_version}`, a change to `{written_name}` is never applied"),
                )
            };
            let fix = Edit::put(slot.holder, &[version], slot.version_literal(1))
                .map(|edit| Fix::new(format!("Add `{written_version}`"), [edit]).safe_if(is_rejected));
            findings.push(
                RULE.finding(
                    value.key.contents(),
                    format!("{effect}. Add it, and raise it with each new value."),
                )
                .severity(severity)
                .fix(fix),
            );
        }
        if let Some(entry) = slot
            .version()
            .filter(|entry| is_set(entry) && slot.attribute.version_needs_value && slot.is_unset(name))
        {
            let message = format!(
                "The provider rejects `{written_version}` without `{written_name}`. Remove it, or set both."
            );
            findings.push(RULE.finding(entry.key.contents(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, db_instance};

    const RULE: &str = "write-only-version";

    #[test]
    fn each_needs_the_other() {
        db_instance("«password_wo» = var.p # why\nport = 1")
            .finds(RULE)
            .safely_becomes("password_wo = var.p # why\npassword_wo_version = 1\nport = 1");
        db_instance("«password_wo_version» = 1").finds(RULE).has_no_fix();
        db_instance("password_wo = var.p\npassword_wo_version = var.x ? 1 : null").is_clean();
        db_instance("password_wo = null").is_clean();
    }

    #[test]
    fn a_value_that_may_be_null_needs_no_version() {
        for line in [
            "password_wo = local.x ? null : var.p",
            "password_wo = try(var.a.p, null)",
            "password_wo_version = var.x ? 1 : null",
        ] {
            db_instance(line).is_clean();
        }
    }

    #[test]
    fn an_older_release_may_pair_them_otherwise() {
        let lock = |version| {
            format!("provider \"registry.terraform.io/hashicorp/aws\" {{\n version = \"{version}\"\n}}")
        };
        db_instance("password_wo = var.p").beside(".terraform.lock.hcl", &lock("6.45.0")).is_clean();
        db_instance("«password_wo» = var.p").beside(".terraform.lock.hcl", &lock("6.46.0")).finds(RULE);
    }

    #[test]
    fn pairing_follows_the_provider() {
        let resource = |type_name: &str, line: &str| {
            Fixture::named("a.tf", &format!("resource \"{type_name}\" \"a\" {{\n  {line}\n}}\n"))
        };
        resource("google_secret_manager_secret_version", "«secret_data_wo» = var.p")
            .finds(RULE)
            .at(Severity::Warning);
        resource("aws_transfer_host_key", "host_key_body_wo = var.p").is_clean();
        resource("acme_user", "password_wo = var.p").is_clean();
    }

    #[test]
    fn the_version_is_added_in_each_pulumi_language() {
        let go = "package a\nimport \"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds\"\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\nvar a, _ = rds.NewInstance(ctx, \"a\", &rds.InstanceArgs{«PasswordWo»: pADDED})";
        for (file, text, added) in [
            (
                "a.ts",
                "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { «passwordWo»: pADDED });",
                ", passwordWoVersion: 1",
            ),
            (
                "a.py",
                "import pulumi_aws as aws\naws.rds.Instance('a', «password_wo»=pADDED)",
                ", password_wo_version=1",
            ),
            ("a.go", go, ", PasswordWoVersion: pulumi.Int(1)"),
            (
                "a.cs",
                "new Pulumi.Aws.Rds.Instance(\"a\", new() { «PasswordWo» = pADDED });",
                ", PasswordWoVersion = 1",
            ),
            (
                "A.java",
                "class A { Object a = new com.pulumi.aws.rds.Instance(\"a\", B.builder().«passwordWo»(p)ADDED.build()); }",
                ".passwordWoVersion(1)",
            ),
        ] {
            let fixture =
                Fixture::named(file, &text.replace("ADDED", "")).config("rules.write-only-in-state = 'off'");
            fixture
                .finds(RULE)
                .says(added.trim_start_matches([',', ' ', '.']).split([':', '=', '(', ' ']).next().unwrap())
                .safely_becomes(&text.replace("ADDED", added).replace(['«', '»'], ""));
        }
    }
}
