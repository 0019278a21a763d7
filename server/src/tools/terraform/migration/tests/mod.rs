mod batches;

use std::rc::Rc;

use crate::ide::SyntaxErrors;
use crate::testing::Fixture;
use crate::text::apply_edits;

const SOURCE: &str = "resource \"random_password\" \"a\" {\n  length = 9\n}\n";
const STORE: &str = "resource \"aws_secretsmanager_secret_version\" \"a\" {\n  secret_id     = \"a\"\n  secret_string = random_password.a.result\n}\n";
const GENERATED: &str = "password = random_password.a.result";
const VARIABLE: &str = "variable \"p\" {\n  sensitive = true\n}\n";

fn database(lines: &str, others: &str) -> Fixture {
    let text = format!("resource \"aws_db_instance\" \"a\" {{\n  {lines}\n}}\n");
    Fixture::named("a.tf", &text).beside("b.tf", others)
}

/// Returns the title of the first finding's migration, and the files that it changes, one after another.
#[track_caller]
fn migrated(fixture: &Fixture) -> (String, String) {
    let file = fixture.file();
    let found = &file.diagnostics(SyntaxErrors::Report)[0];
    let fix = found.finding.fixes.first().expect(&found.finding.message);
    let edits = file.proven_migration(found, fix).expect("it is disproven");
    let texts = edits.iter().map(|edit| {
        let text = file.context().sources.read(edit.file.path()).unwrap_or(file.text().into());
        apply_edits(&text, &edit.edits).unwrap()
    });
    (fix.title.clone(), texts.collect())
}

#[track_caller]
fn has_no_fix_because(fixture: &Fixture, reason: &str) {
    let finding = &fixture.file().diagnostics(SyntaxErrors::Report)[0].finding;
    assert!(finding.message.contains(reason) && finding.fixes.is_empty(), "{reason}: {}", finding.message);
}

#[test]
fn the_title_says_what_will_be_different() {
    const KEEP: &str = "Keep this secret out of the state";
    let changes =
        format!("{KEEP} (the next apply changes the password, and changing it will need a new version)");
    let needs_a_version = format!("{KEEP} (changing it will need a new version)");
    let written_only = STORE.replace("secret_string =", "secret_string_wo_version = 1\n  secret_string_wo =");
    let halfway = "password_wo = random_password.a.result\n  password_wo_version = 1";
    for (lines, others, title) in [
        (GENERATED, format!("{SOURCE}{STORE}"), &*changes),
        (halfway, format!("{SOURCE}{STORE}"), &changes),
        (halfway, format!("{SOURCE}{written_only}"), &needs_a_version),
        ("password = var.p", VARIABLE.to_owned(), &needs_a_version),
        ("password = \"a\"", String::new(), "Switch to `password_wo` (changing it will need a new version)"),
        (
            "password_wo = var.p\n  password_wo_version = 1",
            VARIABLE.to_owned(),
            "Keep this secret out of saved plans (applying one will need the variable again)",
        ),
    ] {
        assert_eq!(migrated(&database(lines, &others)).0, title, "{lines}\n{others}");
    }
}

#[test]
fn leaving_the_state_does_not_make_a_saved_plan_need_the_variable() {
    assert!(!migrated(&database("password = var.p", VARIABLE)).1.contains("ephemeral"));
}

#[test]
fn migrations_that_share_a_proof_get_what_each_gets_alone() {
    let pair = |n: usize| {
        let type_name = ["aws_db_instance", "google_sql_user"][n % 2];
        format!("variable \"p{n}\" {{}}\nresource \"{type_name}\" \"d{n}\" {{\n  password = var.p{n}\n}}\n")
    };
    let shared = "resource \"aws_db_instance\" \"a\" {\n  password = random_password.a.result\n}\n";
    let file =
        Fixture::named("a.tf", &format!("{}{shared}{SOURCE}{STORE}", (0..100).map(pair).collect::<String>()))
            .file();
    let diagnostics = file.diagnostics(SyntaxErrors::Report);
    let mut fixes: Vec<_> =
        diagnostics.iter().filter_map(|found| Some((found, found.finding.fixes.first()?))).collect();
    assert_eq!(fixes.len(), 102);
    // This one leaves a syntax error.
    let mut broken = fixes[40].1.clone();
    Rc::make_mut(broken.migration.as_mut().unwrap()).edits[0].edits[0].text += "{";
    fixes[40].1 = &broken;
    let together = file.proven_migrations(&fixes);
    assert_eq!(together.iter().flatten().count(), fixes.len() - 1);
    for index in [0, 39, 40, 41, 100, fixes.len() - 1] {
        assert_eq!(
            together[index].as_deref(),
            file.proven_migration(fixes[index].0, fixes[index].1).as_deref(),
            "{index}"
        );
    }
}

