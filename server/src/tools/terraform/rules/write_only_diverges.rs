use std::collections::BTreeMap;

use crate::analysis::{Check, Context, Document, Finding, Rule, Severity, Topic};
use crate::source::FileSpan;
use crate::syntax::hcl::{Field, Term, TermKind};
use crate::text::code;
use crate::tools::terraform::flow::{Sink, SinkKind, Tracer};
use crate::tools::terraform::module::Siblings;
use crate::tools::terraform::module_file::ModuleFile;
use crate::tools::terraform::reader::module_of;
use crate::tools::terraform::versions::reached_through;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};

pub static RULE: Rule = Rule {
    id: "write-only-diverges",
    topic: Topic::WriteOnly,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The current edit raises only some of the versions that send one generated secret. Versions that merely differ get a hint.",
    explanation: r#"
An `ephemeral` password is made anew on each run, and is sent only where a version has changed. If you raise the database's
version and not the secret store's, the store no longer holds the database's password. Use one local for both versions.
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

/// A finding names no more attributes than this, so that the output grows no faster than the input.
const MOST_NAMED: usize = 3;

/// A write-only attribute that is given a generated secret.
struct Recipient<'a> {
    /// This is the address of the block that generates the secret.
    secret: String,
    generator: Option<FileBlock<'a>>,
    sink: Sink<'a>,
    version: &'a Field,
    /// This is the version's value, or else its expression.
    spelling: String,
}

/// This says what the current edit does to a recipient's version.
#[derive(Clone, Copy, PartialEq, Eq)]
enum VersionEdit {
    /// The attribute is new, so the secret is sent to it.
    Added,
    Raised,
    Kept,
    Unknown,
}

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(module) =
        module_of(document).filter(|module| document.source.contains("_wo") && !module.has_overrides())
    else {
        return;
    };
    let recipients = recipients(module);
    let mut by_secret = BTreeMap::<_, Vec<_>>::new();
    for recipient in &recipients {
        by_secret.entry(&recipient.secret).or_default().push(recipient);
    }
    let mut before = None;
    for group in by_secret.values().filter(|group| group.len() > 1) {
        let before = before.get_or_insert_with(|| committed(module, context));
        check_recipients_of_one_secret(group, module, before.as_ref(), findings);
    }
}

fn check_recipients_of_one_secret(
    group: &[&Recipient],
    module: &WholeModule,
    before: Option<&WholeModule>,
    findings: &mut Vec<Finding>,
) {
    let edit_of = |one| before.map_or(VersionEdit::Unknown, |before| version_edit(one, module, before));
    let edits: Vec<_> = group.iter().map(|&one| (one, edit_of(one))).collect();
    let kept: Vec<_> =
        edits.iter().filter(|(_, edit)| *edit == VersionEdit::Kept).map(|(one, _)| *one).collect();
    let is_any_raised = edits.iter().any(|(_, edit)| *edit == VersionEdit::Raised);
    for &(recipient, edit) in edits.iter().filter(|(one, _)| module.is_own(one.sink.declared.file)) {
        match edit {
            VersionEdit::Added | VersionEdit::Raised if !kept.is_empty() => {
                findings.push(sent_alone(recipient, &kept));
            }
            // The warning on the raised version covers this recipient.
            VersionEdit::Kept if is_any_raised => {}
            _ if recipient.spelling != group[0].spelling => {
                findings.push(merely_differs(recipient, group[0]))
            }
            _ => {}
        }
    }
}

fn version_edit(recipient: &Recipient, module: &WholeModule, before: &WholeModule) -> VersionEdit {
    let Some(old) = sink_in(before, &recipient.sink) else {
        // A resource that was moved or imported is not created, so nothing is sent to it.
        let may_exist = module.mentions("moved") || module.mentions("import");
        return if may_exist { VersionEdit::Unknown } else { VersionEdit::Added };
    };
    // Only numbers are compared, since a variable's value may have changed unseen.
    let old = old.version().and_then(|version| spelling(before, old.declared.file, &version.value));
    match (old.and_then(|old| old.parse::<i64>().ok()), recipient.spelling.parse::<i64>().ok()) {
        (Some(old), Some(new)) if old == new => VersionEdit::Kept,
        (Some(_), Some(_)) => VersionEdit::Raised,
        _ => VersionEdit::Unknown,
    }
}

