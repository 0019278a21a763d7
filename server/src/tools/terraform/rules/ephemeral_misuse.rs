use crate::analysis::{Check, Context, Document, Finding, Fix, Rule, Severity, Topic};
use crate::catalog::UserSchemas;
use crate::source::FileSpan;
use crate::syntax::hcl::{Block, TermKind};
use crate::tools::terraform::checked_file::{CheckedFile, with_fix_or_reason};
use crate::tools::terraform::facts::{drops_value_on_update, names_every_write_only_attribute};
use crate::tools::terraform::flow::{Route, Sink, SinkKind, SourceKind, Tracer};
use crate::tools::terraform::migration;
use crate::tools::terraform::whole_module::{FileBlock, WholeModule};
use crate::tools::terraform::write_only::EVERY_UPDATE;

pub static RULE: Rule = Rule {
    id: "ephemeral-misuse",
    topic: Topic::WriteOnly,
    severity: Severity::Error,
    is_about_value: false,
    summary: "An ephemeral value reaches a place where Terraform forbids it.",
    explanation: r#"
An ephemeral value, and whatever is computed from it, may go only where nothing is stored: to a write-only attribute, a
provider, a provisioner, an `ephemeral` block, or a variable or output that is declared `ephemeral`. Terraform refuses it
in any other attribute, a version among them, and in `count`, `for_each` and OpenTofu's `enabled`.

```tf
ephemeral "random_password" "db" {
  length = 20
}

resource "aws_db_instance" "db" {
  password = ephemeral.random_password.db.result
}
```

The fix switches to the attribute's write-only twin. The attributes of a provider outside the catalog are checked if you
[supply its schema](write-only.md#what-is-known).
"#,
};

pub const CHECKS: &[Check] = &[Check::Document(check)];

fn check(document: &Document, context: &Context, findings: &mut Vec<Finding>) {
    let Some(file) = CheckedFile::of(document, context).filter(|file| !file.module.has_overrides()) else {
        return;
    };
    let mut tracer = Tracer::of_ephemeral_values(file.module);
    for sink in file.module.own_blocks().filter(|found| !found.block.is("locals")).flat_map(Sink::all_in) {
        let routes = tracer.routes(&sink);
        let Some((route, (span, _))) = routes.first().and_then(|route| Some((route, route.shown_at?))) else {
            continue;
        };
        let Some((place, advice)) = refusal(&sink, file.module, context) else { continue };
        let tool = if sink.outermost_key() == "lifecycle" { "OpenTofu" } else { "Terraform" };
        let message = format!("`{}` is ephemeral, so {tool} refuses it in {place}. {advice}.", route.address);
        let mut finding = route.add_labels(RULE.finding(span, message));
        if let Some(variable) = receiving_variable(&sink, file.module) {
            finding = finding.related_in(variable.header(), "This variable lacks `ephemeral = true`.");
        }
        findings.push(match sink.kind {
            SinkKind::Twin(_) => with_fix_or_reason(finding, to_twin(&sink, &routes, &file)),
            _ => finding,
        });
    }
    for output in file
        .module
        .own_blocks()
        .filter(|found| found.block.is("output") && found.block.sets_flag("ephemeral"))
    {
        if let Some((flag, backend)) = output.block.body.field("ephemeral").zip(backend(file.module)) {
            let message = "A module with a backend is a root module, where Terraform refuses an ephemeral output. Remove the output.";
            findings.push(RULE.finding(flag.span, message).related_in(backend, "The backend is set here."));
        }
    }
}

/// Describes an argument that refuses ephemeral values, and says what to do instead. Returns `None` if the argument may
/// allow them.
fn refusal(sink: &Sink, module: &WholeModule, context: &Context) -> Option<(String, String)> {
    let (block, key) = (sink.declared.block, sink.key());
    let is_meta = matches!(
        sink.outermost_key(),
        "provisioner" | "connection" | "lifecycle" | "depends_on" | "provider" | "providers"
    );
    let is_version = key.ends_with("_wo_version") || key.ends_with("_wo_revision");
    let refused = |place: String, advice: &str| Some((place, advice.to_owned()));
    match (block.keyword.text.as_str(), sink.kind) {
        ("resource" | "data" | "ephemeral" | "module", SinkKind::Repetition)
            if sink.field.repeats.is_none() =>
        {
            refused(format!("`{key}`"), "Use a value that is not ephemeral")
        }
        _ if is_meta => None,
        ("resource", SinkKind::Twin(attribute)) if drops_value_on_update(&attribute.resource) => refused(
            format!("`{key}`, which is stored"),
            &format!("Use `{}`, and raise its version with {EVERY_UPDATE}", attribute.names.name),
        ),
        ("resource", SinkKind::Twin(attribute)) => {
            refused(format!("`{key}`, which is stored"), &format!("Use `{}`", attribute.names.name))
        }
        ("resource", SinkKind::Other) if is_version => {
            refused(format!("`{key}`, which is stored"), "Use a number, and raise it with each new value")
        }
        ("resource", SinkKind::Other) if is_stored(sink, context) => refused(
            format!("`{}`, which is stored", sink.outermost_key()),
            "Only a write-only attribute can take it",
        ),
        ("data", SinkKind::Other) => {
            refused("a data source".to_owned(), "Use the `ephemeral` form of that source, if it has one")
        }
        ("output", _) if key == "value" && is_not_ephemeral(block) => refused(
            "an output that is not declared ephemeral".to_owned(),
            "Leave it out with `ephemeralasnull`, or in a child module give the output `ephemeral = true`",
        ),
        ("module", _) => {
            let variable = receiving_variable(sink, module)?.block;
            is_not_ephemeral(variable).then_some(())?;
            refused(
                format!("the module's variable `{key}`, which is not declared ephemeral"),
                "Give that variable `ephemeral = true`",
            )
        }
        _ => None,
    }
}

/// Returns the variable of a called module that an argument sets.
fn receiving_variable<'a>(sink: &Sink, module: &'a WholeModule) -> Option<FileBlock<'a>> {
    let call = Some(sink.declared.block).filter(|block| block.is("module"))?;
    module.child(call)?.block("variable", &[sink.key()])
}

