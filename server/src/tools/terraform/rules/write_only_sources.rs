//! `write-only-in-state` and `write-only-in-plan` report where the value of a write-only attribute is kept after all.

use std::collections::HashSet;

use crate::analysis::{Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::rules::write_only_in_state;
use crate::text::Span;
use crate::tools::terraform::checked_file::{CheckedFile, with_fix_or_reason};
use crate::tools::terraform::flow::{Route, SourceKind, TracedAttribute, Tracer};
use crate::tools::terraform::plain_values::holds_no_secret;

pub static IN_PLAN: Rule = Rule {
    id: "write-only-in-plan",
    topic: Topic::WriteOnly,
    severity: Severity::Hint,
    is_about_value: false,
    summary: "A write-only value is a literal, or a variable that is not `ephemeral`.",
    explanation: r#"
A saved plan holds the module's source, and the value of every variable that is not `ephemeral`. `sensitive` only hides
it from the output.

```tf
variable "password" {
  sensitive = true
}

resource "aws_db_instance" "db" {
  password_wo         = var.password
  password_wo_version = 1
}
```

The fix makes a variable `ephemeral`. Such a variable must be given again when a saved plan is applied.
"#,
};

pub const STATE_CHECKS: &[Check] = &[Check::Document(check_state)];
pub const PLAN_CHECKS: &[Check] = &[Check::Document(check_plan)];

/// Returns each write-only attribute that the file gives a value to, in its own resources and in the modules that it
/// calls.
fn attributes<'a>(file: &CheckedFile<'a>) -> Vec<TracedAttribute<'a>> {
    let mut tracer = Tracer::new(file.module);
    let mut found = Vec::new();
    for slot in file.slots().flatten().filter(|slot| slot.is_usable() && !slot.has_plain_twin()) {
        let sink = slot.value().and_then(|entry| file.sink_of(entry));
        let sink = sink.filter(|sink| !holds_no_secret(sink, file.module));
        found.extend(sink.map(|sink| TracedAttribute {
            name: slot.names.name.clone(),
            place: sink.key_place(),
            routes: tracer.routes(&sink),
        }));
    }
    for call in file.module.own_blocks().filter(|found| found.block.is("module")) {
        found.extend(tracer.attributes_in_called_modules(call));
    }
    found
}

/// Returns one finding for each place in the file, even if several attributes take their value from that place.
fn report(
    document: &Document,
    context: &Context,
    is_kept: fn(&Route) -> bool,
    finding: fn(&str, &Route, Span) -> Finding,
) -> Vec<Finding> {
    let Some(file) = CheckedFile::of(document, context) else { return Vec::new() };
    let (mut findings, mut places) = (Vec::new(), HashSet::new());
    for TracedAttribute { name, place, mut routes } in attributes(&file) {
        routes.retain(is_kept);
        let secrets: Vec<_> =
            routes.iter().filter(|route| route.origin != SourceKind::Literal).cloned().collect();
        let mut sources = HashSet::new();
        for route in &routes {
            if route.origin != SourceKind::Literal && !sources.insert(&route.address) {
                continue;
            }
            let Some((nearest, span)) = route.shown_at.filter(|(_, span)| places.insert(*span)) else {
                continue;
            };
            let mut finding = route.add_labels(finding(&name, route, span));
            // The attribute needs no label where the finding stands in the attribute's own value.
            if place.file != context.file || nearest != span {
                finding = finding.related_in(place.clone(), format!("The value is given to `{name}`."));
            }
            findings.push(if route.declared.is_some() {
                with_fix_or_reason(finding, file.migration(&secrets))
            } else {
                finding
            });
        }
    }
    findings
}

fn check_state(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    findings.extend(report(document, context, |route| route.is_in_state(), |name, route, span| {
        let message = format!(
            "`{name}` is not stored, but `{}` keeps its value in the state anyway. Only an `ephemeral` source stays out of the state.",
            route.address
        );
        write_only_in_state::RULE.finding(span, message)
    }));
}

