use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};
use crate::model::Entry;

pub static RULE: Rule = Rule {
    id: "write-only-conflict",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "A write-only attribute is set together with an attribute that it conflicts with.",
    explanation: r#"
The provider accepts only one of the two attributes. The conflict is usually with the ordinary form of the same attribute,
such as `password`. It may also be with an attribute such as `manage_master_user_password`, even when that is `false`.
Attributes that are set through `cond ? x : null`, `try` or nullable variables are not reported, since one may turn out to be null.

```tf
resource "aws_db_instance" "db" {
  password            = "example"
  password_wo         = ephemeral.random_password.db.result
  password_wo_version = 1
}
```
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    let mut reported: Vec<&Entry> = Vec::new();
    for slot in slots {
        let (Some(value), Some(pairing)) = (slot.value().filter(is_certain), slot.pairing()) else {
            continue;
        };
        for other in pairing.conflicts.iter().filter_map(|name| slot.given(Some(name))).filter(is_certain) {
            // Two write-only attributes may conflict with each other, or with the same third attribute.
            if reported.iter().any(|entry| std::ptr::eq(*entry, other) || std::ptr::eq(*entry, value)) {
                continue;
            }
            reported.push(other);
            let message = format!(
                "The provider rejects `{}` together with `{}`. Keep one of them.",
                slot.spelled(&other.key),
                slot.spelled(&value.key)
            );
            findings.push(RULE.finding(other.key.contents(), message));
        }
    }
}

fn is_certain(entry: &&Entry) -> bool {
    // A `dynamic` block may make no block at all. Its key is the name after the word `dynamic`.
    let may_be_dynamic = entry.value.as_map().is_some() && entry.span.start != entry.key.span.start;
    entry.is_certain() && entry.value.is_never_null() && !may_be_dynamic
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    const WRITE_ONLY: &str = "password_wo = ephemeral.random_password.a.result\npassword_wo_version = 1\n";

    #[test]
    fn only_when_both_are_certain() {
        for value in ["\"b\"", "\"b${var.c}\"", "var.x ? \"b\" : \"c\"", "random_password.a.result"] {
            db_instance(&format!("{WRITE_ONLY}«password» = {value}")).finds("write-only-conflict");
        }
        for value in ["null", "var.p", "var.x ? \"b\" : null", "try(var.p.q, null)", "\"${var.p}\""] {
            db_instance(&format!("{WRITE_ONLY}password = {value}")).is_clean();
        }
    }

    #[test]
    fn any_attribute_that_the_provider_refuses() {
        for value in ["true", "false"] {
            db_instance(&format!("{WRITE_ONLY}«manage_master_user_password» = {value}"))
                .finds("write-only-conflict");
        }
        db_instance(&format!("{WRITE_ONLY}manage_master_user_password = var.x ? true : null")).is_clean();
        let program = "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { passwordWo: 'a', passwordWoVersion: 1, «manageMasterUserPassword»: false });";
        Fixture::named("a.ts", program)
            .config("rules.write-only-in-state = 'off'")
            .finds("write-only-conflict");
    }

    #[test]
    fn a_block_unless_it_is_dynamic() {
        let user = |block: &str| {
            resource(
                "aws_elasticache_user",
                &format!(
                    "passwords_wo = ephemeral.random_password.a.result\npasswords_wo_version = 1\n{block}"
                ),
            )
        };
        user("«authentication_mode» {\ntype = \"iam\"\n}").finds("write-only-conflict");
        user("dynamic \"authentication_mode\" {\nfor_each = var.modes\ncontent {\ntype = \"iam\"\n}\n}")
            .is_clean();
    }

    #[test]
    fn two_that_refuse_each_other_are_one_mistake() {
        let labels = "sensitive_labels {\nauth_token_wo = ephemeral.random_password.a.result\nauth_token_wo_version = 1\n«password_wo» = ephemeral.random_password.b.result\npassword_wo_version = 1\n}";
        resource("google_monitoring_notification_channel", labels).finds("write-only-conflict");
    }

    #[test]
    fn not_a_twin_that_the_provider_accepts() {
        let block = "postgresql {\npassword = \"a\"\npassword_wo = ephemeral.random_password.b.result\npassword_wo_version = 1\n}";
        resource("vault_database_secret_backend_connection", block).is_clean();
    }
}
