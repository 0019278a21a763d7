use super::wait_for_condition::own_check_in_place_of;
use crate::analysis::{Check, Finding, Rule, Severity, Topic, Wait};
use crate::model::{Verdict, WaitError, WaitPart};
use crate::text::{code, string_value};

pub static RULE: Rule = Rule {
    id: "wait-for-syntax",
    topic: Topic::Waits,
    severity: Severity::Error,
    is_about_value: true,
    summary: "The tool rejects this wait.",
    explanation: r#"
Pulumi's `waitFor` is `condition=Type[=Status]`, `jsonpath={path}[=value]`, or a JSON array of those expressions. Pulumi
parses it only after creating the object, so a mistake fails the deployment halfway. From pulumi-kubernetes 4.24, iac-ls
rejects exactly what the provider rejects. For earlier releases, it reports only the constructs that are known to fail.

In Crossplane, the rule checks a readiness check's type, fields and `fieldPath`, and an `Object`'s `readiness.policy`.
In CEL, it checks the grammar and the variables of a `celQuery`, `healthCheckExprs` and `readyExpr`.
In Terraform, it checks the keys, patterns and blocks of a Kubernetes manifest's `wait` or `wait_for`.

```yaml
annotations:
  pulumi.com/waitFor: jsonpath=.status.phase=Running
```

The fix writes the valid spelling, and is safe where the text can have only one meaning.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    let effect = wait.context.grammar.when_rejected();
    if wait.parts.is_empty() {
        findings.push(
            RULE.finding(wait.text.contents(), format!("{effect}: the list needs at least one expression.")),
        );
    }
    for (part, verdict) in &wait.parts {
        if let Verdict::Rejected(error) = verdict {
            findings.push(report(&RULE, effect, wait, part, error));
        }
    }
}

/// Reports the error in one part of a wait. The message names the release in use if another release would read the part
/// differently.
pub(super) fn report(
    rule: &'static Rule,
    effect: &str,
    wait: &Wait,
    part: &WaitPart,
    error: &WaitError,
) -> Finding {
    let release = wait
        .context
        .grammar
        .deciding_release(&part.text)
        .map(|release| format!(" That is how {release} reads it."))
        .unwrap_or_default();
    let (span, message) = (wait.text.span_of(error.span), format!("{effect}: {}.{release}", error.reason));
    let corrected = error.corrected.as_ref();
    if let Some(own_check) = corrected.and_then(|corrected| own_check_in_place_of(wait, &corrected.value)) {
        return rule.finding(span, message).advise(own_check);
    }
    let advice = corrected.map(|corrected| format!(" Write {}.", code(&corrected.value))).unwrap_or_default();
    let fix = corrected.map(|corrected| {
        wait.rewritten(&format!("Change to {}", string_value(&corrected.value)), &corrected.value)
            .safe_if(corrected.is_certain && rule.severity == Severity::Error)
    });
    rule.finding(span, message + &advice).fix(fix)
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, annotated, wait_for};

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
    fn no_correction_is_a_wait_that_never_passes_or_checks_less() {
        for value in ["«Ready»", "«condition:»Ready", "«Available»"] {
            let found = wait_for("Deployment", value).finds(RULE).says("built-in wait");
            assert!(!found.fixed_text().contains("waitFor"));
        }
        Fixture::named("a.sh", "kubectl wait deploy/a --for=«Ready» --timeout=1m")
            .finds(RULE)
            .becomes("kubectl rollout status deploy/a --timeout=1m");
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
