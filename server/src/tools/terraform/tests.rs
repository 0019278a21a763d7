use crate::testing::{Fixture, db_instance};

const DURATION: &str = "timeout-duration";

#[test]
fn timeouts_in_blocks_and_through_the_module() {
    db_instance("timeouts {\n  create = \"«1d»\"\n}")
        .finds(DURATION)
        .safely_becomes("timeouts {\n  create = \"24h\"\n}");
    db_instance("dynamic \"timeouts\" {\n  for_each = [1]\n  content { delete = \"«5 min»\" }\n}")
        .finds(DURATION);
    db_instance("timeouts { create = «60» }").finds(DURATION).has_no_fix();
    let others = "locals {\n t = { slow = var.t }\n}\nvariable \"t\" { default = \"1d\" }";
    db_instance("timeouts { create = «local.t.slow» }")
        .beside("more.tofu", others)
        .finds(DURATION)
        .has_no_fix();
    db_instance("timeouts { create = var.t }").is_clean();
}

#[test]
fn a_variable_is_certainly_set_only_if_it_is_not_nullable() {
    let both =
        "«password» = var.p\npassword_wo = ephemeral.random_password.a.result\npassword_wo_version = 1";
    db_instance(both)
        .beside("v.tf.json", r#"{"variable": {"p": {"nullable": false}}}"#)
        .finds("write-only-conflict");
    db_instance(both).beside("v.tf", "variable \"p\" { default = \"a\" }").is_clean();
}

#[test]
fn nested_and_dynamic_blocks() {
    let check = |inner: &str| {
        Fixture::named(
            "a.tf",
            &format!(
                "resource \"google_monitoring_uptime_check_config\" \"a\" {{\n  http_check {{\n{inner}\n  }}\n}}\n"
            ),
        )
    };
    check("auth_info {\n  «password_wo» = var.p\n}").finds("write-only-version");
    check("dynamic \"auth_info\" {\n  content {\n    «password_wo» = var.p\n  }\n}")
        .finds("write-only-version");
}

#[test]
fn the_json_syntax() {
    let file = |fields: &str| format!(r#"{{"resource": {{"aws_db_instance": {{"a": {{{fields}}}}}}}}}"#);
    let without = Fixture::named("a.tf.json", &file(r#""«password_wo»": "${var.p}""#));
    without
        .finds("write-only-version")
        .safely_becomes(&file(r#""password_wo": "${var.p}", "password_wo_version": 1"#));
    Fixture::named(
        "a.tf.json",
        &file(r#""password_wo": «"${random_password.a.result}"», "password_wo_version": 1"#),
    )
    .finds("write-only-in-state");
    Fixture::named("a.tf.json", &file(r#""timeouts": [{"create": "«1d»"}]"#))
        .finds(DURATION)
        .safely_becomes(&file(r#""timeouts": [{"create": "24h"}]"#));
}

#[test]
fn an_old_terraform_cannot_have_them() {
    let lines = "«password_wo» = var.p\npassword_wo_version = 1";
    db_instance(lines)
        .beside("versions.tf", "terraform { required_version = \"< 1.11\" }")
        .finds("needs-newer-version")
        .says("versions.tf");
    db_instance(lines).beside("versions.tf", "terraform { required_version = \">= 1.0\" }").is_clean();
}

#[test]
fn opentofu_prefers_its_own_files() {
    let module = |name: &str, key: &str| {
        Fixture::named(
            name,
            &format!("resource \"aws_db_instance\" \"a\" {{\n{key} = var.p\npassword_wo_version = 1\n}}"),
        )
    };
    let (old, new) =
        ("terraform { required_version = \"~> 1.5.0\" }", "terraform { required_version = \">= 1.11\" }");
    for name in ["main.tofu", "main.tf"] {
        module(name, "password_wo").beside("versions.tf", old).beside("versions.tofu", new).is_clean();
    }
    module("main.tofu", "password_wo").beside("versions.tf", old).is_clean();
    module("main.tofu", "«password_wo»").beside("versions.tofu", old).finds("needs-newer-version");
    Fixture::named("main.tofu", "resource \"a_b\" \"c\" {\ntimeouts { create = «local.t» }\n}")
        .beside("locals.tf", "locals { t = \"5m\" }")
        .beside("locals.tofu", "locals { t = \"1d\" }")
        .finds(DURATION);
}

#[test]
fn a_local_or_a_default_with_another_use_is_left_alone() {
    let module = |rest: &str| {
        format!(
            "locals {{ t = \"«1d»\" }}\nresource \"a_b\" \"c\" {{\n timeouts {{\n create = local.t\n delete = local.t\n }}\n}}\n{rest}"
        )
    };
    let output = "output \"t\" { value = local.t }";
    Fixture::named("a.tf", &module("")).finds(DURATION).safely_becomes(&module("").replace("«1d»", "24h"));
    Fixture::named("a.tf", &module(output)).finds(DURATION).has_no_fix();
    Fixture::named("a.tf", &module("")).beside("b.tf", output).finds(DURATION).has_no_fix();
    let json = r#"{"variable": {"t": {"default": "«1d»"}}, "resource": {"a_b": {"c": {"timeouts": {"create": "${var.t}"}}}}}"#;
    Fixture::named("a.tf.json", json)
        .beside("b.tf", &output.replace("local", "var"))
        .finds(DURATION)
        .has_no_fix();
}

#[test]
fn a_fix_keeps_a_formatted_block_formatted() {
    db_instance("«password_wo» = var.p # why\nport        = 1     # ours\n\nname = \"a\"\ntags = {\n  a = 1\n}")
        .finds("write-only-version")
        .safely_becomes("password_wo         = var.p # why\npassword_wo_version = 1\nport                = 1 # ours\n\nname = \"a\"\ntags = {\n  a = 1\n}");
    db_instance("«password_wo» = var.p /* a\nb */")
        .finds("write-only-version")
        .safely_becomes("password_wo         = var.p /* a\nb */\npassword_wo_version = 1");
}

#[test]
fn what_cannot_be_seen_proves_nothing_missing() {
    db_instance("password_wo = var.p")
        .beside("override.tf", "resource \"aws_db_instance\" \"a\" { password_wo_version = 1 }")
        .is_clean();
    let cycle = "locals {\n a = \"${local.a}${local.b}\"\n b = local.b\n}";
    db_instance("password_wo = local.a\npassword_wo_version = local.b").beside("l.tf", cycle).is_clean();
}

#[test]
fn a_half_typed_line_costs_only_its_block() {
    for broken in ["pass", "password_wo_version =", "a = ["] {
        let text = format!(
            "resource \"aws_db_instance\" \"a\" {{\n  timeouts {{ create = \"«1d»\" }}\n}}\nresource \"aws_db_instance\" \"b\" {{\n  {broken}\n  password_wo = var.p\n}}\n"
        );
        Fixture::named("a.tf", &text).finds_in_editor(DURATION);
    }
}

#[test]
fn completion_brings_the_version_along_and_hover_says_where_the_value_goes() {
    db_instance("pass‸\nport = 1")
        .completes("password_wo", "password_wo = \npassword_wo_version = 1\nport = 1");
    db_instance("password_wo_version = 2\n‸")
        .completes("password_wo", "password_wo_version = 2\npassword_wo = ");
    db_instance("timeouts {\n  create = \"‸\"\n}").completes("50m", "timeouts {\n  create = \"50m\"\n}");
    assert_eq!(db_instance("tags = {\n  pass‸\n}").labels(), [""; 0]);
    db_instance("pass‸word_wo = \"a\"").hover_says("never stores");
    db_instance("pass‸word = \"a\"").hover_says("plain text");
}
