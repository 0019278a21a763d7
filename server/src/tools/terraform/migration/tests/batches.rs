//! Making migrations in batches must give the files that making them one at a time gives.

use crate::analysis::Severity;
use crate::ide::{File, FixScope, SyntaxErrors, next_migrations};
use crate::source::FileEdit;
use crate::testing::Fixture;
use crate::text::apply_edits;

/// Makes the edits that `next` gives until it gives none. Returns the text, and how many steps that took.
fn migrate(text: &str, next: impl Fn(File) -> Option<Vec<FileEdit>>) -> (String, usize) {
    let (mut text, mut steps) = (text.to_owned(), 0);
    while let Some(edits) = next(Fixture::named("a.tf", &text).file()) {
        (text, steps) = (apply_edits(&text, &edits[0].edits).unwrap(), steps + 1);
    }
    (text, steps)
}

/// Returns the migrated text and the number of batches.
#[track_caller]
fn in_batches(text: &str) -> (String, usize) {
    let (batched, batches) =
        migrate(text, |file| Some(next_migrations(&[file], FixScope::Unsafe(Severity::Hint))?.edits));
    let (one_at_a_time, _) = migrate(text, |file| {
        let diagnostics = file.diagnostics(SyntaxErrors::Leave);
        diagnostics.iter().find_map(|found| file.proven_migration(found, found.finding.fixes.first()?))
    });
    assert_eq!(batched, one_at_a_time);
    (batched, batches)
}

fn from_variable(name: &str, type_name: &str) -> String {
    format!(
        "variable \"{name}\" {{}}\nresource \"{type_name}\" \"v_{name}\" {{\n  password = var.{name}\n}}\n"
    )
}

fn generated(name: &str, secret_id: &str) -> String {
    format!(
        r#"resource "random_password" "{name}" {{
  length = 9
}}
resource "aws_db_instance" "{name}" {{
  password = random_password.{name}.result
}}
resource "aws_secretsmanager_secret_version" "{name}" {{
  secret_id     = {secret_id}
  secret_string = random_password.{name}.result
}}
"#
    )
}

#[test]
fn more_independent_migrations_take_no_more_batches() {
    let module = |count: usize| {
        let secrets = (0..count).map(|n| {
            from_variable(&format!("p{n}"), ["aws_db_instance", "google_sql_user"][n % 2])
                + &generated(&format!("g{n}"), &format!("var.id{n}"))
        });
        secrets.collect::<String>()
    };
    let ((_, few), (text, many)) = (in_batches(&module(3)), in_batches(&module(6)));
    assert_eq!((many, text.matches("password_wo ").count()), (few, 12), "{text}");
}

/// The first migration of a module raises its bounds and is made alone, so each case starts with another one.
fn after_the_first(text: &str) -> String {
    in_batches(&(generated("first", "\"first\"") + text)).0
}

#[test]
fn two_migrations_do_not_declare_the_same_local() {
    let second_use = "resource \"aws_db_instance\" \"other\" {\n  password = var.a\n}\n";
    let text =
        after_the_first(&(from_variable("a", "aws_db_instance") + second_use + &generated("a", "\"a\"")));
    assert!(text.contains(" a_secret_version =") && text.contains(" shared_a_secret_version ="), "{text}");
}

#[test]
fn two_migrations_do_not_close_a_cycle_together() {
    let text =
        after_the_first(&(generated("a", "aws_db_instance.b.id") + &generated("b", "aws_db_instance.a.id")));
    assert!(text.contains("ephemeral \"random_password\" \"a\""), "{text}");
    assert!(text.contains("resource \"random_password\" \"b\""), "{text}");
}
