use crate::analysis::{Check, Finding, Rule, Severity, Topic, Traced, Wait};
use crate::catalog::{KnownField, ReadyMade, Unreported, bundled};
use crate::model::{CONDITION, Expression};
use crate::text::{Span, code};

pub static RULE: Rule = Rule {
    id: "wait-for-condition",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The kind never reports this condition.",
    explanation: r#"
A Deployment has no `Ready` condition, and a claim is `Bound` in its phase, not in a condition. Controllers add their own
conditions to Pods, Nodes, Services and custom resources, so there only a near miss of a known one is reported, or a
known trap: a Prometheus has no `Ready`, and an HTTPRoute keeps its conditions under `.status.parents`.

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
            findings.extend(judge(&traced, &traced.text[*name], *name));
        }
        let equalities = traced.trace.iter().flat_map(|trace| &trace.equalities);
        for equality in equalities.filter(|equality| equality.node.known_as == KnownField::ConditionType) {
            findings.extend(equality.literal.as_str().and_then(|name| judge(&traced, name, equality.span)));
        }
    }
}

fn judge(traced: &Traced, name: &str, span: Span) -> Option<Finding> {
    let (kind, context) = (traced.kind()?, &traced.wait.context);
    let is_whole_wait = matches!(traced.expression, Expression::Condition { .. });
    // A filter compares with case in every tool.
    let unreported = kind.unreported(name, is_whole_wait && context.grammar.ignores_case(), is_whole_wait)?;
    let instead = |expression: &str| traced.replace_with(expression).filter(|_| asks_only_for_true(traced));
    let (verb, reason, fix) = match unreported {
        Unreported::Misspelt(meant) if kind.facts.open => {
            ("is not known to report", String::new(), traced.fix(span, meant))
        }
        Unreported::Misspelt(meant) => ("never reports", String::new(), traced.fix(span, meant)),
        Unreported::Trap(trap) => ("never reports", format!(" {}", trap.because), instead(&trap.instead)),
        Unreported::Elsewhere(path) => {
            let named = format!("'{}'", name.to_lowercase());
            let same = kind.facts.waits.iter().find(|wait| wait.expression.to_lowercase().contains(&named));
            let fix =
                same.or_else(|| readiness_check(traced, name)).and_then(|wait| instead(&wait.expression));
            (
                "never reports",
                format!(" Its conditions are in {}, not in `.status.conditions`.", code(path)),
                fix,
            )
        }
        Unreported::Never => (
            if kind.facts.has_no_conditions && !kind.conditions().is_empty() {
                "never gives a status to"
            } else {
                "never reports"
            },
            String::new(),
            readiness_check(traced, name).and_then(|wait| instead(&wait.expression)),
        ),
    };
    let message = format!(
        "This {} {verb} the condition {}, so {}.{reason}{}",
        context.kind_name(),
        code(name),
        if is_whole_wait { traced.when_unmet() } else { "no condition has this type" },
        fix.as_ref().map(|fix| format!(" {}.", fix.title)).unwrap_or_default(),
    );
    Some(RULE.finding(traced.locate(span), message).fix(fix))
}

/// Whether the whole expression asks for one condition to be true.
fn asks_only_for_true(traced: &Traced) -> bool {
    let (status, is_alone) = match traced.expression {
        Expression::Condition { status, .. } => (*status, true),
        Expression::Path(wait) => {
            let has_one_test = traced.trace.as_ref().is_some_and(|trace| trace.equalities.len() == 1);
            (wait.value, has_one_test && !traced.text.contains('!'))
        }
    };
    is_alone && status.is_none_or(|status| traced.text[status].eq_ignore_ascii_case("true"))
}

/// The kind's own check, for a wait that plainly asks whether the object is ready.
fn readiness_check<'a>(traced: &'a Traced, name: &str) -> Option<&'a ReadyMade> {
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
    if !READY.contains(&name.to_lowercase().as_str()) {
        return None;
    }
    // A CRD's printer columns show fields that may be there from the start.
    let context = &traced.wait.context;
    let is_curated = context.is_built_in() || bundled::kind(context.gvk.as_ref()?).is_some();
    traced.kind()?.facts.waits.iter().find(|wait| is_curated || wait.expression.starts_with(CONDITION))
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