#[test]
fn a_migration_that_changes_another_path_than_it_names_is_disproven() {
    let file = database("password = var.p\n  port = 1", VARIABLE).file();
    let found = &file.diagnostics(SyntaxErrors::Report)[0];
    for (old, new) in [
        ("password_wo_version = 1", "password_wo_version = 2"),
        ("password_wo_version = 1", "password_wo_version = 1\n  port = 1"),
        ("required_version", "# required_version"),
    ] {
        let mut fix = found.finding.fixes[0].clone();
        assert!(file.proven_migration(found, &fix).is_some());
        for edit in &mut Rc::make_mut(fix.migration.as_mut().unwrap()).edits[0].edits {
            edit.text = edit.text.replace(old, new);
        }
        assert_eq!(file.proven_migration(found, &fix), None, "{new}");
    }
}

#[test]
fn what_stands_in_the_way_is_named() {
    let with = |more: &str| format!("{SOURCE}{STORE}{more}");
    let vault = "resource \"azurerm_key_vault_secret\" \"b\" {\n  value = random_password.a.result\n}\n";
    let secret = "resource \"kubernetes_secret_v1\" \"b\" {\n  data = { a = random_password.a.result }\n}\n";
    for (lines, others, reason) in [
        (GENERATED, SOURCE.to_owned(), "the only copy of `random_password.a`"),
        (GENERATED, with("output \"p\" { value = random_password.a.result }"), "the output `p`"),
        (GENERATED, with("output \"p\" { value = (random_password\n  .a.result) }"), "the output `p`"),
        (
            GENERATED,
            with("output \"p\" { value = (random_password # b\n  . /* c */ a.result) }"),
            "the output `p`",
        ),
        (GENERATED, with("output \"p\" { value = 1-random_password.a.result }"), "the output `p`"),
        (
            GENERATED,
            with("resource \"aws_iam_user\" \"u\" { name = md5(random_password.a.result) }"),
            "is used in `aws_iam_user.u.name`, which has no write-only form",
        ),
        (
            GENERATED,
            with("resource \"aws_iam_user\" \"u\" { for_each = toset([random_password.a.result]) }"),
            "`aws_iam_user.u.for_each`, which cannot take an ephemeral value",
        ),
        (
            GENERATED,
            with("provider \"postgresql\" { password = random_password.a.result }"),
            "a `provider` block",
        ),
        (
            GENERATED,
            with("module \"m\" { password = random_password.a.result }"),
            "an argument of another module",
        ),
        (
            GENERATED,
            with("output \"p\" { value = aws_secretsmanager_secret_version.a.secret_string }"),
            "`aws_secretsmanager_secret_version.a.secret_string` is read",
        ),
        (GENERATED, with("").replace("a.result", "a.bcrypt_hash"), "more than its `result`"),
        (
            GENERATED,
            with("").replace("string = ", "string = true ? \"a\" : "),
            "just once, alone or under a key",
        ),
        (
            GENERATED,
            with("").replace("secret_id ", "count = 1\n  secret_id "),
            "whenever it is added or replaced",
        ),
        (GENERATED, format!("{SOURCE}{vault}"), "`azurerm_key_vault_secret.b` would get another value"),
        (GENERATED, with(vault), "`azurerm_key_vault_secret.b` is not known to stay in step"),
        (GENERATED, with(secret), "keeps the old `data` in the state"),
        (GENERATED, with("").replace("= \"a\"", "= aws_db_instance.a.id"), "depends on `aws_db_instance.a`"),
        (
            "password = random_password.a[1].result",
            with("").replace("a.result", "a[0].result").replace("length", "count = 2\n  length"),
            "has several instances",
        ),
        (
            GENERATED,
            with("data \"aws_secretsmanager_secret_version\" \"b\" { secret_id = \"a\" }"),
            "`data.aws_secretsmanager_secret_version.b` reads the secret back",
        ),
        (GENERATED, with("import { to = random_password.a }"), "an `import` block"),
        (GENERATED, with("output \"p\" { value = random_password.a.id }"), "has no `id`"),
        (
            GENERATED,
            with("output \"p\" { value = { (random_password.a.result) = 1 } }"),
            "cannot be followed",
        ),
        (GENERATED, with("").replace("length = 9", "length = 9\n  keepers = {}"), "takes no `keepers`"),
        (
            &format!("{GENERATED}\n  lifecycle {{ ignore_changes = [password] }}"),
            with(""),
            "`ignore_changes`",
        ),
        ("password = var.x ? random_password.a.result : null", with(""), "may be null"),
        ("password = var.p", format!("{VARIABLE}output \"p\" {{ value = var.p }}"), "the output `p`"),
        (
            "password = data.aws_ssm_parameter.b.value",
            "data \"aws_ssm_parameter\" \"b\" { name = \"b\" }".to_owned(),
            "takes no `name`. Write an `ephemeral \"aws_ssm_parameter\"` block with `arn` in its place",
        ),
        (
            "password = data.aws_ssm_parameter.b.value",
            "data \"aws_ssm_parameter\" \"b\" { arn = local.b }\nlocals { b = aws_s3_object.b.key }"
                .to_owned(),
            "might be read before `aws_s3_object.b` exists",
        ),
        (
            "password = aws_iam_access_key.b.secret",
            "resource \"aws_iam_access_key\" \"b\" {}".to_owned(),
            "is a managed resource",
        ),
        (
            "password = data.aws_s3_object.b.body",
            "data \"aws_s3_object\" \"b\" {}".to_owned(),
            "has no ephemeral `aws_s3_object`, as of 6.",
        ),
    ] {
        has_no_fix_because(&database(lines, &others), reason);
    }
    let both = database(GENERATED, &with(""));
    has_no_fix_because(&both.clone().locked("random", "3.6.3"), "may lack the ephemeral `random_password`");
    has_no_fix_because(&both.beside("a.tftest.hcl", "x = random_password.a.result"), "cannot be followed");
    has_no_fix_because(&Fixture::named("a.tf", &with("")), "no database in this module is given it");
}

