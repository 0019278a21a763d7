use crate::analysis::{Advice, Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::tools::terraform::early_reads::{self, EarlyRead};
use crate::tools::terraform::migration;
use crate::tools::terraform::project::ModuleGraph;
use crate::tools::terraform::reader::module_of;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub static RULE: Rule = Rule {
    id: "ephemeral-too-early",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "An `ephemeral` block reads, during the plan, a secret that the same apply creates.",
    explanation: r#"
Terraform opens an `ephemeral` block during the plan if all its arguments are known, whatever `depends_on` says. If the module
has yet to create the secret, that plan fails. See [the stores that are checked](terraform.md#my-first-plan-cannot-find-a-secret).

```tf
resource "aws_secretsmanager_secret" "api" {
  name = "api"
}

resource "aws_secretsmanager_secret_version" "api" {
  secret_id                = aws_secretsmanager_secret.api.id
  secret_string_wo         = var.token
  secret_string_wo_version = 1
}

ephemeral "aws_secretsmanager_secret_version" "api" {
  secret_id  = aws_secretsmanager_secret.api.name
  depends_on = [aws_secretsmanager_secret_version.api]
}
```

The fix refers to a computed attribute of the resource that writes the secret, here `aws_secretsmanager_secret_version.api.arn`.
"#,
};

pub const CHECKS: &[Check] = &[Check::Document(check)];

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(module) = module_of(document).filter(|_| document.source.contains("ephemeral")) else { return };
    let project = ModuleGraph::of(context);
    for reader in module.own_blocks().filter(|found| found.block.is("ephemeral") && !module.has_overrides()) {
        let Some(read) = early_reads::find(reader, module, &project) else { continue };
        let Some(name) = reader.block.body.field(read.store.key) else { continue };
        // OpenTofu waits for the resources that the block depends on.
        if read.has_dependency && project.may_use_opentofu(module) {
            continue;
        }
        let mut message = format!(
            "All of this block's arguments are known, so it is opened during the plan, which fails until `{}` exists.",
            read.writer.block.address()
        );
        if reader.block.body.field("depends_on").is_some() {
            message += " In Terraform, `depends_on` does not defer it.";
        }
        let finding = RULE.finding(name.span, message).advise(advice(reader, &read, module, context));
        findings.push(finding.related_in(read.writer.header(), "The apply writes the secret here."));
    }
}

fn advice<'a>(reader: FileBlock<'a>, read: &EarlyRead, module: &'a WholeModule, context: &Context) -> Advice {
    let writer = read.writer.block.address();
    // A provider whose settings wait for each new version of the secret could no longer refresh its resources.
    let users = module.blocks_that_may_use([reader.block.address()].into());
    let may_configure_a_provider =
        users.iter().any(|user| user.block.is("provider") || user.block.is("output"));
    match read.store.deferral {
        _ if may_configure_a_provider => Advice {
            sentence: "Create the secret in an earlier apply, or in another root module".to_owned(),
            fix: None,
        },
        Some((key, attribute)) => {
            let reference = format!("{writer}.{attribute}");
            let sentence = format!("Set `{key}` to `{reference}`, which is unknown until then");
            Advice { sentence, fix: migration::set_argument(reader, key, &reference, module, context).ok() }
        }
        None => Advice {
            sentence: format!("Take an argument from a computed attribute of `{writer}`"),
            fix: None,
        },
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, project_finds};

    const RULE: &str = "ephemeral-too-early";
    const WRITER: &str = r#"
resource "aws_secretsmanager_secret" "a" {
  name = "api"
}
resource "aws_secretsmanager_secret_version" "a" {
  secret_id = aws_secretsmanager_secret.a.id
}"#;
    const BY_NAME: &str = "aws_secretsmanager_secret.a.name";

    fn block(type_name: &str, lines: &str) -> Fixture {
        let frame = (format!("ephemeral \"{type_name}\" \"r\" {{\n  "), "  ", "\n}\n".to_owned());
        Fixture::framed("a.tf", frame, lines)
    }

    fn reader(secret_id: &str, writer: &str) -> Fixture {
        block("aws_secretsmanager_secret_version", &format!("secret_id = {secret_id}")).beside("w.tf", writer)
    }

    #[test]
    fn a_known_name_is_read_before_the_secret_exists() {
        for name in [BY_NAME, "\"api\"", "local.name", "\"a${local.end}\"", "\"${local.name}\""] {
            reader(&format!("«{name}»"), WRITER)
                .beside("l.tf", "locals {\n  name = \"api\"\n  end = \"pi\"\n}")
                .finds(RULE)
                .becomes("secret_id = aws_secretsmanager_secret_version.a.arn");
        }
        let lines =
            "«aws_secretsmanager_secret_version.a.secret_id»\ndepends_on = [aws_secretsmanager_secret.a]";
        reader(lines, &WRITER.replace("a.id", "a.name")).finds(RULE).says("`depends_on` does not defer it");
        reader("«\"api\"»", &WRITER.replace("aws_secretsmanager_secret.a.id", "\"api\"")).finds(RULE);
    }

    #[test]
    fn a_computed_argument_defers_the_read() {
        for name in [
            "aws_secretsmanager_secret.a.id",
            "aws_secretsmanager_secret_version.a.arn",
            "aws_secretsmanager_secret_version.a.secret_id",
            "\"api\"\nversion_id = aws_secretsmanager_secret_version.a.version_id",
            "\"api\"\nversion_stage = module.a.stage",
        ] {
            reader(name, WRITER).is_clean();
        }
        for name in ["\"api-${random_id.a.hex}\"", "uuid()", "null", "local.cycle"] {
            reader(BY_NAME, &WRITER.replace("\"api\"", name))
                .beside("l.tf", "locals { cycle = local.cycle }")
                .is_clean();
        }
    }

    #[test]
    fn a_secret_that_may_exist_or_be_another_is_silent() {
        for lines in
            ["\"other\"", "\"api\"\ncount = var.n", "\"api\"\nprovider = aws.b", "\"api\"\nregion = \"b\""]
        {
            reader(lines, WRITER).is_clean();
        }
        for writer in [
            format!("{WRITER}\nimport {{\n  to = aws_secretsmanager_secret.a\n}}"),
            WRITER.replace("  name", "  count = var.n\n  name"),
            WRITER.replace("  secret_id", "  for_each = var.n\n  secret_id"),
            WRITER.replacen("resource", "data", 1).replace("= aws", "= data.aws"),
            WRITER.replace(
                "a.id",
                "a.id\n  a_wo = ephemeral.aws_secretsmanager_secret_version.r.secret_string",
            ),
        ] {
            reader("\"api\"", &writer).is_clean();
        }
        reader("\"api\"", WRITER).beside("override.tf", "").is_clean();
    }

    #[test]
    fn a_variable_is_known_in_a_root_or_if_every_caller_knows_it() {
        let writer = WRITER.replace("\"api\"", "\"${var.stage}-api\"");
        reader(BY_NAME, &writer).is_clean();
        reader(&format!("«{BY_NAME}»"), &writer).locked("aws", "6.46.0").finds(RULE);
        for (stage, name) in [("\"test\"", format!("«{BY_NAME}»")), ("random_pet.a.id", BY_NAME.to_owned())]
        {
            let child = format!(
                "{writer}\nephemeral \"aws_secretsmanager_secret_version\" \"r\" {{\n  secret_id = {name}\n}}"
            );
            let root = format!("module \"a\" {{\n  source = \"./child\"\n  stage = {stage}\n}}");
            project_finds(RULE, &[("main.tf", &root), ("child/main.tf", &child)]);
        }
    }

    #[test]
    fn opentofu_waits_for_a_dependency() {
        let lock = "provider \"registry.opentofu.org/hashicorp/aws\" {}";
        for (name, text) in [("b.tofu", ""), (".terraform.lock.hcl", lock), (".opentofu-version", "1.11.5")] {
            for secret_id in [BY_NAME, "«\"api\"»"] {
                let reader = format!(
                    "ephemeral \"aws_secretsmanager_secret_version\" \"r\" {{\n  secret_id = {secret_id}\n}}"
                );
                project_finds(RULE, &[("a.tf", &reader), ("w.tf", WRITER), (name, text)]);
            }
        }
    }

    #[test]
    fn no_fix_makes_the_settings_of_a_provider_unknown() {
        let provider = "provider \"postgresql\" {\n  password = ephemeral.aws_secretsmanager_secret_version.r.secret_string\n}";
        reader("«\"api\"»", WRITER).beside("p.tf", provider).finds(RULE).says("earlier apply").has_no_fix();
    }

    #[test]
    fn a_parameter_is_named_by_its_arn() {
        let writer = "provider \"aws\" {}\ndata \"aws_region\" \"a\" {}\nresource \"aws_ssm_parameter\" \"a\" {\n  name = \"/a/b\"\n}";
        let arn = "\"arn:aws:ssm:${data.aws_region.a.region}:1:parameter${aws_ssm_parameter.a.name}\"";
        let parameter = |arn: &str, writer: &str| {
            block("aws_ssm_parameter", &format!("arn = {arn}")).beside("w.tf", writer)
        };
        parameter(&format!("«{arn}»"), writer).finds(RULE).becomes("arn = aws_ssm_parameter.a.arn");
        parameter(arn, &writer.replace("  name", "  overwrite = true\n  name")).is_clean();
        parameter(arn, &writer.replace("\"a\" {}", "\"a\" { depends_on = [a_b.c] }")).is_clean();
        parameter("\"arn:aws:ssm:a:2:parameter/a/b\"", writer).is_clean();
    }

    #[test]
    fn the_stores_of_other_providers() {
        let vault = "resource \"vault_kv_secret_v2\" \"a\" {\n  mount = \"kv\"\n  name = \"a\"\n}";
        let kv = |lines: &str| block("vault_kv_secret_v2", lines).beside("w.tf", vault);
        kv("mount = \"kv\"\nname  = «vault_kv_secret_v2.a.name»").finds(RULE).becomes(
            "mount    = \"kv\"\nname     = vault_kv_secret_v2.a.name\nmount_id = vault_kv_secret_v2.a.id",
        );
        kv("mount = \"other\"\nname = vault_kv_secret_v2.a.name").is_clean();
        let azure =
            "resource \"azurerm_key_vault_secret\" \"a\" {\n  key_vault_id = \"v\"\n  name = \"a\"\n}";
        block("azurerm_key_vault_secret", "key_vault_id = \"v\"\nname = «azurerm_key_vault_secret.a.name»")
            .beside("w.tf", azure)
            .finds(RULE)
            .has_no_fix();
        let google = WRITER.replace("aws_secretsmanager", "google_secret_manager");
        block("google_secret_manager_secret_version", "secret = «\"api\"»")
            .beside("w.tf", &google.replace("secret_id", "secret").replace("name", "secret_id"))
            .finds(RULE)
            .has_no_fix();
    }
}
