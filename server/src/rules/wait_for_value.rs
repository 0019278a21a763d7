use serde_json::Value;

use crate::analysis::{Check, Finding, Rule, Severity, Topic, Traced, Wait};
use crate::catalog::{CONDITION_STATUSES, KnownField, SchemaSet, Type};
use crate::model::{Expression, as_go_prints};
use crate::text::{Span, code, either, intended_flag, nearest};

pub static RULE: Rule = Rule {
    id: "wait-for-value",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait compares a field with a value that the field can never have.",
    explanation: r#"
The field is printed as Go prints it, and compared exactly. So a boolean is `true`, while a condition's status is `True`.
An object or a list equals no value. Kubernetes leaves some counters out when they are zero, so `=0` never matches them.
Comparisons inside a filter are checked too. In a filter, both sides must also have the same type.

```yaml
apiVersion: v1
kind: Pod
metadata:
  annotations:
    pulumi.com/waitFor: jsonpath={.status.phase}=running
```

The fix writes the nearest value.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        findings.extend(after_path(&traced).or_else(|| condition_status(&traced)));
        for equality in traced.trace.iter().flat_map(|trace| &trace.equalities) {
            findings.extend(in_filter(&traced, &equality.node, equality.literal, equality.span));
        }
    }
}

/// Reports a value after the path that the selected field can never have.
pub(super) fn after_path(traced: &Traced) -> Option<Finding> {
    let (span, trace) = traced.compared_value()?;
    let (value, node) = (&traced.text[span], &trace.end);
    let finding =
        |reason: &str| RULE.finding(traced.locate(span), format!("{}: {reason}.", traced.when_unmet()));
    if node.is_never_scalar() {
        let reason = format!("{}, which never equals a value. Name a field inside it", node.path_and_type());
        return Some(finding(&reason));
    }
    if let Some(wanted) = traced.wait.context.grammar.compared_type()
        && node.types().is_some_and(|types| !types.iter().any(|found| found.may_hold(wanted)))
    {
        return Some(finding(&format!(
            "{}, and this check takes only {}s",
            node.path_and_type(),
            wanted.name()
        )));
    }
    if value == "0"
        && matches!(&node.known_as, KnownField::StatusField(name) if traced.kind()?.facts.omitted_at_zero.contains(name))
    {
        return Some(finding(&format!("Kubernetes leaves {} out when it is zero", node.quoted_path())));
    }
    let meant = intended(node, value);
    let advice = meant.as_ref().filter(|_| node.is_open()).map(|meant| format!(". Write {}", code(meant)));
    let reason = mismatch(node, &code(value)) + &advice.unwrap_or_default();
    (!node.admits(value)).then(|| finding(&reason).fix(meant.and_then(|meant| traced.fix(span, &meant))))
}

fn condition_status(traced: &Traced) -> Option<Finding> {
    let &Expression::Condition { status: Some(span), .. } = traced.expression else { return None };
    let value = &traced.text[span];
    let statuses = traced.kind()?.conditions().field("status").values();
    let ignores_case = traced.wait.context.grammar.ignores_case();
    let matches = |status: &String| status == value || (ignores_case && status.eq_ignore_ascii_case(value));
    if statuses.is_empty() || statuses.iter().any(matches) {
        return None;
    }
    let message = format!(
        "{}: a condition's status can only be {}, never {}.",
        traced.when_unmet(),
        either(statuses.iter().map(String::as_str)),
        code(value)
    );
    let meant = nearest(intended_flag(value).unwrap_or(value), CONDITION_STATUSES);
    Some(RULE.finding(traced.locate(span), message).fix(meant.and_then(|meant| traced.fix(span, meant))))
}

