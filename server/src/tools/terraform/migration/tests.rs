use crate::ide::SyntaxErrors;
use crate::testing::Fixture;

const SOURCE: &str = "resource \"random_password\" \"a\" {\n  length = 9\n}\n";
const STORE: &str = "resource \"aws_ssm_parameter\" \"a\" {\n  type  = \"SecureString\"\n  value = random_password.a.result\n}\n";

fn database(lines: &str, others: &str) -> Fixture {
    let text = format!("resource \"aws_db_instance\" \"a\" {{\n  {lines}\n}}\n");
    Fixture::named("a.tf", &text).beside("b.tf", others)
}

/// The message of the first finding, and the titles of its proven migrations.
fn outcome(fixture: &Fixture) -> (String, Vec<String>) {
    let file = fixture.file();
    let found = &file.diagnostics(SyntaxErrors::Report)[0];
    let proven = found.finding.fixes.iter().filter(|fix| file.proven_migration(found, fix).is_some());
    (found.finding.message.clone(), proven.map(|fix| fix.title.clone()).collect())
}

#[test]
fn the_title_says_when_the_password_changes() {
    const KEEP: &str = "Keep this secret out of the state";
    let changes = format!("{KEEP} (the next apply changes the password)");
    let written_only =
        |version: u32| STORE.replace("value =", &format!("value_wo_version = {version}\n  value_wo ="));
    let halfway = "password_wo = random_password.a.result\n  password_wo_version = 1";
    for (lines, others, title) in [
        ("password = random_password.a.result", format!("{SOURCE}{STORE}"), &*changes),
        (halfway, format!("{SOURCE}{}", written_only(2)), &changes),
        (halfway, format!("{SOURCE}{}", written_only(1)), KEEP),
        ("password = var.p", "variable \"p\" {}".to_owned(), KEEP),
    ] {
        assert_eq!(outcome(&database(lines, &others)).1, [title], "{lines}\n{others}");
    }
}

#[test]
fn migrations_that_share_a_proof_get_what_each_gets_alone() {
    let pair = |n: usize| {
        format!(
            "variable \"p{n}\" {{}}\nresource \"aws_db_instance\" \"d{n}\" {{\n  password = var.p{n}\n}}\n"
        )
    };
    let shared = "resource \"aws_db_instance\" \"a\" {\n  password = random_password.a.result\n}\n";
    let file =
        Fixture::named("a.tf", &format!("{}{shared}{SOURCE}{STORE}", (0..100).map(pair).collect::<String>()))
            .file();
    let diagnostics = file.diagnostics(SyntaxErrors::Report);
    let mut fixes: Vec<_> =
        diagnostics.iter().filter_map(|found| Some((found, found.finding.fixes.first()?))).collect();
    // This one leaves a syntax error.
    let mut broken = fixes[40].1.clone();
    broken.migration[0].edits[0].text += "{";
    fixes[40].1 = &broken;
    let together = file.proven_migrations(&fixes);
    assert_eq!(together.iter().flatten().count(), fixes.len() - 1);
    for index in [0, 39, 40, 41, 100, fixes.len() - 1] {
        assert_eq!(together[index], file.proven_migration(fixes[index].0, fixes[index].1), "{index}");
    }
}

