use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};

pub static RULE: Rule = Rule {
    id: "write-only-in-state",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A write-only value is still stored, in the state or in an object's spec.",
    explanation: r#"
Pulumi stores a write-only value among the inputs in its state. Crossplane keeps the value in the object's spec, where anyone
who can read the object can see it. Terraform does not store the write-only attribute itself. But it does store the managed
resource or data source that the value came from, and any data source that reads the value back.
See [write-only values](write-only.md).

```tf
resource "aws_db_instance" "db" {
  password_wo         = random_password.db.result
  password_wo_version = 1
}
```

The fix [migrates the secret](write-only.md#migrating-a-secret).

The rule also reports a current edit that switches a Kubernetes Secret from `data` to `data_wo`, since the state keeps the old
`data`. No single edit gets it out, so there is no fix; it takes [two applies](terraform.md#my-old-secret-is-still-in-the-state).
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    for slot in slots.iter().filter(|slot| slot.is_usable()) {
        let stored = slot.handling.stored_anyway(&slot.attribute, &slot.spelled(&slot.names.name));
        findings.extend(
            slot.value().zip(stored).map(|(entry, message)| RULE.finding(entry.key.contents(), message)),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const RULE: &str = "write-only-in-state";

    #[test]
    fn pulumi_and_crossplane_store_it_themselves() {
        Fixture::named(
            "a.py",
            "import pulumi_aws as aws\naws.rds.Instance('a', «password_wo»=p, password_wo_version=1)",
        )
        .finds(RULE)
        .has_no_fix();
        let managed = |group: &str, field: &str| {
            format!(
                "apiVersion: {group}.aws.upbound.io/v1beta1\nkind: Cluster\nspec:\n  forProvider:\n    {field}: x\n"
            )
        };
        Fixture::named("a.yaml", &managed("docdb", "«masterPasswordWo»")).finds(RULE);
        Fixture::named("a.yaml", &managed("rds", "masterPasswordWoSecretRef")).is_clean();
    }
}
