use crate::analysis::{Check, Finding, Fix, Rule, Severity, Slot, Topic};
use crate::model::{Edit, Entry, Node};

pub static RULE: Rule = Rule {
    id: "write-only-in-state",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A write-only value is stored after all.",
    explanation: r#"
Pulumi keeps a write-only value in the state's inputs, and a Crossplane spec can be read by anyone who can read the
object. Terraform does not store it, but does store the managed resource or data source that it came from.
See [write-only values](write-only.md).

```tf
resource "aws_db_instance" "db" {
  password_wo         = random_password.db.result
  password_wo_version = 1
}
```

The fix makes the source `ephemeral`, where the locked provider has such a form with the same arguments, and the
source is declared in the same file and has no other use.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    for slot in slots.iter().filter(|slot| slot.is_usable()) {
        let Some(entry) = slot.value() else { continue };
        match slot.handling.stored_anyway(&slot.attribute, &slot.spelled(&slot.names.name)) {
            Some(message) => findings.push(RULE.finding(entry.key.contents(), message)),
            None => findings.extend(stored_sources(entry)),
        }
    }
}

fn stored_sources(entry: &Entry) -> impl Iterator<Item = Finding> {
    let sources = entry
        .value
        .alternatives()
        .iter()
        .filter_map(Node::as_computed)
        .flat_map(|computed| &computed.stored_in);
    sources.map(|source| {
        let advice = if source.has_ephemeral_form {
            "Make that `ephemeral`"
        } else {
            "Take it from an `ephemeral` resource or variable"
        };
        let message = format!(
            "`{}` is not stored, but `{}` keeps its value in the state anyway. {advice}.",
            &*entry.key, source.address
        );
        let fix = source.to_ephemeral.clone().map(|edits| {
            Fix::new(format!("Make `{}` ephemeral", source.address), edits.into_iter().map(Edit::Text))
        });
        RULE.finding(source.span, message).fix(fix)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance};

    const RULE: &str = "write-only-in-state";

    fn with_password(value: &str) -> Fixture {
        db_instance(&format!("password_wo = {value}\npassword_wo_version = 1"))
    }

    #[test]
    fn a_stored_source_however_it_gets_there() {
        for value in [
            "«random_password.a[0].result»",
            "var.x ? «data.aws_ssm_parameter.a.value» : null",
            "jsondecode(«data.aws_secretsmanager_secret_version.a.secret_string»)[\"password\"]",
            "\"${aws_db_proxy.a.name}:${«random_password.a.result»}\"",
        ] {
            with_password(value).finds(RULE);
        }
    }

    #[test]
    fn what_is_not_stored_or_not_the_secret() {
        for value in [
            "ephemeral.random_password.a.result",
            "var.password",
            "module.secrets.password",
            "random_password.a.result != null ? var.a : var.b",
            "jsonencode({ host = aws_db_proxy.a.endpoint, password = ephemeral.random_password.a.result })",
        ] {
            with_password(value).is_clean();
        }
    }

    #[test]
    fn the_source_becomes_ephemeral_if_nothing_else_uses_it() {
        let module = |keyword: &str, value: &str, rest: &str| {
            format!(
                "{keyword} \"random_password\" \"a\" {{\n  length = 9\n}}\nlocals {{\n  p = {value}\n}}\nresource \"aws_db_instance\" \"db\" {{\n  password_wo = local.p\n  password_wo_version = 1\n}}\n{rest}"
            )
        };
        let stored =
            |rest: &str| Fixture::named("a.tf", &module("resource", "«random_password.a.result»", rest));
        stored("").finds(RULE).becomes(&module("ephemeral", "ephemeral.random_password.a.result", ""));
        for other in ["output \"a\" { value = random_password.a.id }", "output \"a\" { value = local.p }"] {
            stored(other).finds(RULE).has_no_fix();
            stored("").beside("b.tf", other).finds(RULE).has_no_fix();
        }
        let lock = "provider \"registry.terraform.io/hashicorp/random\" {\n version = \"3.6.3\"\n}";
        stored("").beside(".terraform.lock.hcl", lock).finds(RULE).has_no_fix();
    }

    #[test]
    fn nor_if_that_form_takes_other_arguments_or_the_value_goes_to_a_module() {
        let source = "data \"aws_ssm_parameter\" \"a\" {\n  name = \"/a\"\n}";
        let module = format!(
            "{source}\nresource \"aws_db_instance\" \"db\" {{\n  password_wo = «data.aws_ssm_parameter.a.value»\n  password_wo_version = 1\n}}"
        );
        Fixture::named("a.tf", &module).finds(RULE).has_no_fix();
        let call = "resource \"random_password\" \"a\" {\n  length = 9\n}\nmodule \"db\" {\n  password_wo = «random_password.a.result»\n}";
        Fixture::named("a.tf", call).finds(RULE).has_no_fix();
    }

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