fn check_plan(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    findings.extend(report(document, context, |route| route.is_in_plan() && route.is_own, |name, route, span| {
        let message = match route.origin {
            SourceKind::Literal => format!("`{name}` is not stored, but this literal is in the source, and so in a saved plan. Take it from an `ephemeral` variable."),
            _ => format!("`{name}` is not stored, but a saved plan may hold `{}`. Take it from an `ephemeral` variable.", route.address),
        };
        IN_PLAN.finding(span, message)
    }));
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, resource};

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
    fn a_stored_secret_inside_a_map_or_an_encoding() {
        let source = "data \"local_file\" \"k\" {}";
        for value in [
            "jsonencode({ a = «data.local_file.k.content» })",
            "yamlencode([base64encode(«data.local_file.k.content»)])",
            "jsonencode({ a = var.a, kubeconfig = «data.local_file.k.content» })",
            "jsonencode({ a = var.a, b = base64encode(«data.local_sensitive_file.k.content») })",
        ] {
            with_password(value).beside("b.tf", source).finds(RULE);
        }
        for value in [
            "jsonencode({ a = data.local_file.k.content, password = var.p })",
            "jsonencode(merge({ a = data.local_file.k.content }, var.p))",
            "jsonencode({ a = var.a, secret = data.local_file.k.id })",
        ] {
            with_password(value).beside("b.tf", source).is_clean();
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
    fn only_the_part_that_is_read_counts() {
        let locals = "locals {\n  db = { user = random_pet.a.id, password = random_password.a.result }\n  users = { a = local.db }\n}";
        for value in [
            "«local.db[\"password\"]»",
            "«local.users[var.name].password»",
            "lookup(«local.db», \"password\", null)",
        ] {
            with_password(value).beside("l.tf", locals).finds(RULE);
        }
        for value in [
            "local.db[\"user\"]",
            "merge(local.db, { password = var.p }).password",
            "join(\"\", [for a in local.users : a.user])",
        ] {
            with_password(value).beside("l.tf", locals).is_clean();
        }
        resource(
            "kubernetes_secret_v1",
            "data_wo = { a = [«random_password.a.result»] }\ndata_wo_revision = 1",
        )
        .finds(RULE);
        db_instance("for_each = «local.users»\npassword_wo = each.value.password\npassword_wo_version = 1")
            .beside("l.tf", locals)
            .finds(RULE);
        db_instance(
            "for_each = «random_password.a»\npassword_wo = each.value.result\npassword_wo_version = 1",
        )
        .finds(RULE);
        resource("acme_user", "token_wo = «random_password.a.result»").finds(RULE);
    }

    #[test]
    fn into_and_out_of_a_module() {
        const CHILD: &str = "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.secret\n}\nresource \"random_password\" \"a\" {}\noutput \"made\" { value = random_password.a.result }\noutput \"given\" { value = var.other }";
        let call = |source: &str, lines: &str| {
            Fixture::named("a.tf", &format!("module \"db\" {{\n  source = \"{source}\"\n  {lines}\n}}"))
        };
        let stored = "secret = «random_password.b.result»\n  other = random_password.c.result";
        call("./db", stored)
            .beside("db/main.tf", CHILD)
            .finds(RULE)
            .says("module.db.aws_db_instance.a.password_wo");
        let manifest = r#"{"Modules": [{"Key": "db", "Source": "registry.example/acme/db/aws", "Version": "2.1.0", "Dir": ".terraform/modules/db"}]}"#;
        let installed = |version: &str| {
            call("acme/db/aws", &format!("version = \"{version}\"\n  {stored}"))
                .beside(".terraform/modules/modules.json", manifest)
                .beside(".terraform/modules/db/main.tf", CHILD)
        };
        installed("~> 2.0").finds(RULE);
        installed("~> 3.0").is_clean();
        let from = |output: &str, other: &str| {
            with_password(output)
                .beside("m.tf", &format!("module \"db\" {{\n  source = \"./db\"\n  other = {other}\n}}"))
                .beside("db/main.tf", CHILD)
        };
        from("«module.db.made»", "null")
            .finds(RULE)
            .says("module.db.random_password.a")
            .says("not declared in this module");
        from("«module.db.given»", "random_password.c.result").finds(RULE).says("`random_password.c`");
        from("module.db.given", "ephemeral.random_password.c.result").is_clean();
    }

    #[test]
    fn only_a_plain_secret_counts_where_the_module_may_not_use_it() {
        for lines in
            ["password_wo = var.secure ? var.value : null", "count = var.n\n  password_wo = var.value"]
        {
            let child = format!("resource \"aws_db_instance\" \"a\" {{\n  {lines}\n}}");
            let call = |value: &str| {
                Fixture::named("a.tf", &format!("module \"m\" {{\n  source = \"./m\"\n  value = {value}\n}}"))
                    .beside("m/main.tf", &child)
            };
            call("data.aws_ami.a.id").is_clean();
            call("\"a\"").is_clean();
            call("«random_password.a.result»").finds(RULE);
        }
    }

    #[test]
    fn a_source_is_reported_once_for_an_attribute() {
        with_password("try(«random_password.a.result», random_password.a.result)").finds(RULE);
    }

    #[test]
    fn the_fixed_text_of_a_template_is_a_secret() {
        for value in ["\"hunter2${var.a}\"", "<<END\nhunter2${var.a}\nEND"] {
            let text = format!("module \"m\" {{\n  source = \"./m\"\n  value = {value}\n}}");
            let child = "resource \"aws_db_instance\" \"a\" {\n  password_wo = var.value\n}";
            let file = Fixture::named("a.tf", &text).beside("m/main.tf", child).file();
            assert!(file.secrets().iter().any(|span| text[*span].contains("hunter2")), "{value}");
        }
    }

    #[test]
    fn a_literal_or_a_plain_variable_is_in_the_plan() {
        let variable = |lines: &str| format!("variable \"p\" {{\n{lines}\n}}");
        with_password("«\"hunter2\"»").finds("write-only-in-plan").has_no_fix();
        with_password("«var.p»").beside("v.tf", &variable("")).finds("write-only-in-plan");
        with_password("jsonencode({ a = «var.p» })")
            .beside("v.tf", &variable("sensitive = true"))
            .finds("write-only-in-plan");
        with_password("jsonencode({ a = var.p, b = \"c\" })").beside("v.tf", &variable("")).is_clean();
        with_password("var.p").beside("v.tf", &variable("ephemeral = true")).is_clean();
    }
}