#[test]
fn nothing_but_the_secret_stops_following_its_source() {
    let others = format!(
        "{VARIABLE}locals {{\n  host = \"a\"\n  own = 1\n  login = {{ user = \"a\", password = var.p }}\n}}\noutput \"a\" {{ value = [local.host, local.login.user] }}"
    );
    let store = |value: &str| {
        let lines = format!("for_each = var.stores\n  secret_string = {value}");
        Fixture::named(
            "a.tf",
            &format!("resource \"aws_secretsmanager_secret_version\" \"a\" {{\n  {lines}\n}}\n"),
        )
        .beside("b.tf", &others)
    };
    for (value, input) in [
        ("\"postgres://a:${var.p}@${var.host}\"", "`var.host`"),
        ("\"${var.p}${local.host}\"", "`local.host`"),
        ("jsonencode(local.login)", "`local.login`"),
        ("jsonencode({ a = aws_db_instance.a.address, b = var.p })", "`aws_db_instance.a.address`"),
        ("jsonencode({ a = module.unread.a, b = var.p })", "`module.unread.a`"),
        ("jsonencode({ a = file(\"a\"), b = var.p })", "the result of `file`"),
        ("jsonencode({ (var.key) = var.p })", "a computed key"),
        ("\"${each.value}${var.p}\"", "`each.value`"),
        ("var.flag ? var.p : \"a\"", "`var.flag`"),
        ("\"a${var.undeclared}\"", "`var.undeclared`"),
    ] {
        has_no_fix_because(&store(value), &format!("would no longer be updated after a change to {input}."));
    }
    for value in [
        "jsonencode({ user = \"a\", password = var.p })",
        "\"${each.key}${local.own}${var.p}\"",
        "local.login.password",
        "join(\"\", [for part in [var.p] : upper(part)])",
    ] {
        assert!(migrated(&store(value)).1.contains("secret_string_wo_version = 1"), "{value}");
    }
}

#[test]
fn a_database_reads_its_password_from_the_store_however_many_there_are() {
    let others = format!("{SOURCE}{STORE}module \"m\" {{\n  depends_on = [\n    aws_db_instance.a,\n  ]\n}}");
    let (_, text) = migrated(&database(&format!("for_each = var.x\n  {GENERATED}"), &others));
    assert!(text.contains("= ephemeral.aws_secretsmanager_secret_version.a.secret_string\n"), "{text}");

    let through_a_local = format!(
        "{SOURCE}{}locals {{ p = random_password.a.result }}",
        STORE.replace("random_password.a.result", "local.p")
    );
    let (_, text) = migrated(&database("password = local.p", &through_a_local));
    assert!(
        text.contains("= ephemeral.random_password.a.result\n") && text.contains("p = ephemeral.aws_"),
        "{text}"
    );
}

