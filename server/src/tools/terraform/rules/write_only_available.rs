use crate::analysis::{Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::tools::terraform::checked_file::{CheckedFile, with_fix_or_reason};
use crate::tools::terraform::flow::{Route, Tracer};
use crate::tools::terraform::migration;
use crate::tools::terraform::plain_values::holds_no_secret;

pub static RULE: Rule = Rule {
    id: "write-only-available",
    topic: Topic::WriteOnly,
    severity: Severity::Hint,
    is_about_value: false,
    summary: "In Terraform, an ordinary secret attribute has a write-only twin.",
    explanation: r#"
The ordinary attribute is stored in the state in plain text. This is not reported where the module or one of its callers
may be held to a Terraform or a provider without the twin, or for a value that is plainly no secret, such as a URL. It
is never reported for `helm_release` or `aws_ssm_parameter`, whose updates drop a write-only value, or for Pulumi,
which stores both.

```tf
resource "aws_db_instance" "db" {
  password = var.password
}
```

The fix [migrates the secret](write-only.md#migrating-a-secret). Where that could do harm, the finding says why there is none.
"#,
};

pub const CHECKS: &[Check] = &[Check::Document(check)];

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(file) = CheckedFile::of(document, context) else { return };
    let mut tracer = Tracer::new(file.module);
    for slot in file.slots().flatten().filter(|slot| slot.attribute.twin_is_sensitive) {
        let name = &slot.names.name;
        let is_alone = slot.is_unset(name) && slot.holder.all_at(&[name]).is_empty();
        let Some(twin) = slot.twin().filter(|_| is_alone) else { continue };
        let Some(sink) = file.sink_of(twin) else { continue };
        if holds_no_secret(&sink, file.module) || !slot.can_be_adopted() {
            continue;
        }
        let mut routes = tracer.routes(&sink);
        // An ephemeral value is an error here, which `ephemeral-misuse` reports.
        if routes.iter().any(|route| route.makes_ephemeral) {
            continue;
        }
        let is_stored = routes.iter().any(Route::is_in_state);
        routes.retain(|route| {
            if is_stored { route.is_in_state() } else { route.is_in_plan() && route.declared.is_some() }
        });
        let fix = if routes.is_empty() {
            migration::switch_alone(&sink, &[], file.module, context)
        } else {
            file.migration(&routes)
        };
        let message = format!(
            "`{}` is stored in the state in plain text. Its write-only form, `{name}`, is not stored.",
            &*twin.key
        );
        findings.push(with_fix_or_reason(RULE.finding(twin.key.contents(), message), fix));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

    const RULE: &str = "write-only-available";
    const DECLARED: &str = "variable \"p\" { sensitive = true }\nterraform {\n  required_version = \">= 1.11\"\n  required_providers {\n    aws        = \">= 5.90\"\n    kubernetes = \">= 2.0\"\n  }\n}";

    fn database(lines: &str) -> Fixture {
        db_instance(lines).beside("v.tf", DECLARED)
    }

    #[test]
    fn switches_with_a_version() {
        database("«password» = var.p")
            .finds(RULE)
            .becomes("password_wo         = var.p\npassword_wo_version = 1");
    }

    #[test]
    fn no_switch_where_the_value_may_be_null_or_is_read() {
        database("«password» = var.x ? var.p : null").finds(RULE).says("may be null").has_no_fix();
        let with_output = |value: &str| {
            database("«password» = var.p")
                .beside("outputs.tf", &format!("output \"a\" {{ value = {value} }}"))
                .finds(RULE)
        };
        for read in ["aws_db_instance.a.password", "aws_db_instance.a[0].password", "aws_db_instance.a"] {
            with_output(read).says("is read by the output `a`").has_no_fix();
        }
        with_output("[aws_db_instance.a.port, aws_db_instance.ab.password]").fixed_text();
    }

    #[test]
    fn under_an_older_lock_file_that_has_it() {
        database("«password» = var.p").locked("aws", "5.100.0").finds(RULE).fixed_text();
        let secret =
            |key: &str| resource("kubernetes_secret_v1", &format!("{key} = var.p")).beside("v.tf", DECLARED);
        secret("binary_data").locked("kubernetes", "2.35.1").is_clean();
        secret("«binary_data»")
            .locked("kubernetes", "2.36.0")
            .finds(RULE)
            .becomes("binary_data_wo          = var.p\nbinary_data_wo_revision = 1");
        assert_eq!(db_instance("password_w‸").locked("aws", "5.100.0").labels(), ["password_wo"]);
        assert_eq!(db_instance("password_w‸").locked("aws", "5.80.0").labels(), [""; 0]);
    }

    #[test]
    fn no_switch_where_more_would_have_to_change_or_an_update_would_do_harm() {
        let pair = "oauth2_provider_config {\nslack_oauth2_provider_config {\n«client_id» = var.a\n«client_secret» = var.b\n}\n}";
        for (type_name, lines, reason) in [
            ("aws_bedrockagentcore_oauth2_credential_provider", pair, "shares its version"),
            (
                "aws_db_instance",
                "«password» = var.p\nmanage_master_user_password = var.m",
                "is set together with",
            ),
            (
                "kubernetes_secret_v1",
                "«binary_data» = { key = terraform_data.key.id, a = \"\" }",
                "no longer be updated",
            ),
            ("kubernetes_secret_v1", "«data» = { token = var.p }", "keeps the old `data` in the state"),
            ("aws_elasticache_user", "«passwords» = var.p", "different type"),
            ("google_compute_vpn_tunnel", "«shared_secret» = var.p", "would replace"),
        ] {
            resource(type_name, lines)
                .beside("v.tf", "variable \"p\" {}")
                .finds(RULE)
                .says(reason)
                .has_no_fix();
        }
    }

    #[test]
    fn nothing_is_suggested_that_a_later_update_would_lose_or_that_the_provider_refuses() {
        resource("helm_release", "set_sensitive = var.p").is_clean();
        resource("aws_ssm_parameter", "type = \"SecureString\"\nvalue = var.p").is_clean();
        resource("kubernetes_secret_v1", "data = var.a\nbinary_data = var.b").is_clean();
        for (type_name, lines) in [
            ("helm_release", "set_w‸"),
            ("aws_ssm_parameter", "value_w‸"),
            ("kubernetes_secret_v1", "data = var.a\nbinary_data_w‸"),
            ("aws_db_instance", "password = var.p\npassword_w‸"),
            ("aws_db_instance", "manage_master_user_password = true\npassword_w‸"),
        ] {
            assert_eq!(resource(type_name, lines).labels(), [""; 0], "{lines}");
        }
        resource("helm_release", "set_‸wo = var.p").hover_says("**without the value**");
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