fn is_not_ephemeral(block: &Block) -> bool {
    block.is_fully_read()
        && block.body.field("ephemeral").is_none_or(|flag| matches!(flag.kind, TermKind::Bool(false)))
}

/// Returns whether an argument whose name does not end in `_wo` is certainly an ordinary one.
fn is_stored(sink: &Sink, context: &Context) -> bool {
    let type_name = sink.declared.block.label(0);
    let path: Vec<_> = sink.within.iter().chain([&sink.field]).map(|field| &*field.key.text).collect();
    let schemas = context.user_schemas().and_then(UserSchemas::provider_schemas);
    schemas.and_then(|schemas| schemas.stores(type_name, &path)).unwrap_or_else(|| {
        names_every_write_only_attribute(type_name)
            || (type_name == "terraform_data" && matches!(sink.outermost_key(), "input" | "triggers_replace"))
    })
}

/// Returns the place of the module's `backend` or `cloud` block.
fn backend(module: &WholeModule) -> Option<FileSpan> {
    module.blocks_with("terraform", "terraform").find_map(|FileBlock { file, block }| {
        let mut keys = block.body.fields().iter().map(|field| &field.key);
        Some(file.place(keys.find(|key| matches!(&*key.text, "backend" | "cloud"))?.span))
    })
}

