use crate::analysis::{Check, Finding, Fix, Rule, Severity, Topic, Traced, Wait};
use crate::catalog::KnownField;
use crate::model::{CONDITION, Expression};
use crate::text::{Span, code, nearest};

pub static RULE: Rule = Rule {
    id: "wait-for-condition",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The kind never reports this condition.",
    explanation: r#"
A Deployment has no `Ready` condition, and a claim is `Bound` in its phase, not in a condition. Controllers add their own
conditions to Pods, Nodes, Services and custom resources, so there only a near miss of a known one is reported.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pulumi.com/waitFor: condition=Ready
```

The fix writes the nearest condition, or, for a wait that asks whether it is ready, the kind's real check.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        if let Expression::Condition { name, .. } = traced.expression {
            findings.extend(judge(&traced, &traced.text[*name], *name, str::eq_ignore_ascii_case));
        }
        // A filter, unlike `condition=`, compares with case.
        let equalities = traced.trace.iter().flat_map(|trace| &trace.equalities);
        for equality in equalities.filter(|equality| equality.node.known_as == KnownField::ConditionType) {
            findings.extend(
                equality.literal.as_str().and_then(|name| judge(&traced, name, equality.span, str::eq)),
            );
        }
    }
}

fn judge(traced: &Traced, name: &str, span: Span, same: fn(&str, &str) -> bool) -> Option<Finding> {
    let kind = traced.kind()?;
    let known = || kind.facts.conditions.iter().map(String::as_str);
    let has_conditions = !kind.conditions().is_empty();
    if has_conditions && known().any(|known| same(known, name)) {
        return None;
    }
    let is_open = kind.facts.open && has_conditions;
    // `Unavailable` is within two edits of `Available`, and may be real.
    let is_typo =
        |known: &&str| !is_open || strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 1;
    let fix = match nearest(name, known()).filter(|known| has_conditions && is_typo(known)) {
        Some(meant) => traced.fix(span, meant),
        None if is_open => return None,
        None => readiness_check(traced, name),
    };
    let is_whole_wait = matches!(traced.expression, Expression::Condition { .. });
    let message = format!(
        "This {} {} the condition {}, so {}.{}",
        traced.wait.context.kind_name(),
        if is_open { "is not known to report" } else { "never reports" },
        code(name),
        if is_whole_wait { traced.when_unmet() } else { "no condition has this type" },
        fix.as_ref().map(|fix| format!(" {}.", fix.title)).unwrap_or_default(),
    );
    Some(RULE.finding(traced.locate(span), message).fix(fix))
}

/// The kind's own check, for a wait that plainly asks whether the object is ready.
fn readiness_check(traced: &Traced, name: &str) -> Option<Fix> {
    const READY: [&str; 11] = [
        "ready",
        "available",
        "healthy",
        "running",
        "bound",
        "active",
        "established",
        "complete",
        "completed",
        "succeeded",
        "done",
    ];
    let (status, is_alone) = match traced.expression {
        Expression::Condition { status, .. } => (*status, true),
        Expression::Path(wait) => {
            (wait.value, traced.trace.as_ref()?.equalities.len() == 1 && !traced.text.contains('!'))
        }
    };
    let asks_for_true = status.is_none_or(|status| traced.text[status].eq_ignore_ascii_case("true"));
    if !(is_alone && asks_for_true && READY.contains(&name.to_lowercase().as_str())) {
        return None;
    }
    // A CRD's printer columns show fields that may be there from the start.
    let is_built_in = traced.wait.context.gvk?.is_built_in();
    let wait = traced
        .kind()?
        .facts
        .waits
        .iter()
        .find(|wait| is_built_in || wait.expression.starts_with(CONDITION))?;
    traced.fix(Span::of(traced.text), &wait.expression)
}

#[cfg(test)]
mod tests {
    use crate::testing::wait_for;

    const RULE: &str = "wait-for-condition";

    #[test]
    fn offers_the_real_check() {
        for (kind, before, after) in [
            ("Deployment", "condition=«Ready»", "condition=Available"),
            (
                "Deployment",
                "jsonpath={.status.conditions[?(@.type=='«Ready»')].status}=True",
                "condition=Available",
            ),
            ("Job", "condition=«Completed»", "condition=Complete"),
            (
                "Job",
                "jsonpath={.status.conditions[?(@.type=='«failed»')]}",
                "jsonpath={.status.conditions[?(@.type=='Failed')]}",
            ),
            ("PersistentVolumeClaim", "condition=«Bound»", "jsonpath={.status.phase}=Bound"),
            ("Pod", "condition=«Redy»=False", "condition=Ready=False"),
            ("Instance", "condition=«Synched»", "condition=Synced"),
        ] {
            wait_for(kind, before).finds(RULE).becomes(&format!("pulumi.com/waitFor: \"{after}\""));
        }
        wait_for("ConfigMap", "condition=«Ready»").finds(RULE).has_no_fix();
        for value in [
            "condition=«Ready»=False",
            "condition=«Failed»",
            "jsonpath={.status.conditions[?(@.type!='«Ready»')]}",
        ] {
            wait_for("Deployment", value).finds(RULE).has_no_fix();
        }
    }

    #[test]
    fn open_kinds_may_report_anything() {
        for (kind, name) in [
            ("Pod", "example.com/gate"),
            ("Service", "Ready"),
            ("Widget", "Redy"),
            ("Deployment", "available"),
        ] {
            wait_for(kind, &format!("condition={name}")).is_clean();
        }
    }
}
