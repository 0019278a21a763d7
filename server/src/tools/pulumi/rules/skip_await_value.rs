use crate::analysis::{Advice, Check, Finding, Fix, ObjectSubject, Proposal, Rule, Severity, Topic};
use crate::model::Node;
use crate::text::{code, string_value};
use crate::tools::pulumi::keys;
use crate::tools::pulumi::skip_await::{SkipAwait, intended};
use crate::tools::pulumi::skipping::{in_place_of_modes, skip_all};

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

The fix writes the nearest value that works. If `"true"` would let a replacement
[race the delete](#delete-skip-replace), the fix skips only the readiness wait.
"#,
};

pub const CHECKS: &[Check] = &[Check::Object(check)];

fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    if subject.object.applied_through.is_some() {
        return;
    }
    for (node, text) in subject.object.annotation_values(keys::SKIP_AWAIT) {
        let Err(part) = SkipAwait::parse(text) else { continue };
        let message = format!("Pulumi ignores {} and waits as usual.", code(text));
        findings.push(RULE.finding(text.span_of(part), message).advise(advice(subject, node, text)));
    }
}

fn advice(subject: ObjectSubject, node: &Node, text: &str) -> Option<Advice> {
    let has_modes = subject.context.has(Proposal::SkipAwaitModes);
    let Some(meant) = intended(text) else {
        let values =
            if has_modes { "`true`, `ready` or `delete`" } else { "exactly `true` to skip the wait" };
        return Some(Advice { sentence: format!("Write {values}"), fix: None });
    };
    match SkipAwait::parse(&meant).ok()? {
        SkipAwait::True => skip_all(subject, node),
        modes @ SkipAwait::Modes { .. } if !has_modes => in_place_of_modes(subject, node, modes),
        _ => Some(Advice {
            sentence: format!("Write {}", string_value(&meant)),
            fix: Some(Fix::change_to(node, &meant)),
        }),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    const AT_ONCE: &str = r#"pulumi.com/waitFor: "jsonpath={.metadata.name}""#;

    #[test]
    fn marks_the_part_at_fault() {
        for (before, after) in [
            ("'«True»'", "'true'"),
            ("'«yes»'", "'true'"),
            ("'«true »'", "'true'"),
            ("ready,«delte»", "\"true\""),
            ("|\n  «true»", "|-\n  true"),
        ] {
            annotated("Widget", &format!("pulumi.com/skipAwait: {before}"))
                .finds("skip-await-value")
                .becomes(&format!("pulumi.com/skipAwait: {after}"));
        }
    }

    #[test]
    fn a_mode_is_advised_only_with_its_proposal() {
        let misspelt = annotated("Service", "pulumi.com/skipAwait: «redy»");
        misspelt.finds("skip-await-value").becomes(&AT_ONCE.replace('"', ""));
        misspelt
            .clone()
            .provider("4.16.0")
            .finds("skip-await-value")
            .becomes("pulumi.com/skipAwait: \"true\"");
        misspelt
            .config("proposals = ['skip-await-modes']")
            .finds("skip-await-value")
            .becomes("pulumi.com/skipAwait: ready");
    }

    #[test]
    fn no_fix_starts_a_race() {
        let job = annotated("Job", "pulumi.com/skipAwait: \"«True»\"");
        job.finds("skip-await-value").becomes(AT_ONCE);
        job.provider("4.16.0").finds("skip-await-value").has_no_fix();
    }

    #[test]
    fn false_and_enabled_modes_pass() {
        annotated("Widget", "pulumi.com/skipAwait: 'false'").is_clean();
        annotated("Widget", "pulumi.com/skipAwait: ready")
            .config("proposals = ['skip-await-modes']")
            .is_clean();
    }
}