#[test]
fn passwords_in_one_store_are_migrated_together() {
    let store = STORE.replace(
        "random_password.a.result",
        "jsonencode({ a = random_password.a.result, b = random_password.b.result })",
    );
    let role = "resource \"aws_rds_cluster\" \"b\" {\n  master_password = random_password.b.result\n}\n";
    let others = format!("{SOURCE}{}{store}{role}", SOURCE.replace("\"a\"", "\"b\""));
    let (_, text) = migrated(&database(GENERATED, &others));
    assert_eq!(text.matches("ephemeral \"random_password\"").count(), 2, "{text}");
    assert!(text.contains("a.secret_string)[\"a\"]") && text.contains("a.secret_string)[\"b\"]"), "{text}");
}

#[test]
fn the_lower_bounds_are_raised_wherever_they_stand() {
    let list = |entry: &str| {
        format!(
            "terraform {{\n  required_version = \">= 1.12\"\n  required_providers {{\n    {entry}\n  }}\n}}\n"
        )
    };
    let added = "aws = {\n      source  = \"hashicorp/aws\"\n      version = \">= 5.88\"\n    }";
    for (before, after) in [
        (list("aws = { version = \"~> 5.0\" }"), list("aws = { version = \"~> 5.88\" }")),
        (list("aws = \">= 4\""), list("aws = \">= 5.88\"")),
        (list("aws = { source = \"a/aws\" }"), list("aws = { source = \"a/aws\", version = \">= 5.88\" }")),
        (
            list("aws = {\n      source = \"a/aws\"\n    }"),
            list("aws = {\n      source  = \"a/aws\"\n      version = \">= 5.88\"\n    }"),
        ),
        (list("tls = \"4\""), list(&format!("tls = \"4\"\n    {added}"))),
        (
            "terraform { required_version = \"~> 1.5\" }".to_owned(),
            list(added).replace(">= 1.12", "~> 1.11").trim_end().to_owned(),
        ),
    ] {
        let fixture = database("password = var.p", VARIABLE).beside("c.tf", &before).locked("aws", "5.100.0");
        let (_, text) = migrated(&fixture);
        assert!(text.ends_with(&after), "{text}");
    }
    let enough = database("password = var.p", VARIABLE).beside("c.tf", &list("aws = \"~> 6.0\""));
    assert!(!migrated(&enough).1.contains("terraform"));
    let calls_an_old_module =
        database("password = var.p", &format!("{VARIABLE}module \"m\" {{ source = \"./m\" }}"));
    has_no_fix_because(
        &calls_an_old_module.beside("m/a.tf", &list("aws = \"~> 4.0\"")),
        "`module.m` allows only",
    );
}

fn called_with(argument: &str, others: &str) -> Fixture {
    let child = format!("{VARIABLE}resource \"aws_db_instance\" \"a\" {{\n  password = var.p\n}}\n");
    let call = format!("module \"m\" {{\n  source = \"./m\"\n  p = {argument}\n}}\n{others}");
    Fixture::named("m/a.tf", &child).beside("main.tf", &call)
}

#[test]
fn a_caller_may_pass_only_the_secret() {
    let outer = "variable \"q\" {\n  validation { condition = var.q != \"\" }\n}\n";
    for (argument, others, reason) in [
        ("null", String::new(), "null or not a secret"),
        ("\"https://example.com\"", String::new(), "null or not a secret"),
        ("random_password.a.result", SOURCE.to_owned(), "a computed value"),
        ("\"${var.host}:${var.q}\"", outer.to_owned(), "a computed value"),
        ("var.q", "variable \"q\" { default = null }".to_owned(), "`var.q`, which may be null"),
        ("var.q", format!("{outer}output \"q\" {{ value = var.q }}"), "`var.q`, which has other uses"),
    ] {
        has_no_fix_because(&called_with(argument, &others), reason);
    }
    for argument in ["var.q", "\"a\""] {
        assert!(migrated(&called_with(argument, outer)).1.contains("password_wo"));
    }
}

