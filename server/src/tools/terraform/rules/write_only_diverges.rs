use std::collections::HashMap;

use crate::analysis::{Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::syntax::hcl::{Field, Term, TermKind};
use crate::text::either;
use crate::tools::terraform::flow::{Sink, SinkKind, Tracer};
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::reader::module_of;
use crate::tools::terraform::versions::reached_through;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub static RULE: Rule = Rule {
    id: "write-only-diverges",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit raises only some versions of one generated secret; a hint where they merely differ.",
    explanation: r#"
An `ephemeral` password is made anew on each run, and is sent only where a version has changed. Raise the database's
and not the secret store's, and the store no longer holds the database's password. Give them one local as their version.
A resource that is added or replaced later still gets another password, unless it [reads it from the store](write-only.md#a-generated-password).

```tf
ephemeral "random_password" "db" {
  length = 20
}

resource "aws_db_instance" "db" {
  password_wo         = ephemeral.random_password.db.result
  password_wo_version = 2
}

resource "aws_secretsmanager_secret_version" "db" {
  secret_string_wo         = ephemeral.random_password.db.result
  secret_string_wo_version = 1
}
```
"#,
};

pub const CHECKS: &[Check] = &[Check::DocumentEdit(check)];

/// A write-only attribute that is given a generated secret.
struct Holder<'a> {
    secret: String,
    sink: Sink<'a>,
    version: &'a Field,
    /// The version's value, or else its expression.
    spelling: String,
}

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(module) =
        module_of(document).filter(|module| document.source.contains("_wo") && !module.has_overrides())
    else {
        return;
    };
    let holders = holders(module);
    let mut by_secret = HashMap::<_, Vec<_>>::new();
    for holder in &holders {
        by_secret.entry(&holder.secret).or_default().push(holder);
    }
    let mut before = None;
    for holder in holders.iter().filter(|holder| module.is_own(holder.sink.declared.file)) {
        let others: Vec<_> =
            by_secret[&holder.secret].iter().copied().filter(|other| !std::ptr::eq(*other, holder)).collect();
        let Some(first) = others.first() else { continue };
        let before = before.get_or_insert_with(|| committed(module, context));
        let was_raised = |holder: &Holder| {
            let old = version_in(before.as_ref()?, &holder.sink)?;
            Some(holder.spelling.parse::<i64>().ok()? != old)
        };
        let left: Vec<_> = others
            .iter()
            .filter(|other| was_raised(other) == Some(false))
            .map(|other| other.sink.address())
            .collect();
        let span = holder.version.key.span;
        // A resource that was moved or imported is not created, so nothing is sent to it.
        let is_new = before.as_ref().is_some_and(|before| sink_in(before, &holder.sink).is_none())
            && !module.mentions("moved")
            && !module.mentions("import");
        if (is_new || was_raised(holder) == Some(true)) && !left.is_empty() {
            let message = format!(
                "This sends a new `{}`, and {} keeps the old one, so they will differ. Raise every version together.",
                holder.secret,
                either(left.iter().map(String::as_str)).replace(" or ", " and ")
            );
            findings.push(RULE.finding(span, message));
        } else if first.spelling != holder.spelling
            && std::ptr::from_ref(*first) < std::ptr::from_ref(holder)
            && !(was_raised(holder) == Some(false)
                && others.iter().any(|other| was_raised(other) == Some(true)))
        {
            let message = format!(
                "`{}` gets the same `{}` under another version. If only one changes, they will differ. Give them one local.",
                first.sink.address(),
                holder.secret
            );
            findings.push(RULE.finding(span, message).severity(Severity::Hint));
        }
    }
}

/// Those of the file that is being checked, and then those of other files that may share a secret with them.
fn holders(module: &WholeModule) -> Vec<Holder<'_>> {
    let mut holders = holders_among(module, module.own_blocks().filter(|_| module.mentions("ephemeral")));
    let users =
        module.blocks_that_may_use(holders.iter().map(|holder| reached_through(&holder.secret)).collect());
    holders.extend(holders_among(module, users.into_iter().filter(|found| !module.is_own(found.file))));
    holders
}

