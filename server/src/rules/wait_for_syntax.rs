use super::subject::WaitForValue;
use super::{Finding, Fix, Rule, Severity, Subject};
use crate::runtime::wait_for::{Dialect, Problem, Verdict, WaitFor};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "wait-for-syntax",
    severity: Severity::Error,
    summary: "The provider's parser rejects this `waitFor`.",
    explanation: r#"
The value is `condition=Type[=Status]`, `jsonpath={path}[=value]`, or a JSON array of those. Pulumi parses it only
after creating the object, so a mistake fails the deployment halfway. The verdict is exactly the provider's from 4.24;
for earlier releases, only constructs known to fail are reported.

```yaml
annotations:
  pulumi.com/waitFor: jsonpath=.status.phase=Running
```

The fix writes the valid spelling, and is safe where the text can have only one meaning.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    const FAILS: &str = "The deployment will fail after creating this object";
    for value in subject.wait_fors() {
        if value.parsed.parts.is_empty() {
            findings.push(
                RULE.finding(
                    value.text.contents(),
                    format!("{FAILS}: the list needs at least one expression."),
                ),
            );
        }
        for (index, (_, verdict)) in value.parsed.parts.iter().enumerate() {
            if let Verdict::Rejected(problem) = verdict {
                findings.push(report(&RULE, FAILS, subject, value, index, problem));
            }
        }
    }
}

/// A finding for the problem in one part of a value, naming the provider where another would differ.
pub(super) fn report(
    rule: &'static Rule,
    effect: &str,
    subject: &Subject,
    value: &WaitForValue,
    part: usize,
    problem: &Problem,
) -> Finding {
    let (element, _) = &value.parsed.parts[part];
    let depends_on_version = WaitFor::is_uncertain(element, &Dialect::ALL);
    let provider =
        if depends_on_version { format!(" with {}", subject.context.provider_name()) } else { String::new() };
    let advice =
        problem.repair.as_ref().map(|repair| format!(" Write {}.", code(&repair.value))).unwrap_or_default();
    let fix = problem.repair.as_ref().map(|repair| {
        Fix::change_to(value.node, &repair.value)
            .safe_if(repair.is_certain && rule.severity == Severity::Error)
    });
    rule.finding(value.text.span_of(problem.span), format!("{effect}{provider}: {}.{advice}", problem.reason))
        .fix(fix)
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, wait_for};

    const RULE: &str = "wait-for-syntax";

    #[test]
    fn safely_writes_the_one_valid_spelling() {
        for (before, after) in [
            ("jsonpath=«.status.phase»=Running", "jsonpath={.status.phase}=Running"),
            ("jsonpath=«status.phase»", "jsonpath={.status.phase}"),
            ("jsonpath=«{.status.phase»=Running", "jsonpath={.status.phase}=Running"),
            ("jsonpath={.status.phase«=»Running}", "jsonpath={.status.phase}=Running"),
            ("jsonpath=«'{.a}'»=b", "jsonpath={.a}=b"),
            ("jsonpath=«{{.a}}»=b", "jsonpath={.a}=b"),
            ("jsonpath={.a}«==»b", "jsonpath={.a}=b"),
            ("jsonpath={.items«[]».name}", "jsonpath={.items[*].name}"),
            ("jsonpath={.data.«api-key»}", "jsonpath={.data['api-key']}"),
            ("jsonpath={.c[?(@.type«=»Ready)]}", "jsonpath={.c[?(@.type=='Ready')]}"),
            ("«jsonPath=»{.a}", "jsonpath={.a}"),
            ("«--for=»condition=Ready", "condition=Ready"),
            ("«condition:»Ready", "condition=Ready"),
            ("«{.a}=b»", "jsonpath={.a}=b"),
        ] {
            wait_for("Widget", before)
                .finds(RULE)
                .safely_becomes(&format!("pulumi.com/waitFor: \"{after}\""));
        }
    }

    #[test]
    fn a_guess_is_not_safe() {
        wait_for("Widget", "«Ready»").finds(RULE).becomes(r#"pulumi.com/waitFor: "condition=Ready""#);
        wait_for("Widget", "«delete»").finds(RULE).has_no_fix();
        wait_for("Widget", "«[]»").finds(RULE).has_no_fix();
    }

    #[test]
    fn lists() {
        annotated("Widget", r#"pulumi.com/waitFor: '«[condition=A, condition=B,]»'"#)
            .finds(RULE)
            .safely_becomes(r#"pulumi.com/waitFor: '["condition=A", "condition=B"]'"#);
        annotated("Widget", r#"pulumi.com/waitFor: "[\"condition=A\", \"jsonpath={.é.«tls\\\\.crt»}\"]""#)
            .finds(RULE)
            .safely_becomes(r#"pulumi.com/waitFor: "[\"condition=A\", \"jsonpath={.é['tls.crt']}\"]""#);
    }

    #[test]
    fn follows_the_pinned_parser() {
        wait_for("Widget", "jsonpath={.c[?(@.a«!=»'b')]}")
            .provider("4.33.0")
            .finds(RULE)
            .says("4.33.0 (from iac-ls.toml)")
            .safely_becomes(r#"pulumi.com/waitFor: "jsonpath={.c[?(!(@.a=='b'))]}""#);
        wait_for("Widget", "jsonpath={.c[?(@.a!='b')]}").is_clean();
        wait_for("Widget", "jsonpath={.c[?(@.a!='b')]}").provider("^4.24.0").is_clean();
        wait_for("Widget", "«nonsense»").provider("^4.0.0").finds(RULE);
    }
}
