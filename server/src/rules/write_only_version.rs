use crate::analysis::{Check, Finding, Fix, Rule, Severity, Slot, Topic};
use crate::catalog::write_only::Pairing;
use crate::model::{Edit, Entry};

pub static RULE: Rule = Rule {
    id: "write-only-version",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "A write-only value is set without its version or the reverse, or the version is invalid. It is a warning if the provider accepts that.",
    explanation: r#"
A change to a write-only value makes no diff, so a version or revision attribute beside it triggers the update. Many providers
reject either attribute without the other. Some providers accept the value alone, and then never update it, or never send
it at all: a Kubernetes Secret without its revision is empty. In Terraform, a numeric version cannot be text such as `"v2"`
or a hash. Nothing is reported if the value may be null, or if iac-ls has no data on the provider's release.

```tf
resource "aws_db_instance" "db" {
  password_wo = var.password
}
```

The fix adds the version. It is safe unless the provider accepts the value alone, because adding the version then causes an update.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

/// Tells whether `entry` is certainly set: it is under no condition, and cannot be null.
fn is_set(entry: &Entry) -> bool {
    entry.is_certain() && !entry.value.may_be_null()
}

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    // A version that serves two attributes is reported once.
    let mut reported: Vec<&Slot> = Vec::new();
    for slot in slots {
        let (Some(pairing), Some(version)) = (slot.pairing(), &slot.names.version) else { continue };
        if pairing.version_type.is_none() || reported.iter().any(|other| slot.shares_version_with(other)) {
            continue;
        }
        if let Some(finding) = value_alone(slot, &pairing, version).or_else(|| version_alone(slot, &pairing))
        {
            findings.push(finding);
            reported.push(slot);
        }
    }
}

fn value_alone(slot: &Slot, pairing: &Pairing, version: &str) -> Option<Finding> {
    let value = slot.value().filter(|value| is_set(value) && slot.is_unset(version))?;
    let (name, written_version) = (slot.spelled(&slot.names.name), slot.spelled(version));
    let is_rejected = pairing.value_needs_version;
    let effect = if is_rejected {
        format!("The provider rejects `{name}` without `{written_version}`")
    } else if pairing.is_dropped_without_version {
        format!("Without `{written_version}`, the provider accepts `{name}` and never sends it")
    } else if slot.attribute.releases.newest()?.value_needs_version {
        // A later release requires the version. What this release does with the value alone is not known.
        return None;
    } else {
        format!("Without `{written_version}`, a change to `{name}` is never applied")
    };
    let fix = Edit::put(slot.holder, &[version], slot.version_literal(1))
        .map(|edit| Fix::new(format!("Add `{written_version}`"), [edit]).safe_if(is_rejected));
    let when = slot.handling.version_rises_with(&slot.attribute);
    let finding = RULE.finding(
        value.key.contents(),
        format!("{effect}. Add `{written_version}`, and raise it with {when}."),
    );
    Some(finding.severity(if is_rejected { Severity::Error } else { Severity::Warning }).fix(fix))
}

fn version_alone(slot: &Slot, pairing: &Pairing) -> Option<Finding> {
    let name = &slot.names.name;
    let version =
        slot.version().filter(|entry| is_set(entry) && pairing.version_needs_value && slot.is_unset(name))?;
    let message = format!(
        "The provider rejects `{0}` without `{1}`. Remove `{0}`, or set both.",
        slot.spelled(&version.key),
        slot.spelled(name)
    );
    Some(RULE.finding(version.key.contents(), message))
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, db_instance, resource};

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
        resource("google_sql_user", "password_wo = var.p").locked("google", "6.49.2").is_clean();
        resource("google_sql_user", "«password_wo» = var.p").locked("google", "7.0.0").finds(RULE);
        for version in ["5.100.0", "6.45.0", "6.46.0", "6.99.0"] {
            db_instance("«password_wo» = var.p").locked("aws", version).finds(RULE).at(Severity::Error);
        }
    }

    #[test]
    fn nothing_is_said_of_a_release_that_could_not_be_read() {
        resource("azurerm_key_vault_secret", "value_wo = var.p").locked("azurerm", "4.30.0").is_clean();
        resource("postgresql_role", "password_wo = var.p").locked("postgresql", "1.25.0").is_clean();
    }

    #[test]
    fn a_value_that_is_never_sent() {
        resource("kubernetes_secret_v1", "«data_wo» = var.p")
            .finds(RULE)
            .at(Severity::Warning)
            .says("never sends it")
            .becomes("data_wo          = var.p\ndata_wo_revision = 1");
        resource("helm_release", "«set_wo» = var.p").finds(RULE).says("never sends it").says("every update");
        resource("vault_consul_secret_backend", "«token_wo» = var.p").finds(RULE).says("never sends it");
        resource("vault_kv_secret_v2", "«data_json_wo» = var.p").finds(RULE).says("a change to");
    }

    #[test]
    fn a_shared_version_is_reported_once() {
        let provider = |lines: &str| {
            let block =
                format!("oauth2_provider_config {{\nslack_oauth2_provider_config {{\n{lines}\n}}\n}}");
            resource("aws_bedrockagentcore_oauth2_credential_provider", &block)
        };
        provider("«client_id_wo» = var.a\nclient_secret_wo = var.b").finds(RULE);
        provider("«client_credentials_wo_version» = 1").finds(RULE);
    }

    #[test]
    fn in_the_vault_and_postgresql_packages() {
        for (file, text) in [
            ("a.ts", "import * as pg from '@pulumi/postgresql';\nnew pg.Role('a', { «passwordWo»: p });"),
            ("a.py", "import pulumi_vault as vault\nvault.kv.SecretV2('a', «data_json_wo»=p)"),
            ("a.cs", "new Pulumi.PostgreSql.Role(\"a\", new() { «PasswordWo» = p });"),
            (
                "a.go",
                "package a\nimport \"github.com/pulumi/pulumi-postgresql/sdk/v3/go/postgresql\"\nvar a, _ = postgresql.NewRole(ctx, \"a\", &postgresql.RoleArgs{«PasswordWo»: p})",
            ),
            (
                "Pulumi.yaml",
                "resources:\n  a:\n    type: postgresql:Role\n    properties: {«passwordWo»: x}\n",
            ),
            (
                "Pulumi.yaml",
                "resources:\n  a:\n    type: postgresql:index/role:Role\n    properties: {«passwordWo»: x}\n",
            ),
        ] {
            Fixture::named(file, text).config("rules.write-only-in-state = 'off'").finds(RULE);
        }
    }

    #[test]
    fn pairing_follows_the_provider() {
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
