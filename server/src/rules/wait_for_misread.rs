use super::wait_for_syntax::report;
use crate::analysis::{Check, Finding, Rule, Severity, Topic, Wait};
use crate::model::Verdict;

pub static RULE: Rule = Rule {
    id: "wait-for-misread",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: true,
    summary: "The tool accepts a wait, but reads it differently from how it was meant.",
    explanation: r#"
Pulumi drops whatever stands between the closing brace and `=`. So `{.phase}!=X` waits for `X`, and `{.phase}:X` waits
for any value. Pulumi also trims nothing: quotes, spaces, a comma, a stray `}` or the line break that a `|` block adds become
part of the text that is compared. Older releases accept `==X`, `={.other}`, a path without braces and `['a.b']`, and
misread each of them.

In Terraform, the rule reports a pattern that also matches another known value, and a pattern that is compared as plain text.

```yaml
annotations:
  pulumi.com/waitFor: condition=Ready,condition=Synced
```

The fix writes the intended form. For `!=`, `<` and `>` that is a filter.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for (part, verdict) in &wait.parts {
        if let Verdict::Misread(error) = verdict {
            findings.push(report(&RULE, "This wait is misread", wait, part, error));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, wait_for};

    const RULE: &str = "wait-for-misread";

    #[test]
    fn writes_the_intended_form() {
        for (provider, before, after) in [
            ("4.34.0", "jsonpath={.a}«!=»X", "jsonpath={$[?($.a && $.a!='X')]}"),
            ("4.30.0", "jsonpath={.a}«!=»X", "jsonpath={$[?($.a && !($.a=='X'))]}"),
            ("4.34.0", "jsonpath={.a}«>0»", "jsonpath={$[?($.a>0)]}"),
            ("4.34.0", "jsonpath={.a}«:X»", "jsonpath={.a}=X"),
            ("4.34.0", "jsonpath={.a} =« X»", "jsonpath={.a}=X"),
            ("4.34.0", "jsonpath={.a}=«'X'»", "jsonpath={.a}=X"),
            ("4.34.0", "jsonpath={.a}=X«}»", "jsonpath={.a}=X"),
            ("4.34.0", "jsonpath={.a[?(@.b=='c')].d}=X«)]}»", "jsonpath={.a[?(@.b=='c')].d}=X"),
            ("4.34.0", "condition=Ready«}»", "condition=Ready"),
            ("4.34.0", "condition=Ready«=»", "condition=Ready"),
            ("4.34.0", "condition=Ready«==»True", "condition=Ready=True"),
            ("4.23.0", "jsonpath=«.a»=X", "jsonpath={.a}=X"),
            ("4.23.0", "jsonpath={.data['«a.b»']}", r"jsonpath={.data.a\\.b}"),
        ] {
            wait_for("Widget", before)
                .provider(provider)
                .finds(RULE)
                .becomes(&format!("pulumi.com/waitFor: \"{after}\""));
        }
    }

    #[test]
    fn joined_conditions_become_an_array() {
        annotated("Widget", "pulumi.com/waitFor: «condition=A,condition=B»")
            .finds(RULE)
            .becomes(r#"pulumi.com/waitFor: '["condition=A", "condition=B"]'"#);
    }

    #[test]
    fn a_block_scalars_line_break_counts_only_where_it_is_compared() {
        annotated("Widget", "pulumi.com/waitFor: | # why\n  condition=«Ready»")
            .finds(RULE)
            .becomes("pulumi.com/waitFor: |- # why\n  condition=Ready");
        annotated("Widget", "pulumi.com/waitFor: |\n  jsonpath={.a}").is_clean();
        annotated("Widget", "pulumi.com/waitFor: |\n  [\n    \"condition=Ready\"\n  ]").is_clean();
    }

    #[test]
    fn braces_that_pair_up_are_text() {
        wait_for("Widget", "jsonpath={.a}=x{y}").is_clean();
    }

    #[test]
    fn some_have_no_intended_form() {
        wait_for("Widget", "«condition=»").finds(RULE).has_no_fix();
        wait_for("Widget", "jsonpath={.a}=«{.b}»").provider("4.33.0").finds(RULE).has_no_fix();
    }
}
