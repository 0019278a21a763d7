use crate::analysis::{Check, Finding, Fix, Omission, Rule, Severity, Slot, Topic};
use crate::model::{Edit, Entry};

pub static RULE: Rule = Rule {
    id: "write-only-omitted",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "The provider version in use does not have this write-only attribute, or its version attribute.",
    explanation: r#"
Older bridged Pulumi providers omit write-only attributes from their SDKs, and provider-upjet-gcp omits them from its
CRDs. Those Pulumi providers also fail on an attribute that is both required and write-only. See [write-only values](write-only.md).

```ts
import * as aws from "@pulumi/aws";
new aws.rds.Instance("db", { passwordWo: password, passwordWoVersion: 1 });
```

with

```toml
[versions]
pulumi-aws = "6.83.0"
```

The fix passes the value to the ordinary attribute, as a secret, and removes the version and `has…` attributes.
"#,
};

pub const CHECKS: &[Check] = &[Check::WriteOnly(check)];

fn check(slots: &[Slot], findings: &mut Vec<Finding>) {
    for slot in slots {
        let names = &slot.names;
        for name in [Some(&names.name), names.version.as_ref(), names.has_flag.as_ref()].into_iter().flatten()
        {
            if let Some(entry) = slot.given(Some(name))
                && slot.exists(name) == Some(false)
            {
                findings.extend(omitted(slot, entry));
            }
        }
    }
}

fn omitted(slot: &Slot, entry: &Entry) -> Option<Finding> {
    let Omission { provider, instead } = slot.handling.omission(&slot.attribute)?;
    let (instead, fix) = match (instead, &slot.names.twin) {
        (Some(instead), _) => (instead.to_owned(), None),
        (None, Some(twin)) => (format!("`{}`, as a secret", slot.spelled(twin)), ordinary_attribute(slot)),
        (None, None) => ("a release that has it".to_owned(), None),
    };
    let message = format!(
        "`{}` does not exist in {provider}, so it never reaches the provider. Use {instead}.",
        slot.spelled(&entry.key)
    );
    Some(RULE.finding(entry.key.contents(), message).fix(fix))
}

fn ordinary_attribute(slot: &Slot) -> Option<Fix> {
    let twin = slot.interchangeable_twin().filter(|twin| slot.holder.all_at(&[twin]).is_empty())?;
    let value = slot.value()?;
    let companions = [slot.version(), slot.given(slot.names.has_flag.as_ref())].into_iter().flatten();
    let removals = companions.map(|entry| Edit::Remove { parent: slot.holder.clone(), entry: entry.clone() });
    Some(Fix::new(
        format!("Use `{}`, as a secret", slot.spelled(twin)),
        [Edit::rename(value, twin), Edit::Conceal(value.clone())].into_iter().chain(removals),
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const RULE: &str = "write-only-omitted";

    #[test]
    fn each_language_in_its_own_spelling() {
        let go = "package a\nimport \"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds\"\nimport \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\nvar a, _ = rds.NewInstance(ctx, \"a\", &rds.InstanceArgs{";
        for (file, (start, end), before, after) in [
            (
                "a.ts",
                (
                    "import * as pulumi from '@pulumi/pulumi'; import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { ",
                    " });",
                ),
                "«passwordWo»: 'x', «passwordWoVersion»: 1",
                "password: pulumi.secret('x')",
            ),
            (
                "a.py",
                ("import pulumi\nfrom pulumi_aws import rds\nrds.Instance('a', ", ")"),
                "«password_wo»='x', «password_wo_version»=1",
                "password=pulumi.Output.secret('x')",
            ),
            (
                "a.go",
                (go, "})"),
                "«PasswordWo»: pulumi.String(\"x\")",
                "Password: pulumi.ToSecret(pulumi.String(\"x\")).(pulumi.StringOutput)",
            ),
            (
                "a.cs",
                (
                    "using Pulumi;\nusing Pulumi.Aws.Ec2;\nusing Pulumi.Aws.Ssm;\nnew Parameter(\"a\", new() { ",
                    " });",
                ),
                "«ValueWo» = \"x\"",
                "Value = Output.CreateSecret(\"x\")",
            ),
            (
                "A.java",
                (
                    "import com.pulumi.aws.docdb.Cluster;\nclass A { Cluster c = new Cluster(\"a\", ClusterArgs.builder()",
                    ".build()); }",
                ),
                ".«masterPasswordWo»(p).«masterPasswordWoVersion»(1)",
                ".masterPassword(p)",
            ),
            (
                "Pulumi.yaml",
                ("resources:\n  a:\n    type: aws:rds/instance:Instance\n    properties:\n      ", "\n"),
                "«passwordWo»: x",
                "password: {\"fn::secret\": x}",
            ),
        ] {
            let fixture = Fixture::framed(file, (start.to_owned(), "", end.to_owned()), before)
                .config("versions.pulumi-aws = '6.83.0'");
            fixture.finds(RULE).says("pulumi-aws 6.83.0 (from iac-ls.toml)").becomes(after);
        }
    }

    #[test]
    fn nothing_is_said_across_the_boundary() {
        let program = "import * as aws from '@pulumi/aws';\nnew aws.rds.Instance('a', { passwordWo: p });";
        Fixture::named("a.ts", program).config("versions.pulumi-aws = '^7.0.0'").is_clean();
    }

    #[test]
    fn nor_about_a_release_that_may_have_gained_it() {
        let program = "import * as azure from '@pulumi/azure';\nnew azure.mssql.Server('a', { «administratorLoginPasswordWo»: p });";
        Fixture::named("a.ts", program).config("versions.pulumi-azure = '6.40.0'").finds(RULE);
        Fixture::named("a.ts", program).config("versions.pulumi-azure = '6.41.0'").is_clean();
    }

    #[test]
    fn in_an_older_postgresql_package() {
        let program = "import * as pg from '@pulumi/postgresql';\nnew pg.Role('a', { «passwordWo»: p });";
        Fixture::named("a.ts", program).config("versions.pulumi-postgresql = '3.14.0'").finds(RULE);
    }

    #[test]
    fn upjet_gcp_omits_them_all() {
        Fixture::named("a.yaml", "apiVersion: sql.gcp.m.upbound.io/v1beta1\nkind: User\nspec:\n  initProvider:\n    «passwordWo»: x\n").finds(RULE).has_no_fix();
    }
}