fn to_twin<'a>(sink: &Sink<'a>, routes: &[Route<'a>], file: &CheckedFile<'a>) -> Result<Fix, String> {
    // An output of another module may be generated anew on each run too.
    let may_be_generated_each_run =
        |route: &&Route| route.is_generated_each_run() || route.origin == SourceKind::Marker;
    let is_shared = |route: &&Route| {
        let mut names = route.via.addresses().chain([&*route.address]);
        sink.declared.block.is_repeated() || names.any(|name| file.uses().is_shared(name))
    };
    match routes.iter().filter(may_be_generated_each_run).find(is_shared) {
        Some(route) => file.migration(std::slice::from_ref(route)),
        None => migration::switch_alone(sink, routes, file.module, file.context),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, db_instance, project_finds, resource};

    const RULE: &str = "ephemeral-misuse";
    const SECRET: &str = "variable \"p\" {\n  ephemeral = true\n}";

    #[test]
    fn an_ordinary_attribute_is_switched_to_its_twin() {
        db_instance("password = «var.p»")
            .beside("v.tf", SECRET)
            .beside("w.tf", "terraform { required_version = \">= 1.10\" }")
            .finds(RULE)
            .becomes("password_wo         = var.p\npassword_wo_version = 1");
        db_instance("username = «var.p»").beside("v.tf", SECRET).finds(RULE).has_no_fix();
    }

    #[test]
    fn another_provider_may_have_write_only_attributes_of_any_name() {
        for type_name in ["acme_user", "vault_auth_backend"] {
            resource(type_name, "token = var.p").beside("v.tf", SECRET).is_clean();
            resource(type_name, "count = «var.p» == null ? 0 : 1").beside("v.tf", SECRET).finds(RULE);
        }
        db_instance("username = var.p").beside("v.tf", SECRET).beside("override.tf", "").is_clean();
    }

    #[test]
    fn no_switch_that_freezes_another_input_or_splits_a_generated_secret() {
        let others = format!("{SECRET}\nephemeral \"random_password\" \"a\" {{}}");
        for (type_name, lines, reason) in [
            ("aws_db_instance", "password = \"${«var.p»}${var.q}\"", "after a change to `var.q`"),
            ("aws_db_instance", "count = 2\npassword = «ephemeral.random_password.a.result»", "only copy"),
            ("helm_release", "set_sensitive = [{ name = \"a\", value = «var.p» }]", "with every update"),
        ] {
            resource(type_name, lines).beside("v.tf", &others).finds(RULE).says(reason).has_no_fix();
        }
    }

    #[test]
    fn opentofu_refuses_it_in_enabled() {
        for header in
            ["resource \"a_b\" \"c\"", "data \"a_b\" \"c\"", "ephemeral \"a_b\" \"c\"", "module \"c\""]
        {
            let block = |line: &str| {
                Fixture::named("a.tofu", &format!("{header} {{\n  lifecycle {{\n    {line}\n  }}\n}}"))
                    .beside("v.tf", SECRET)
            };
            block("enabled = «var.p» != \"\"").finds(RULE).says("OpenTofu refuses it in `enabled`");
            block("precondition { condition = var.p != \"\" }").is_clean();
        }
    }

    #[test]
    fn a_variable_or_an_output_that_says_it_is_not_ephemeral() {
        let call = |value: &str, flag: &str| {
            Fixture::named("a.tf", &format!("module \"a\" {{\n  source = \"./child\"\n  q = {value}\n}}"))
                .beside("v.tf", SECRET)
                .beside("child/v.tf", &format!("variable \"q\" {{\n  ephemeral = {flag}\n}}"))
        };
        call("«var.p»", "false").finds(RULE).says("the module's variable `q`");
        call("var.p", "true").is_clean();
        Fixture::named("a.tf", "output \"a\" {\n  value = «var.p»\n  ephemeral = false\n}")
            .beside("v.tf", SECRET)
            .finds(RULE);
    }

    #[test]
    fn a_supplied_schema_says_which_attributes_are_stored() {
        let login = r#"{"attributes": {"user": {}, "key": {"write_only": true}}}"#;
        let attributes = r#"{"name": {}, "token": {"write_only": true}, "secret_wo": {}}"#;
        let user =
            format!(r#"{{"attributes": {attributes}, "block_types": {{"login": {{"block": {login}}}}}}}"#);
        let resources = format!(r#"{{"acme_user": {{"block": {user}}}, "aws_new": {{"block": {user}}}}}"#);
        let schemas = format!(r#"{{"provider_schemas": {{"a/acme": {{"resource_schemas": {resources}}}}}}}"#);
        for (type_name, lines) in [
            ("acme_user", "name = «var.p»"),
            ("acme_user", "login {\nuser = «var.p»\nkey = var.p\n}"),
            ("acme_user", "token = { a = var.p }\nlogin = var.p\nnewer = var.p\nsecret_wo = var.p"),
            ("acme_other", "name = var.p"),
            ("aws_new", "token = var.p"),
        ] {
            let module = format!("{SECRET}\nresource \"{type_name}\" \"a\" {{\n{lines}\n}}");
            let settings = "schemas = [\"providers.json\"]";
            project_finds(
                RULE,
                &[("iac-ls.toml", settings), ("providers.json", &schemas), ("a.tf", &module)],
            );
        }
    }

    #[test]
    fn a_root_has_no_ephemeral_output() {
        let output = Fixture::named("a.tf", "output \"a\" {\n  value = var.p\n  ephemeral = «true»\n}")
            .beside("v.tf", SECRET);
        output.is_clean();
        output.beside("b.tf", "terraform {\n  backend \"local\" {}\n}").finds(RULE);
    }
}
