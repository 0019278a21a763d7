use crate::analysis::{Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::tools::terraform::checked_file::CheckedFile;
use crate::tools::terraform::flow::{Route, SourceKind, Tracer};
use crate::tools::terraform::switch::switch;

pub static RULE: Rule = Rule {
    id: "write-only-available",
    topic: Topic::WriteOnly,
    severity: Severity::Hint,
    is_about_value: false,
    summary: "In Terraform, an ordinary secret attribute has a write-only twin.",
    explanation: r#"
The ordinary attribute is stored in the state in plain text. This is not reported where `required_version` rules out
Terraform 1.11, or where the lock file or a constraint may hold the provider to a release without the twin. It is
never reported for Pulumi, which stores both.

```tf
resource "aws_db_instance" "db" {
  password = var.password
}
```

The fix [migrates the secret](write-only.md#migrating-a-secret). If the value has no stored source, it may just switch
to the write-only attribute, and add its version.
"#,
};

pub const CHECKS: &[Check] = &[Check::Document(check)];

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(file) = CheckedFile::of(document, context) else { return };
    let mut tracer = Tracer::new(file.module);
    for slots in file.slots() {
        for slot in slots.iter().filter(|slot| slot.can_be_adopted() && slot.has_secret_twin()) {
            let name = &slot.names.name;
            let Some(twin) =
                slot.twin().filter(|_| slot.is_unset(name) && slot.holder.all_at(&[name]).is_empty())
            else {
                continue;
            };
            let mut routes = file.sink_of(twin).map(|sink| tracer.routes(&sink)).unwrap_or_default();
            // That is an error, which `ephemeral-misuse` reports.
            if routes.iter().any(|route| route.is_marked) {
                continue;
            }
            let message = format!("`{}` is stored in the state in plain text. `{name}` is not.", &*twin.key);
            let finding = RULE.finding(twin.key.contents(), message);
            let is_stored = routes.iter().any(Route::is_in_state);
            let follows_a_resource =
                routes.iter().any(|route| matches!(route.origin, SourceKind::Stored { .. }));
            routes.retain(|route| {
                if is_stored { route.is_in_state() } else { route.is_in_plan() && route.declared.is_some() }
            });
            let finding = if routes.is_empty() { finding } else { file.with_migration(finding, &routes) };
            // The switch alone is a gain, unless it stops the value from following a resource.
            let is_enough = !follows_a_resource && finding.fixes.is_empty();
            findings.push(finding.fix(switch(slot, &slots, file.uses()).filter(|_| is_enough)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    #[test]
    fn switches_with_a_version() {
        db_instance("«password» = var.p")
            .finds("write-only-available")
            .becomes("password_wo         = var.p\npassword_wo_version = 1");
    }

    #[test]
    fn no_switch_where_the_value_may_be_null_or_is_read() {
        db_instance("«password» = var.x ? var.p : null").finds("write-only-available").has_no_fix();
        for read in ["aws_db_instance.a.password", "aws_db_instance.a[0].password", "aws_db_instance.a"] {
            let output = format!("output \"a\" {{ value = {read} }}");
            db_instance("«password» = var.p")
                .beside("outputs.tf", &output)
                .finds("write-only-available")
                .has_no_fix();
        }
        let other = "output \"a\" { value = [aws_db_instance.a.port, aws_db_instance.ab.password] }";
        db_instance("«password» = var.p")
            .beside("outputs.tf", other)
            .finds("write-only-available")
            .fixed_text();
    }

    #[test]
    fn under_an_older_lock_file_that_has_it() {
        db_instance("«password» = var.p").locked("aws", "5.100.0").finds("write-only-available").fixed_text();
        resource("kubernetes_secret_v1", "data = var.p").locked("kubernetes", "2.35.1").is_clean();
        resource("kubernetes_secret_v1", "«data» = var.p")
            .locked("kubernetes", "2.36.0")
            .finds("write-only-available")
            .becomes("data_wo          = var.p\ndata_wo_revision = 1");
        assert_eq!(db_instance("password_w‸").locked("aws", "5.100.0").labels(), ["password_wo"]);
        assert_eq!(db_instance("password_w‸").locked("aws", "5.80.0").labels(), [""; 0]);
    }

    #[test]
    fn no_switch_where_more_would_have_to_change() {
        let pair = "oauth2_provider_config {\nslack_oauth2_provider_config {\n«client_id» = var.a\n«client_secret» = var.b\n}\n}";
        for (type_name, lines) in [
            ("aws_bedrockagentcore_oauth2_credential_provider", pair),
            ("aws_db_instance", "«password» = var.p\nmanage_master_user_password = var.m"),
            ("kubernetes_secret_v1", "«data» = { key = terraform_data.key.id }"),
            ("aws_elasticache_user", "«passwords» = var.p"),
            ("helm_release", "«set_sensitive» = var.p"),
        ] {
            resource(type_name, lines).finds("write-only-available").has_no_fix();
        }
    }

    #[test]
    fn only_a_secure_parameter_is_a_secret() {
        let parameter = |lines: &str| {
            Fixture::named("a.tf", &format!("resource \"aws_ssm_parameter\" \"a\" {{\n{lines}\n}}"))
        };
        parameter("type = \"String\"\nvalue = \"a\"").is_clean();
        parameter("type = \"SecureString\"\n«value» = \"a\"").finds("write-only-available");
    }

    #[test]
    fn not_where_it_may_not_exist_and_never_for_pulumi() {
        for (name, text) in [
            ("versions.tf", "terraform { required_version = \"~> 1.5.0\" }"),
            ("versions.tf", "terraform {\n required_providers {\n aws = { version = \"~> 5.0\" }\n }\n}"),
            (
                ".terraform.lock.hcl",
                "provider \"registry.terraform.io/hashicorp/aws\" {\n version = \"5.40.0\"\n}",
            ),
        ] {
            db_instance("password = var.p").beside(name, text).is_clean();
        }
        Fixture::named(
            "a.ts",
            "import * as aws from '@pulumi/aws'; // passwordWo\nnew aws.rds.Instance('a', { password });",
        )
        .is_clean();
    }
}