#[test]
fn what_stands_in_the_way_is_named() {
    let with = |more: &str| format!("{SOURCE}{STORE}{more}");
    let lines = "password = random_password.a.result";
    for (lines, others, obstacle) in [
        (lines, SOURCE.to_owned(), "the only copy of `random_password.a`"),
        (lines, with("output \"p\" { value = random_password.a.result }"), "the output `p`"),
        (lines, with("output \"p\" { value = (random_password\n  .a.result) }"), "the output `p`"),
        (
            lines,
            with("output \"p\" { value = (random_password # b\n  . /* c */ a.result) }"),
            "cannot be followed",
        ),
        (lines, with("output \"p\" { value = 1-random_password.a.result }"), "cannot be followed"),
        (
            lines,
            with("resource \"aws_iam_user\" \"u\" { name = md5(random_password.a.result) }"),
            "`aws_iam_user.u.name` uses it",
        ),
        (
            lines,
            with("provider \"postgresql\" { password = random_password.a.result }"),
            "a `provider` block",
        ),
        (
            lines,
            with("module \"m\" { password = random_password.a.result }"),
            "`module.m.password` is not known",
        ),
        (
            lines,
            with("output \"p\" { value = aws_ssm_parameter.a.value }"),
            "`aws_ssm_parameter.a.value` is read",
        ),
        (lines, with("").replace("a.result", "a.bcrypt_hash"), "the only copy"),
        (lines, with("").replace("value = ", "value = var.x ? \"a\" : "), "the only copy"),
        (
            "password = random_password.a[1].result",
            with("").replace("a.result", "a[0].result"),
            "the only copy",
        ),
        (lines, with("").replace("type ", "count = var.x ? 1 : 0\n  type "), "may not be created together"),
        (
            "for_each = var.x\n  password = random_password.a.result",
            with("").replace("type ", "for_each = var.x\n  type "),
            "may not be created together",
        ),
        (
            lines,
            with("data \"aws_ssm_parameter\" \"b\" { name = aws_ssm_parameter.a.name }"),
            "`data.aws_ssm_parameter.b` reads it back",
        ),
        (lines, with("output \"p\" { value = random_password.a.id }"), "has no `id`"),
        (lines, with("output \"p\" { value = { (random_password.a.result) = 1 } }"), "cannot be followed"),
        (lines, with("").replace("length = 9", "length = 9\n  keepers = {}"), "takes no `keepers`"),
        (
            "password = random_password.a.result\n  lifecycle { ignore_changes = [password] }",
            with(""),
            "`ignore_changes`",
        ),
        ("password = var.x ? random_password.a.result : null", with(""), "may be null"),
        (
            "password_wo = random_password.a.result\n  password_wo_version = var.v",
            with(""),
            "no version that the others can share",
        ),
        (
            "password = data.aws_ssm_parameter.b.value",
            "data \"aws_ssm_parameter\" \"b\" { name = \"b\" }".to_owned(),
            "takes no `name`",
        ),
        (
            "password = aws_iam_access_key.b.secret",
            "resource \"aws_iam_access_key\" \"b\" {}".to_owned(),
            "no ephemeral form",
        ),
    ] {
        let fixture = database(lines, &others);
        let (message, _) = outcome(&fixture);
        assert!(message.contains(obstacle), "{message}");
        assert!(fixture.file().diagnostics(SyntaxErrors::Report)[0].finding.fixes.is_empty(), "{message}");
    }
    let (message, _) = outcome(&database(lines, &with("")).locked("random", "3.6.3"));
    assert!(message.contains("no ephemeral form"), "{message}");
    let (message, _) =
        outcome(&database(lines, &with("")).beside("a.tftest.hcl", "x = random_password.a.result"));
    assert!(message.contains("cannot be followed"), "{message}");
}

#[test]
fn a_variable_that_cannot_be_ephemeral_still_leaves_the_state() {
    database("«password» = var.p", "variable \"p\" {}\noutput \"p\" { value = var.p }")
        .finds("write-only-available")
        .says("the output `p`")
        .with_fix("Switch to `password_wo`");
}

#[test]
fn what_does_not_stand_in_the_way() {
    let (lines, each) = ("password = random_password.a.result", "for_each = var.x\n  ");
    let repeated = |text: &str| text.replace("a.result", "a[each.key].result");
    for (lines, others) in [
        (
            lines.to_owned(),
            format!("{SOURCE}{STORE}module \"m\" {{\n  depends_on = [\n    aws_db_instance.a,\n  ]\n}}"),
        ),
        (
            repeated(&format!("{each}{lines}")),
            repeated(&format!("{SOURCE}{STORE}")).replace("{\n  ", &format!("{{\n  {each}")),
        ),
    ] {
        assert_eq!(outcome(&database(&lines, &others)).1.len(), 1, "{others}");
    }
}

#[test]
fn passwords_in_one_store_are_migrated_together() {
    let store = STORE.replace(
        "random_password.a.result",
        "join(\",\", [random_password.a.result, random_password.b.result])",
    );
    let others = format!("{SOURCE}{}{store}", SOURCE.replace("\"a\"", "\"b\""));
    let file = database("password = random_password.a.result", &others).file();
    let found = &file.diagnostics(SyntaxErrors::Report)[0];
    let edits = file.proven_migration(found, &found.finding.fixes[0]).unwrap();
    let migrated = crate::text::apply_edits(&others, &edits[1].edits).unwrap();
    assert_eq!(migrated.matches("ephemeral \"random_password\"").count(), 2, "{migrated}");
}