#[test]
fn the_pins_of_a_caller_and_of_its_other_modules_count() {
    let pinned = "terraform {\n  required_providers {\n    aws = { version = \"~> 4.67\" }\n  }\n}";
    called_with("\"a\"", pinned).is_clean();
    called_with("\"a\"", "terraform { required_version = \"~> 1.9.0\" }").is_clean();
    called_with("\"a\"", "").locked("aws", "5.80.0").is_clean();
    called_with("\"a\"", "module \"n\" { source = \"./n\" }").beside("n/a.tf", pinned).is_clean();
    let not_called = called_with("\"a\"", "# module \"n\" { source = \"./n\" }").beside("n/a.tf", pinned);
    assert!(migrated(&not_called).1.contains("password_wo"));
}

#[test]
fn no_fix_unless_each_reader_certainly_reads_another_secret() {
    let store = STORE.replace("= \"a\"", "= aws_secretsmanager_secret.a.id");
    let holders = "resource \"aws_secretsmanager_secret\" \"a\" { name = \"db\" }\nresource \"aws_secretsmanager_secret\" \"b\" { name = var.b }\n";
    let reader = |keyword: &str, id: &str| {
        format!("{keyword} \"aws_secretsmanager_secret_version\" \"r\" {{ secret_id = {id} }}\n")
    };
    let with = |more: &str| database(GENERATED, &format!("{SOURCE}{store}{holders}{more}"));
    for id in ["\"db\"", "var.name", "\"${var.stage}-db\"", "\"arn:aws:secretsmanager:a:1:secret:db-AbCdEf\""]
    {
        for keyword in ["data", "ephemeral"] {
            has_no_fix_because(&with(&reader(keyword, id)), "version.r` may read the secret back");
        }
    }
    for id in ["\"db-old\"", "aws_secretsmanager_secret.b.id"] {
        assert!(migrated(&with(&reader("data", id))).1.contains("password_wo"), "{id}");
    }
    let by_name = reader("data", "\"db\"");
    let in_a_child = with("module \"m\" { source = \"./m\" }").beside("m/a.tf", &by_name);
    has_no_fix_because(&in_a_child, "in the module `m` may read the secret back");
    let literal = store.replace("random_password.a.result", "\"hunter2\"");
    has_no_fix_because(
        &Fixture::named("a.tf", &format!("{literal}{holders}{by_name}")),
        "may read the secret back",
    );
    let follower = "password = data.aws_secretsmanager_secret_version.r.secret_string";
    has_no_fix_because(
        &database(follower, &format!("{SOURCE}{store}{holders}{by_name}")),
        "may read the secret that",
    );
}

fn stored(value: &str, variable: &str) -> Fixture {
    Fixture::named("a.tf", &STORE.replace("random_password.a.result", value)).beside("b.tf", variable)
}

#[test]
fn the_other_parts_of_a_variable_are_not_frozen() {
    let object =
        "variable \"db\" {\n  type = object({ host = string, password = string })\n  sensitive = true\n}";
    for value in ["jsonencode(var.db)", "jsonencode({ a = var.db.host, password = var.db.password })"] {
        has_no_fix_because(
            &stored(value, object),
            "would no longer be updated after a change to `var.db.host`",
        );
    }
    for variable in ["variable \"db\" { sensitive = true }", "variable \"db\" { type = map(string) }"] {
        has_no_fix_because(
            &stored("jsonencode(var.db)", variable),
            "the parts of `var.db` that are not secret",
        );
    }
    assert!(migrated(&stored("var.db.password", object)).1.contains("secret_string_wo"));
}

#[test]
fn a_variable_in_a_store_must_be_plainly_a_secret() {
    has_no_fix_because(&stored("var.tier", "variable \"tier\" {}"), "`var.tier` may be a setting");
    for (value, variable) in [("var.p", VARIABLE), ("var.api_key", "variable \"api_key\" {}")] {
        assert!(migrated(&stored(value, variable)).1.contains("secret_string_wo"), "{value}");
    }
}

#[test]
fn prevent_destroy_rules_out_only_a_switch_that_may_replace() {
    let lifecycle = "lifecycle { prevent_destroy = true }";
    let store = STORE.replace("secret_id ", &format!("{lifecycle}\n  secret_id "));
    has_no_fix_because(&database(GENERATED, &format!("{SOURCE}{store}")), "which has `prevent_destroy`");
    migrated(&database(GENERATED, &format!("{SOURCE}{}", store.replace("true", "false"))));
    migrated(&database(&format!("{GENERATED}\n  {lifecycle}"), &format!("{SOURCE}{STORE}")));
}