fn holders_among<'a>(
    module: &'a WholeModule,
    blocks: impl Iterator<Item = FileBlock<'a>>,
) -> Vec<Holder<'a>> {
    let mut tracer = Tracer::new(module);
    let mut holders: Vec<Holder> = Vec::new();
    for sink in blocks.flat_map(Sink::all_in).filter(|sink| matches!(sink.kind, SinkKind::WriteOnly(_))) {
        let Some(version) = sink.version() else { continue };
        let Some(spelling) = spelling(module, sink.declared.file, &version.value) else { continue };
        // The instances of a repeated source are different secrets, and either arm of a condition may be unused.
        let routes = tracer.routes(&sink);
        let mut secrets: Vec<_> = routes
            .iter()
            .filter(|route| route.is_fresh() && route.is_marked)
            .map(|route| route.address.clone())
            .collect();
        secrets.dedup();
        holders.extend(secrets.into_iter().map(|secret| Holder {
            secret,
            sink: sink.clone(),
            version,
            spelling: spelling.clone(),
        }));
    }
    holders
}

/// Through locals. `None` where one of them cannot be seen.
fn spelling<'a>(module: &'a WholeModule, mut file: &'a ModuleFile, mut term: &'a Term) -> Option<String> {
    const MOST_LOCALS: usize = 16;
    for _ in 0..MOST_LOCALS {
        match &term.kind {
            TermKind::Number(text) | TermKind::Text(text) => return Some(text.clone()),
            TermKind::Reference(path) if path[0].text == "local" => {
                let (declared, value) = module.local(&path.get(1)?.text)?;
                (file, term) =
                    (declared.file, path[2..].iter().try_fold(value, |term, name| term.field(&name.text))?);
            }
            _ => return Some(file.text[term.span].split_whitespace().collect()),
        }
    }
    None
}

fn committed(module: &WholeModule, context: &Context) -> Option<WholeModule> {
    let own = module.own_file()?;
    let text = context.history.as_ref()?(context.file.path())?;
    let siblings = module.siblings.committed(context);
    Some(WholeModule::new(
        Some(ModuleFile::new(&own.name, text)),
        &siblings,
        &module.folder,
        &context.sources,
    ))
}

fn sink_in<'a>(before: &'a WholeModule, sink: &Sink) -> Option<Sink<'a>> {
    let block = sink.declared.block;
    let labels: Vec<_> = block.labels.iter().map(|label| &*label.text).collect();
    Sink::all_in(before.block(&block.keyword.text, &labels)?)
        .into_iter()
        .find(|old| old.address() == sink.address())
}

/// `None` unless it is a number: a variable's value may have changed unseen.
fn version_in(before: &WholeModule, sink: &Sink) -> Option<i64> {
    let old = sink_in(before, sink)?;
    spelling(before, old.declared.file, &old.version()?.value)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::Fixture;

    const RULE: &str = "write-only-diverges";
    const GENERATED: &str = "ephemeral.random_password.a.result";

    fn module(value: &str, [first, second]: [&str; 2]) -> String {
        format!(
            "locals {{\n  v = 1\n}}\nresource \"aws_db_instance\" \"a\" {{\n  password_wo = {value}\n  {first}\n}}\nresource \"aws_db_instance\" \"b\" {{\n  password_wo = {value}\n  {second}\n}}"
        )
        .replace('V', "password_wo_version")
    }

    fn edited(value: &str, before: [&str; 2], after: [&str; 2]) -> Fixture {
        Fixture::named("a.tf", &module(value, after)).was(&module(value, before))
    }

    #[test]
    fn only_one_version_is_raised() {
        let same = ["V = 1", "V = local.v"];
        edited(GENERATED, same, ["«V» = 2", "V = local.v"])
            .finds(RULE)
            .at(Severity::Warning)
            .says("aws_db_instance.b.password_wo");
        edited(GENERATED, ["V = 1", "V = 2"], ["«V» = 2", "V = 2"]).finds(RULE).at(Severity::Warning);
        edited(GENERATED, same, ["V = 2", "V = 2"]).is_clean();
        edited(GENERATED, same, same).is_clean();
        for unchanging in ["var.p", "ephemeral.aws_ssm_parameter.a.value"] {
            edited(unchanging, same, ["V = 2", "V = 1"]).is_clean();
        }
    }

    #[test]
    fn a_new_consumer_gets_another_value_than_the_old_ones_hold() {
        let now = module(GENERATED, ["V = 1", "«V» = 1"]);
        let before = now.split("resource \"aws_db_instance\" \"b\"").next().unwrap();
        Fixture::named("a.tf", &now).was(before).finds(RULE).at(Severity::Warning);
        Fixture::named("a.tf", &now).was(before).beside("m.tf", "moved {}").is_clean();
    }

    #[test]
    fn versions_that_merely_differ_are_a_hint() {
        Fixture::named("a.tf", &module(GENERATED, ["V = 2", "«V» = var.v"])).finds(RULE).at(Severity::Hint);
        Fixture::named("a.tf", &module(GENERATED, ["V = var.v", "V = var.v"])).is_clean();
    }
}
