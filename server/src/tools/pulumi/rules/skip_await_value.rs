use crate::analysis::{Check, Finding, Fix, ObjectSubject, Proposal, Rule, Severity, Topic};
use crate::text::{code, string_value};
use crate::tools::pulumi::keys;
use crate::tools::pulumi::skip_await::{SkipAwait, intended};

pub static RULE: Rule = Rule {
    id: "skip-await-value",
    topic: Topic::Annotations,
    severity: Severity::Warning,
    is_about_value: true,
    summary: "`skipAwait` is not `true`, `false` or a list of modes.",
    explanation: r#"
Pulumi compares the value with exactly `"true"`, and waits as usual on anything else. The proposed modes are
`ready`, `delete`, and both with a comma between them.

```yaml
annotations:
  pulumi.com/skipAwait: "True"
```

The fix writes the nearest valid value.
"#,
};

pub const CHECKS: &[Check] = &[Check::Object(check)];

fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    if subject.object.applied_through.is_some() {
        return;
    }
    for (node, text) in subject.object.annotation_values(keys::SKIP_AWAIT) {
        let Err(part) = SkipAwait::parse(text) else { continue };
        let meant = intended(text);
        let advice = match &meant {
            Some(meant) => string_value(meant),
            None if subject.context.has(Proposal::SkipAwaitModes) => "`true`, `ready` or `delete`".to_owned(),
            None => "exactly `true` to skip the wait".to_owned(),
        };
        let message = format!("Pulumi ignores {} and waits as usual. Write {advice}.", code(text));
        findings.push(
            RULE.finding(text.span_of(part), message).fix(meant.map(|meant| Fix::change_to(node, &meant))),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn marks_the_part_at_fault() {
        for (before, after) in [
            ("'«True»'", "'true'"),
            ("'«yes»'", "'true'"),
            ("'«true »'", "'true'"),
            ("ready,«delte»", "ready,delete"),
            ("|\n  «true»", "|-\n  true"),
        ] {
            annotated("Widget", &format!("pulumi.com/skipAwait: {before}"))
                .finds("skip-await-value")
                .becomes(&format!("pulumi.com/skipAwait: {after}"));
        }
    }

    #[test]
    fn false_and_enabled_modes_pass() {
        annotated("Widget", "pulumi.com/skipAwait: 'false'").is_clean();
        annotated("Widget", "pulumi.com/skipAwait: ready")
            .config("proposals = ['skip-await-modes']")
            .is_clean();
    }
}
