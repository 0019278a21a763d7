use crate::analysis::{Check, Finding, Rule, Severity, Slot, Topic};

pub static RULE: Rule = Rule {
    id: "write-only-read",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "An expression reads a write-only attribute.",
    explanation: r#"
The provider never returns a write-only value, so reading the attribute gives null. Reading the ordinary attribute, such as
`password`, gives null too if only the write-only attribute is set.

```tf
output "password" {
  value = aws_db_instance.db.password_wo
}
```
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnlyRead(check)];

fn check(slot: &Slot, findings: &mut Vec<Finding>) {
    if let Some(entry) = slot.value()
        && slot.is_usable()
    {
        let message = format!(
            "`{}` is write-only, so reading it gives no value. Use the expression that it was set from.",
            slot.spelled(&slot.names.name)
        );
        findings.push(RULE.finding(entry.key.contents(), message));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const RULE: &str = "write-only-read";

    #[test]
    fn in_any_terraform_expression() {
        Fixture::named("a.tf", "locals {\n  a = \"x${upper(aws_db_instance.a[0].«password_wo»)}\"\n}")
            .finds(RULE);
        Fixture::named("a.tf", "locals {\n  a = [aws_db_instance.a.password_wo_version, var.a.password_wo, aws_ssm_parameter.a.has_value_wo]\n}").is_clean();
    }

    #[test]
    fn on_a_pulumi_resource() {
        Fixture::named("a.ts", "import { rds } from '@pulumi/aws';\nconst db = new rds.Instance('a', {});\nexport const p = db.«passwordWo», q = args.passwordWo;").finds(RULE);
        Fixture::named("a.go", "package a\nimport \"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/rds\"\nfunc f() { db, err := rds.NewInstance(ctx, \"a\", nil); use(db.«PasswordWo») }").finds(RULE);
        Fixture::named(
            "Pulumi.yaml",
            "resources:\n  db: {type: 'aws:rds:Instance'}\noutputs:\n  p: ${db.«passwordWo»}\n",
        )
        .finds(RULE);
    }
}
