use super::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "unused-ignore",
    severity: Severity::Info,
    summary: "An ignore comment silences nothing, or names no rule.",
    explanation: r#"
A stale ignore comment would hide the next real mistake on its line.

```yaml
annotations:
  pulumi.com/patchForce: "true" # iac-ls: ignore[annotation-value]
```

The safe fix removes the rule from the comment, or the comment when no rule is left.
"#,
    check: None,
};

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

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
    fn a_rule_that_is_off_may_still_be_ignored() {
        annotated("Widget", "a: b # iac-ls: ignore[annotation-value]").config("rules.annotation-value = 'off'").is_clean();
    }
}
