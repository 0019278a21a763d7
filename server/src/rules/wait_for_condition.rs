use crate::analysis::{Advice, Check, Finding, Rule, Severity, Topic, Traced, Wait, WaitForm};
use crate::catalog::{KindModel, KnownField, ReadyMade, Unreported};
use crate::model::{Expression, Verdict};
use crate::text::{Span, TextEdit, code};

pub static RULE: Rule = Rule {
    id: "wait-for-condition",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait names a condition that the kind never reports.",
    explanation: r#"
A wait for a condition that the object never gets cannot pass. For example, a Deployment has no `Ready` condition, and a
claim reports `Bound` as its phase, not as a condition.

Controllers add their own conditions to Pods, Nodes, Services and custom resources. On those kinds, the rule reports only a
misspelling of a known condition, or a known mistake: a Prometheus has no `Ready`, and an HTTPRoute keeps its conditions
under `.status.parents`.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pulumi.com/waitFor: condition=Ready
```

The fix writes the nearest condition. If the wait asks whether the object is ready, the fix uses the tool's own check instead:
Pulumi's built-in wait, `kubectl rollout status`, or `rollout = true` in Terraform. `Available` does not show that a
Deployment is ready, since its old pods keep that condition true while the new pods crash.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        if let Expression::Condition { name, .. } = traced.expression {
            findings.extend(check_name(&traced, &traced.text[*name], *name));
        }
        let equalities = traced.trace.iter().flat_map(|trace| &trace.equalities);
        for equality in equalities.filter(|equality| equality.node.known_as == KnownField::ConditionType) {
            findings
                .extend(equality.literal.as_str().and_then(|name| check_name(&traced, name, equality.span)));
        }
    }
}

fn check_name(traced: &Traced, name: &str, span: Span) -> Option<Finding> {
    let (kind, context) = (traced.kind()?, &traced.wait.context);
    let is_whole_wait = matches!(traced.expression, Expression::Condition { .. });
    // In every tool, a filter compares case-sensitively.
    let unreported = kind.unreported(name, is_whole_wait && context.grammar.ignores_case(), is_whole_wait)?;
    let verb = match unreported {
        Unreported::Misspelt(_) if kind.facts.open => "is not known to report",
        Unreported::Never if kind.facts.has_no_conditions && !kind.conditions().is_empty() => {
            "never gives a status to"
        }
        _ => "never reports",
    };
    let reason = match unreported {
        Unreported::Trap(trap) => format!(" {}", trap.because),
        Unreported::Elsewhere(path) => {
            format!(" Its conditions are in {}, not in `.status.conditions`.", code(path))
        }
        Unreported::Misspelt(_) | Unreported::Never => String::new(),
    };
    let message = format!(
        "This {} {verb} the condition {}, so {}.{reason}",
        context.kind_name(),
        code(name),
        if is_whole_wait { traced.when_unmet() } else { "no condition matches this test" },
    );
    let finding = RULE.finding(traced.locate(span), message);
    Some(match unreported {
        Unreported::Misspelt(meant) => {
            let corrected = TextEdit::replace(span, meant).applied_to(traced.text);
            let own_check = context.weakens_built_in_wait(&corrected).then(|| traced.own_check()).flatten();
            finding.advise(own_check.or_else(|| traced.fix(span, meant).map(Advice::from)))
        }
        _ if !asks_only_for_true(traced) => finding,
        Unreported::Trap(trap) => finding.advise(traced.replace_with(&trap.instead).map(Advice::from)),
        Unreported::Elsewhere(_) | Unreported::Never => with_other_wait(finding, traced, kind, name),
    })
}

/// Advises what the author meant by a condition that the kind lacks: its readiness, or the same word in another field.
fn with_other_wait(finding: Finding, traced: &Traced, kind: &KindModel, name: &str) -> Finding {
    let name = name.to_lowercase();
    let asks_for_readiness = asks_for_readiness(kind, &name);
    if asks_for_readiness && let Some(own_check) = traced.own_check() {
        // A shared value cannot be removed, but it can be changed to a wait that checks as much as the tool's own
        // check.
        let equal = traced.wait.context.readiness_check().filter(|wait| !wait.is_partial);
        return finding.advise(own_check).fix(equal.and_then(|wait| traced.replace_with(&wait.expression)));
    }
    let has_name = |wait: &&ReadyMade| {
        let expression = wait.expression.to_lowercase();
        expression.contains(&format!("'{name}'")) || expression.ends_with(&format!("}}={name}"))
    };
    let named = kind.facts.waits.iter().find(has_name).and_then(|wait| traced.replace_with(&wait.expression));
    finding
        .advise(named.map(Advice::from).or_else(|| traced.readiness_advice().filter(|_| asks_for_readiness)))
}

fn asks_for_readiness(kind: &KindModel, name: &str) -> bool {
    match &*name.to_lowercase() {
        "ready" | "available" | "healthy" | "bound" | "established" => true,
        "complete" | "completed" | "succeeded" | "done" => true,
        // A Job that is running has not finished, and may never do so.
        "running" | "active" => kind.facts.exclusive_conditions.is_empty(),
        _ => false,
    }
}

/// Advises the tool's own check, where the `corrected` spelling of a wait for readiness would never pass, or check less.
pub(super) fn own_check_in_place_of(wait: &Wait, corrected: &str) -> Option<Advice> {
    let parts = wait.context.grammar.read(corrected)?;
    let [(part, Verdict::Sound(Expression::Condition { name, status }))] = &parts[..] else { return None };
    let own_check = wait.context.grammar.own_check(Some(wait.node))?;
    let (kind, name) = (wait.context.kind()?, &part.text[*name]);
    let never_passes = matches!(kind.unreported(name, true, true), Some(Unreported::Never))
        && asks_for_readiness(kind, name)
        && status.is_none_or(|status| part.text[status].eq_ignore_ascii_case("true"));
    (never_passes || wait.context.weakens_built_in_wait(&part.text)).then_some(own_check)
}

/// Tells whether the whole expression only asks for one condition to be true.
fn asks_only_for_true(traced: &Traced) -> bool {
    let (status, is_alone) = match traced.expression {
        Expression::Condition { status, .. } => (*status, true),
        Expression::Path(wait) => {
            let has_one_test = traced.trace.as_ref().is_some_and(|trace| trace.equalities.len() == 1);
            (wait.value, has_one_test && !traced.text.contains('!'))
        }
        Expression::Cel(_) => {
            let WaitForm::Cel(dialect) = traced.wait.context.grammar.form() else { return false };
            let tests = traced.trace.iter().flat_map(|trace| &trace.equalities);
            let literals: Vec<_> = tests.map(|equality| equality.literal.as_str()).collect();
            let is_one_condition = matches!(literals[..], [_, Some("True")] | [Some("True"), _])
                && traced.text.matches("==").count() == 2;
            (None, dialect.must_hold && is_one_condition && !traced.text.contains(['!', '|', '?', '<', '>']))
        }
    };
    is_alone && status.is_none_or(|status| traced.text[status].eq_ignore_ascii_case("true"))
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, wait_for};

    const RULE: &str = "wait-for-condition";

    #[test]
    fn offers_the_real_check() {
        for (kind, before, after) in [
            ("CustomResourceDefinition", "condition=«Ready»", "condition=Established"),
            (
                "CustomResourceDefinition",
                "jsonpath={.status.conditions[?(@.type=='«Ready»')].status}=True",
                "condition=Established",
            ),
            ("Job", "condition=«Completed»", "condition=Complete"),
            (
                "Job",
                "jsonpath={.status.conditions[?(@.type=='«failed»')]}",
                "jsonpath={.status.conditions[?(@.type=='Failed')]}",
            ),
            ("Namespace", "condition=«Ready»", "jsonpath={.status.phase}=Active"),
            ("Pod", "condition=«Redy»=False", "condition=Ready=False"),
            ("Instance", "condition=«Synched»", "condition=Synced"),
        ] {
            wait_for(kind, before).finds(RULE).becomes(&format!("pulumi.com/waitFor: \"{after}\""));
        }
        for (kind, name) in [("ConfigMap", "Ready"), ("CronJob", "Ready"), ("Job", "Running")] {
            wait_for(kind, &format!("condition=«{name}»")).finds(RULE).has_no_fix();
        }
        for value in [
            "condition=«Ready»=False",
            "condition=«Failed»",
            "jsonpath={.status.conditions[?(@.type!='«Ready»')]}",
        ] {
            wait_for("Deployment", value).finds(RULE).has_no_fix();
        }
    }

    #[test]
    fn a_wait_for_readiness_gives_way_to_the_built_in_wait() {
        const TIMEOUT: &str = "pulumi.com/timeoutSeconds: '60'";
        for (kind, value) in [
            ("Deployment", "condition=«Ready»"),
            ("Deployment", "jsonpath={.status.conditions[?(@.type=='«Ready»')].status}=True"),
            ("Deployment", "condition=«Availabel»"),
            ("StatefulSet", "condition=«Available»"),
            ("DaemonSet", "condition=«Ready»"),
            ("Job", "condition=«Succeeded»"),
            ("PersistentVolumeClaim", "condition=«Bound»"),
            ("PersistentVolume", "condition=«Ready»"),
        ] {
            annotated(kind, &format!("pulumi.com/waitFor: {value}\n{TIMEOUT}"))
                .finds(RULE)
                .says("Remove `waitFor`")
                .becomes(TIMEOUT);
        }
        let among_others = r#"pulumi.com/waitFor: '["condition=«Ready»", "jsonpath={.status.replicas}=2"]'"#;
        annotated("Deployment", among_others).finds(RULE).says("built-in wait").has_no_fix();
    }

    #[test]
    fn open_kinds_may_report_anything() {
        for (kind, name) in [
            ("Pod", "example.com/gate"),
            ("Service", "Ready"),
            ("Widget", "Redy"),
            ("Deployment", "available"),
        ] {
            wait_for(kind, &format!("condition={name}")).config("rules.wait-for-weaker = 'off'").is_clean();
        }
    }
}
