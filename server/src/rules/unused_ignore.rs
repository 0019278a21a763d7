use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "unused-ignore",
    topic: Topic::Files,
    severity: Severity::Info,
    is_about_value: false,
    summary: "An ignore comment silences nothing, or names no rule.",
    explanation: r#"
A stale ignore comment would hide the next real mistake on its line.

```yaml
annotations:
  pulumi.com/patchForce: "true" # iac-ls: ignore[annotation-value]
```

The safe fix removes the rule from the comment, or removes the comment if no rule is left. An ignore is not reported if its
rule could not run for lack of the kind's CRD, the provider's exact version or `--base`.
"#,
};

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, annotated, db_instance};

    const RULE: &str = "unused-ignore";

    #[test]
    fn a_comment_silences_its_line_or_the_next() {
        for lines in [
            "pulumi.com/patchForce: true # iac-ls: ignore[annotation-not-string] on purpose",
            "# iac-ls: ignore[annotation-not-string]\n# more\npulumi.com/patchForce: true",
            "pulumi.com/patchForce: true\n# iac-ls: ignore-file[annotation-not-string]",
            "# iac-ls: ignore[wait-for-misread]\npulumi.com/waitFor: |\n  condition=Ready",
        ] {
            annotated("Widget", lines).is_clean();
        }
    }

    #[test]
    fn text_in_a_string_is_no_comment() {
        annotated("Widget", "a: 'b # iac-ls: ignore[nothing]'").is_clean();
    }

    #[test]
    fn removes_what_is_unused() {
        for (before, after) in [
            ("a: b «# iac-ls: ignore[annotation-value] why»", "a: b"),
            ("«# iac-ls: ignore»\na: b", "a: b"),
            ("a: b # note «# iac-ls: ignore[]»", "a: b # note"),
            (
                "pulumi.com/patchForce: true # iac-ls: ignore[«typo», annotation-not-string]",
                "pulumi.com/patchForce: true # iac-ls: ignore[annotation-not-string]",
            ),
        ] {
            annotated("Widget", before).finds(RULE).safely_becomes(after);
        }
    }

    #[test]
    fn another_tools_part_of_the_comment_stays() {
        for (file, before, after) in [
            (
                "a.py",
                "x = 1  «# iac-ls: ignore[annotation-value] see #12»  # type: ignore  # noqa",
                "x = 1  # type: ignore  # noqa",
            ),
            ("a.py", "«# iac-ls: ignore[annotation-value]» #noqa\nx = 1", "#noqa\nx = 1"),
            (
                "a.go",
                "package a «// iac-ls: ignore[annotation-value] # a, https://b» //nolint",
                "package a //nolint",
            ),
        ] {
            Fixture::named(file, before).finds(RULE).safely_becomes(after);
        }
    }

    #[test]
    fn only_a_rule_that_could_run_is_unused() {
        let ignoring = |kind, rule: &str| {
            annotated(
                kind,
                &format!("pulumi.com/waitFor: jsonpath={{.status.podIP}} # iac-ls: ignore[{rule}] why"),
            )
        };
        for rule in [
            "wait-for-path",
            "wait-for-value",
            "wait-for-condition",
            "needs-newer-version",
            "delete-skip-replace",
        ] {
            ignoring("Widget", rule).is_clean();
        }
        assert_eq!(ignoring("Pod", "wait-for-path").example_rules(), [RULE]);
        ignoring("Pod", "breaks-on-upgrade").is_clean();
        assert_eq!(ignoring("Pod", "breaks-on-upgrade").provider("4.30.0").example_rules(), [RULE]);
        ignoring("Pod", "annotation-no-effect").provider("^4.0.0").is_clean();
        let lines = "password_wo = var.p # iac-ls: ignore[write-only-stale]\npassword_wo_version = 1";
        db_instance(lines).was(lines).is_clean();
        let unread = "# iac-ls: ignore-file[wait-for-path]\n---\napiVersion: a.b/v1\nkind: A\nmetadata: {annotations: {pulumi.com/waitFor: 'jsonpath={.a}'}}";
        Fixture::named("a.yaml", unread).is_clean();
    }

    #[test]
    fn a_rule_that_is_off_may_still_be_ignored() {
        annotated("Widget", "a: b # iac-ls: ignore[annotation-value]")
            .config("rules.annotation-value = 'off'")
            .is_clean();
    }
}