fn sent_alone(recipient: &Recipient, kept: &[&Recipient]) -> Finding {
    let (named, others) = kept.split_at(kept.len().min(MOST_NAMED));
    let mut names: Vec<_> = named.iter().map(|one| code(&one.sink.address())).collect();
    names.extend((!others.is_empty()).then(|| format!("{} more", others.len())));
    let subject = match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last} keep", rest.join(", ")),
        _ => format!("{} keeps", names.concat()),
    };
    let message = format!(
        "This sends a new value of `{}`, but {subject} the old one, so the values will differ. Raise every version together.",
        recipient.secret
    );
    named.iter().fold(finding_on(recipient, message), |finding, one| {
        finding.related_in(one.version_place(), "This version is the same as in git.")
    })
}

fn merely_differs(recipient: &Recipient, first: &Recipient) -> Finding {
    let message = format!(
        "`{}` gets the same `{}` under another version. If only one version changes, the two values will differ. Use one local for both versions.",
        first.sink.address(),
        recipient.secret
    );
    let finding = finding_on(recipient, message).severity(Severity::Hint);
    finding.related_in(first.version_place(), "The other version is set here.")
}

fn finding_on(recipient: &Recipient, message: String) -> Finding {
    let finding = RULE.finding(recipient.version.key.span, message);
    match recipient.generator {
        Some(generator) => {
            finding.related_in(generator.header(), "This block makes a new value on each run.")
        }
        None => finding,
    }
}

impl Recipient<'_> {
    fn version_place(&self) -> FileSpan {
        self.sink.declared.file.place(self.version.key.span)
    }
}

/// Returns the recipients in the checked file, and then the recipients in other files that may share their secrets.
fn recipients(module: &WholeModule) -> Vec<Recipient<'_>> {
    let mut found = recipients_among(module, module.own_blocks().filter(|_| module.mentions("ephemeral")));
    let users = module.blocks_that_may_use(found.iter().map(|one| reached_through(&one.secret)).collect());
    found.extend(recipients_among(module, users.into_iter().filter(|user| !module.is_own(user.file))));
    found
}

fn recipients_among<'a>(
    module: &'a WholeModule,
    blocks: impl Iterator<Item = FileBlock<'a>>,
) -> Vec<Recipient<'a>> {
    let mut tracer = Tracer::new(module);
    let mut found = Vec::new();
    for sink in blocks.flat_map(Sink::all_in).filter(|sink| matches!(sink.kind, SinkKind::WriteOnly(_))) {
        let Some(version) = sink.version() else { continue };
        let Some(spelling) = spelling(module, sink.declared.file, &version.value) else { continue };
        // The instances of a repeated source are different secrets, and either arm of a condition may be unused.
        let mut routes = tracer.routes(&sink);
        routes.retain(|route| route.is_generated_each_run() && route.makes_ephemeral);
        routes.dedup_by(|a, b| a.address == b.address);
        found.extend(routes.into_iter().map(|route| Recipient {
            secret: route.address,
            generator: route.declared,
            sink: sink.clone(),
            version,
            spelling: spelling.clone(),
        }));
    }
    found
}

/// Spells a version, following it through locals. Returns `None` if one of the locals cannot be found.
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
    let base = context.base()?;
    let siblings = Siblings::in_folder(&base, &module.folder, &own.name);
    let own =
        base.read(context.file.path()).ok().map(|text| ModuleFile::new(&module.folder, &own.name, text));
    Some(WholeModule::new(own, &siblings, &module.folder, &base))
}

fn sink_in<'a>(before: &'a WholeModule, sink: &Sink) -> Option<Sink<'a>> {
    let block = sink.declared.block;
    let labels: Vec<_> = block.labels.iter().map(|label| &*label.text).collect();
    Sink::all_in(before.block(&block.keyword.text, &labels)?)
        .into_iter()
        .find(|old| old.address() == sink.address())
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
