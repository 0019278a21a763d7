//! The hint on a Helm release whose next update would lose `set_wo`, for a run that cannot see the edit.

use crate::analysis::{Check, Context, Finding, Severity};
use crate::model::Item;
use crate::rules::write_only_dropped::{KEEP_GENERATED, RULE};
use crate::tools::terraform::dropping_updates::RELEASE;
use crate::tools::terraform::resources::declared;
use crate::tools::terraform::write_only::slots;

pub const CHECKS: &[Check] = &[Check::Item(check)];

fn check(item: &Item, context: &Context, findings: &mut Vec<Finding>) {
    if !matches!(declared(item), Some((RELEASE, _))) {
        return;
    }
    for slot in slots(item, context) {
        let version = slot.version().filter(|version| version.value.as_whole_number().is_some());
        let Some((version, loss)) = version.zip(slot.handling.loss_on_update(&slot.attribute)) else {
            continue;
        };
        if context.base().is_none() {
            let is_generated = slot.value().is_some_and(|value| slot.handling.is_generated(value));
            let advice = if is_generated { KEEP_GENERATED } else { "Raise it with every change." };
            let message = format!("An update that does not raise `{}` {loss}. {advice}", &*version.key);
            findings.push(RULE.finding(version.key.contents(), message).severity(Severity::Hint));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::ide::SyntaxErrors;
    use crate::testing::{Fixture, resource};

    const RULE: &str = "write-only-dropped";
    const SET: &str = "set = [{ name = \"a\", value = \"1\" }]";
    const SECRET: &str = "set_wo = [{ name = \"token\", value = var.token }]\nset_wo_revision = 1";

    /// Returns a release whose other arguments go from `before` to `after`.
    fn edited(before: &str, after: &str) -> Fixture {
        resource("helm_release", &format!("{after}\n{SECRET}")).was(&format!("{before}\n{SECRET}"))
    }

    fn with_values(before: &str, after: &str) -> Fixture {
        edited(&format!("{SET}\n{before}"), &format!("{SET}\n{after}"))
    }

    #[test]
    fn an_update_needs_a_higher_revision() {
        with_values("version = \"1.0.0\"", "«version» = \"1.1.0\"")
            .finds(RULE)
            .at(Severity::Warning)
            .becomes(&format!("{SET}\nversion = \"1.1.0\"\n{}", SECRET.replace("= 1", "= 2")));
        for (before, after) in [
            ("", "«timeout» = 200"),
            ("", "«atomic» = true"),
            ("wait = true", "«wait» = false"),
            ("", "«set_list» = []"),
            ("description = \"a\"", "«description» = \"b\""),
            ("values = [yamlencode({ a = var.a, b = 1 })]", "«values» = [yamlencode({ a = var.a, b = 2 })]"),
            ("values = [yamlencode({ a = 1 })]", "«values» = [yamlencode({ a = 1, b = var.b })]"),
            ("values = [\"a: ${var.a}-x\"]", "«values» = [\"a: ${var.a}-y\"]"),
            ("values = [<<-A\na: ${var.a}\nA\n]", "«values» = [<<-A\na: ${var.a}\nb: 1\nA\n]"),
        ] {
            with_values(before, after).finds(RULE);
        }
        edited(SET, &SET.replace("set", "«set»").replace('1', "2")).finds(RULE);
    }

    #[test]
    fn a_removed_argument_and_a_lower_revision_are_shown_on_the_revision() {
        let lines = |revision: &str| format!("{SET}\n{}", SECRET.replace("set_wo_revision = 1", revision));
        let release = resource("helm_release", &lines("«set_wo_revision» = 1"));
        release.clone().was(&lines("set_wo_revision = 1\natomic = true")).finds(RULE).says("`atomic`");
        release.was(&lines("set_wo_revision = 3")).finds(RULE).becomes(&lines("set_wo_revision = 4"));
    }

    #[test]
    fn a_changed_local_updates_the_release() {
        let module = |key: &str, version: &str, revision: u8| {
            format!(
                "locals {{\n  v = \"{version}\"\n  r = {revision}\n}}\nresource \"helm_release\" \"a\" {{\n{key} = local.v\n{SET}\n{}\n}}",
                SECRET.replace("= 1", "= local.r")
            )
        };
        Fixture::named("a.tf", &module("«version»", "2.0.0", 1))
            .was(&module("version", "1.0.0", 1))
            .finds(RULE)
            .becomes(&module("version", "2.0.0", 2));
    }

    #[test]
    fn a_changed_secret_in_the_same_update_is_one_mistake() {
        resource(
            "helm_release",
            &format!("{SET}\n«timeout» = 1\n{}", SECRET.replace("var.token", "var.new")),
        )
        .was(&format!("{SET}\n{SECRET}"))
        .finds(RULE);
    }

    #[test]
    fn no_fix_changes_a_generated_secret() {
        let module = |line: &str| {
            let secret = SECRET.replace("var.token", "trimspace(local.token)");
            format!("resource \"helm_release\" \"a\" {{\n{line}\n{SET}\n{secret}\n}}")
        };
        let local = "locals { token = ephemeral.random_password.a.result }";
        let file =
            Fixture::named("a.tf", &module("timeout = 1")).was(&module("")).beside("b.tf", local).file();
        // The secret is followed through the module's files, so the checked file has to be among them.
        file.context().sources.open_buffer(file.context().file.path(), file.text().into());
        let finding = &file.diagnostics(SyntaxErrors::Report)[0].finding;
        assert!(
            finding.message.contains("newly generated") && finding.fixes.is_empty(),
            "{}",
            finding.message
        );
    }

    #[test]
    fn a_generated_secret_is_seen_in_a_text_that_no_file_has() {
        let lines =
            format!("{SET}\n{}", SECRET.replace("var.token", "bcrypt(ephemeral.random_password.a.result)"));
        resource("helm_release", &format!("«timeout» = 1\n{lines}")).was(&lines).finds(RULE).has_no_fix();
    }

    #[test]
    fn an_edit_that_may_make_no_update_is_silent() {
        for (before, after) in [
            ("", "# A comment."),
            ("", "depends_on = [a_b.c]\nlifecycle { prevent_destroy = true }"),
            ("", "wait = true\ntimeout = 300\natomic = false\nmax_history = 0\nrepository = null"),
            ("", "version = \"1.0.0\""),
            ("version = \"1.0.0\"", ""),
            ("version = \"1.x\"", "version = \"1.2.0\""),
            ("version = \"1.0.0\"", "version = var.version"),
            ("description = \"a\"", ""),
            ("devel = true", ""),
            ("values = [yamlencode({ a = 1 })]", "values = [yamlencode({ (local.a) = 1 })]"),
            ("values = [yamlencode({ a = 1 })]", "values = [yamlencode({ \"${local.a}\" = 1 })]"),
            ("timeout = 1", "timeout = \"1\""),
            ("values = [yamlencode({ a = 1, b = 2 })]", "values = [yamlencode({\nb = 2\n\"a\" = 1.0\n})]"),
            ("values = [yamlencode({ a = 1 })]", "values = [yamlencode({ a = var.a })]"),
            ("values = [yamlencode({ a = max(1, 3) })]", "values = [yamlencode({ a = max(2, 3) })]"),
            ("values = [\"a: ${var.a}-x\"]", "values = [\"a: ${var.a}-${var.x}\"]"),
            ("values = [\"%{ if var.a }x%{ endif }\"]", "values = [\"%{ if var.a }y%{ endif }\"]"),
            ("values = [<<-A\na: ${var.a}\nA\n]", "values = [<<-B\n  a: ${var.a}\n  B\n]"),
            ("timeout = 1", "timeout = 2\nlifecycle { ignore_changes = [timeout] }"),
            ("timeout = 1", "timeout = 2\nlifecycle { ignore_changes = all }"),
        ] {
            with_values(before, after).is_clean();
        }
    }

    #[test]
    fn a_new_or_replaced_release_is_sent_its_values() {
        for (before, after) in [
            ("name = \"a\"", "name = \"b\""),
            ("namespace = var.a", "namespace = var.b"),
            ("count = 0", "count = 1"),
            ("count = 0", "count = 0"),
            ("", "lifecycle { replace_triggered_by = [a_b.c] }"),
        ] {
            with_values(before, &format!("{after}\ntimeout = 1")).is_clean();
        }
        let text = format!("resource \"helm_release\" \"a\" {{\n{SET}\n{SECRET}\n}}");
        Fixture::named("a.tf", &text).was("").is_clean();
    }

    #[test]
    fn a_raised_or_computed_revision_is_silent() {
        for (before, after) in [("1", "2"), ("var.r", "var.r"), ("1", "var.r")] {
            let lines = |revision| format!("{SET}\n{}", SECRET.replace('1', revision));
            resource("helm_release", &format!("{}\ntimeout = 1", lines(after)))
                .was(&lines(before))
                .is_clean();
        }
    }

    #[test]
    fn helm_reuses_the_values_if_it_is_told_to_or_is_given_none() {
        for flag in ["true", "var.reuse"] {
            with_values("", &format!("timeout = 1\nreuse_values = {flag}")).is_clean();
        }
        with_values("", "«timeout» = 1\nreuse_values = true\nreset_values = true").finds(RULE);
        let from_file = |key: &str| {
            let values = "values = [file(\"${path.module}/v.yaml\")]";
            edited(values, &format!("{values}\n{key} = 1"))
        };
        from_file("«timeout»").beside("v.yaml", "a: 1").finds(RULE);
        from_file("timeout").beside("v.yaml", "# a: 1").is_clean();
        for values in ["", "values = [\"\"]", "values = [var.values]", "set = var.set"] {
            edited(values, &format!("{values}\ntimeout = 1")).is_clean();
        }
        edited(SET, "").is_clean();
    }

    #[test]
    fn without_a_base_a_release_at_risk_gets_a_hint() {
        let marked = SECRET.replace("set_wo_revision", "«set_wo_revision»");
        resource("helm_release", &format!("{SET}\n{marked}")).finds(RULE).at(Severity::Hint).has_no_fix();
        resource("helm_release", &format!("{SET}\n{SECRET}\nreuse_values = true")).is_clean();
        resource("helm_release", &format!("{SET}\n{}", SECRET.replace('1', "var.r"))).is_clean();
        resource("helm_release", &format!("{SET}\nset_wo = []\nset_wo_revision = 1")).is_clean();
        resource("helm_release", &format!("{SET}\n{SECRET}\nlifecycle {{ ignore_changes = all }}"))
            .is_clean();
        with_values("", "").is_clean();
    }

    #[test]
    fn a_parameter_is_sent_an_empty_value() {
        let lines =
            |other: &str, version: u8| format!("{other}\nvalue_wo = var.a\nvalue_wo_version = {version}");
        let parameter =
            |other, version| resource("aws_ssm_parameter", &lines(other, version)).was(&lines("", 2));
        parameter("«description» = \"a\"", 2).finds(RULE).becomes(&lines("description = \"a\"", 3));
        parameter("description = \"a\"", 1).is_clean();
        parameter("description = \"a\"", 2).locked("aws", "5.100.0").is_clean();
        parameter("tags = { a = 1 }", 2).is_clean();
    }
}