fn in_filter(traced: &Traced, node: &SchemaSet, literal: &Value, span: Span) -> Option<Finding> {
    // `wait-for-condition` checks the names of conditions.
    if node.known_as == KnownField::ConditionType && literal.is_string() {
        return None;
    }
    let types = node.types()?;
    let value = as_go_prints(literal)?;
    let (fits, written) = match literal {
        Value::String(_) => (types.contains(&Type::String), Span::new(span.start - 1, span.end + 1)),
        Value::Bool(_) => (types.contains(&Type::Boolean), span),
        Value::Number(_) => (types.contains(&Type::Integer) || types.contains(&Type::Number), span),
        _ => return None,
    };
    if fits && (literal.is_number() || node.admits(&value)) {
        return None;
    }
    let meant = intended(node, &value).or_else(|| node.admits(&value).then_some(value));
    let fix = meant.and_then(|meant| {
        traced.fix(
            written,
            &if types.contains(&Type::String) { traced.wait.context.grammar.quoted(&meant) } else { meant },
        )
    });
    let message = format!(
        "The two sides of this comparison are never equal: {}.",
        mismatch(node, &code(&traced.text[written]))
    );
    Some(RULE.finding(traced.locate(written), message).fix(fix))
}

fn mismatch(node: &SchemaSet, value: &str) -> String {
    let values = node.values();
    match values.len() {
        1.. if node.is_open() && node.known_as != KnownField::ConditionStatus => {
            format!("{} is not known to take the value {value}", node.quoted_path())
        }
        1..=8 => {
            format!(
                "{} can only be {}, never {value}",
                node.quoted_path(),
                either(values.iter().map(String::as_str))
            )
        }
        _ => format!("{}, never {value}", node.path_and_type()),
    }
}

fn intended(node: &SchemaSet, value: &str) -> Option<String> {
    let values = node.values();
    let closest = |word: &str| nearest(word, values.iter().map(String::as_str)).map(str::to_owned);
    let whole = value
        .parse::<f64>()
        .ok()
        .map(|number| number.to_string())
        .filter(|number| values.is_empty() && node.admits(number));
    closest(value).or_else(|| closest(intended_flag(value)?)).or(whole)
}

#[cfg(test)]
mod tests {
    use crate::testing::wait_for;

    const RULE: &str = "wait-for-value";

    #[test]
    fn offers_the_nearest_value() {
        for (before, after) in [
            ("jsonpath={.status.phase}=«running»", "jsonpath={.status.phase}=Running"),
            ("jsonpath={.spec.hostPID}=«True»", "jsonpath={.spec.hostPID}=true"),
            ("jsonpath={.spec.priority}=«3.0»", "jsonpath={.spec.priority}=3"),
            (
                "jsonpath={.status.conditions[0].status}=«true»",
                "jsonpath={.status.conditions[0].status}=True",
            ),
            (
                "jsonpath={.status.conditions[?(@.status==«true»)]}",
                "jsonpath={.status.conditions[?(@.status=='True')]}",
            ),
            (
                "jsonpath={.status.containerStatuses[?(@.ready==«'true'»)]}",
                "jsonpath={.status.containerStatuses[?(@.ready==true)]}",
            ),
            ("condition=Ready=«yes»", "condition=Ready=True"),
        ] {
            wait_for("Pod", before).finds(RULE).becomes(&format!("pulumi.com/waitFor: \"{after}\""));
        }
    }

    #[test]
    fn dropping_the_value_would_end_the_wait_at_once() {
        wait_for("Pod", "jsonpath={.status}=«Running»").finds(RULE).has_no_fix();
    }

    #[test]
    fn a_zero_that_is_left_out() {
        wait_for("Deployment", "jsonpath={.status.unavailableReplicas}=«0»").finds(RULE).has_no_fix();
        wait_for("Deployment", "jsonpath={.spec.replicas}=0").is_clean();
        wait_for("DaemonSet", "jsonpath={.status.numberReady}=0").is_clean();
    }

    #[test]
    fn possible_values_are_silent() {
        for value in [
            "jsonpath={.spec.ports[0].targetPort}=http",
            "jsonpath={.spec.ports[0].targetPort}=80",
            "condition=Up=false",
        ] {
            wait_for("Service", value).is_clean();
        }
        wait_for("Widget", "condition=Ready=yes").is_clean();
    }
}
