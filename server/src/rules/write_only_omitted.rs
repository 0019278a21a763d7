use super::{Finding, Fix, Rule, Severity, Slot, Subject, Tool};
use crate::model::Edit;

pub static RULE: Rule = Rule {
    id: "write-only-omitted",
    severity: Severity::Error,
    summary: "The provider version in use leaves this write-only attribute, or its companion, out.",
    explanation: r#"
Older bridged Pulumi providers omit write-only attributes from their SDKs, and provider-upjet-gcp omits them from its
CRDs. That bridge also fails on an attribute that is both required and write-only. See [write-only values](write-only.md).

```ts
import * as aws from "@pulumi/aws";
new aws.rds.Instance("db", { passwordWo: password, passwordWoVersion: 1 });
```

with

```toml
[versions]
pulumi-aws = "6.83.0"
```

The fix uses the ordinary attribute, as a secret, and drops the companions.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    for slot in subject.write_only_slots() {
        let names = &slot.names;
        if slot.tool == Tool::Pulumi && slot.attribute.is_required {
            let message = format!(
                "`{}` is both required and write-only. Pulumi's bridge fails on that from 3.105 to 3.115, and from 3.116 stores the value in the state.",
                slot.spelled(&names.name)
            );
            findings.push(RULE.finding(
                slot.value().map_or(subject.resource.kind_span, |entry| entry.key.contents()),
                message,
            ));
        }
        let is_omitted = |name: &&String| slot.exists(name) == Some(false);
        for entry in [Some(&names.name), names.version.as_ref(), names.has_flag.as_ref()]
            .into_iter()
            .filter_map(|name| slot.given(name.filter(is_omitted)))
        {
            let (provider, instead) = match slot.tool {
                Tool::Crossplane => (
                    "provider-upjet-gcp (as of 3.0.0)".to_owned(),
                    "the ordinary attribute's Secret reference".to_owned(),
                ),
                _ => (
                    slot.provider_name(),
                    format!("`{}`, as a secret", slot.spelled(names.twin.as_deref().unwrap_or(&names.name))),
                ),
            };
            let message = format!(
                "`{}` does not exist in {provider}, so it never reaches the provider. Use {instead}.",
                slot.spelled(&entry.key)
            );
            findings.push(RULE.finding(entry.key.contents(), message).fix(ordinary_attribute(&slot)));
        }
    }
}

fn ordinary_attribute(slot: &Slot) -> Option<Fix> {
    let twin = slot
        .interchangeable_twin()
        .filter(|twin| slot.tool == Tool::Pulumi && slot.holder.all_at(&[twin]).is_empty())?;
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
    fn upjet_gcp_omits_them_all() {
        Fixture::named("a.yaml", "apiVersion: sql.gcp.m.upbound.io/v1beta1\nkind: User\nspec:\n  initProvider:\n    «passwordWo»: x\n").finds(RULE).has_no_fix();
    }
}
