use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};
use crate::model::Entry;

pub static RULE: Rule = Rule {
    id: "write-only-conflict",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "The ordinary and the write-only attribute are both certainly set.",
    explanation: r#"
The provider takes only one of them. Setting both behind `cond ? x : null`, `try` or nullable variables is fine, as at
most one may turn out to be set.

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
    let is_certain = |entry: &&Entry| entry.is_certain() && entry.value.is_never_null();
    for slot in slots.iter().filter(|slot| slot.is_validated() && slot.attribute.conflicts_with_twin) {
        if let Some((value, twin)) = slot.value().filter(is_certain).zip(slot.twin().filter(is_certain)) {
            let message = format!(
                "The provider rejects `{}` together with `{}`. Keep one of them.",
                slot.spelled(&twin.key),
                slot.spelled(&value.key)
            );
            findings.push(RULE.finding(twin.key.contents(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::db_instance;

    const WRITE_ONLY: &str = "password_wo = \"a\"\npassword_wo_version = 1\n";

    #[test]
    fn only_when_both_are_certain() {
        for value in ["\"b\"", "\"b${var.c}\"", "var.x ? \"b\" : \"c\"", "random_password.a.result"] {
            db_instance(&format!("{WRITE_ONLY}«password» = {value}")).finds("write-only-conflict");
        }
        for value in ["null", "var.p", "var.x ? \"b\" : null", "try(var.p.q, null)", "\"${var.p}\""] {
            db_instance(&format!("{WRITE_ONLY}password = {value}")).is_clean();
        }
    }
}
