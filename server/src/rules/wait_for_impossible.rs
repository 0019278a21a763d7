use super::wait_for_value;
use crate::analysis::{ADDRESSES, Advice, Check, Finding, Fix, Rule, Severity, Topic, Traced, Wait};
use crate::catalog::{SchemaSet, Type};
use crate::model::jsonpath::string_literal;
use crate::model::{Edit, Expression, JSONPATH, Verdict};
use crate::text::{Span, TextEdit, code, json_strings};

pub static RULE: Rule = Rule {
    id: "wait-for-impossible",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait can never hold, because it contradicts itself or the object.",
    explanation: r#"
All the expressions of an array must hold at the same time. So one field cannot be compared with two values, and a Job
cannot be both complete and failed. Only a Service of type `LoadBalancer` gets an address in its status.
A `celQuery` or a `readyExpr` that is only a field is never taken for true, and function-patch-and-transform never passes a
`MatchInteger` check.

```yaml
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    pulumi.com/waitFor: '["condition=Complete", "condition=Failed"]'
```

The fix writes one filter that means "or", if the release in use supports `||` in filters.
"#,
};

pub const CHECKS: &[Check] =
    &[Check::Wait(check_contradiction), Check::Wait(check_address), Check::Wait(check_bare_field)];

/// Holds what one expression asks for. Two demands with the same subject can both hold only if they have the same
/// value.
struct Demand<'a> {
    traced: Traced<'a>,
    subject: Subject,
    value: String,
}

#[derive(PartialEq)]
enum Subject {
    Path(String),
    Condition(String),
    /// The subject is which of the kind's mutually exclusive conditions is true.
    Outcome,
}

fn demand(traced: Traced<'_>) -> Option<Demand<'_>> {
    let (subject, value) = match traced.expression {
        Expression::Condition { name, status } => {
            let (name, status) = (&traced.text[*name], status.map_or("true", |status| &traced.text[status]));
            let outcomes = traced.kind().map_or(&[][..], |kind| &kind.facts.exclusive_conditions);
            match outcomes.iter().find(|outcome| outcome.eq_ignore_ascii_case(name)) {
                Some(outcome) if status.eq_ignore_ascii_case("true") => (Subject::Outcome, outcome.clone()),
                _ => (Subject::Condition(name.to_lowercase()), status.to_lowercase()),
            }
        }
        Expression::Path(wait) => {
            // `wait-for-value` reports a value that the field can never have.
            let (value, _) =
                traced.compared_value().filter(|_| wait_for_value::after_path(&traced).is_none())?;
            (Subject::Path(wait.query.as_ref()?.plain_path()?), traced.text[value].to_owned())
        }
        Expression::Cel(_) => return None,
    };
    Some(Demand { traced, subject, value })
}

fn check_contradiction(wait: &Wait, findings: &mut Vec<Finding>) {
    if wait.parts.len() < 2 {
        return;
    }
    let demands: Vec<_> = wait.traced().filter_map(demand).collect();
    let clash = demands.iter().enumerate().find_map(|(index, later)| {
        Some((
            demands[..index]
                .iter()
                .find(|earlier| earlier.subject == later.subject && earlier.value != later.value)?,
            later,
        ))
    });
    let Some((earlier, later)) = clash else { return };
    let conflicting: Vec<_> = demands.iter().filter(|demand| demand.subject == later.subject).collect();
    let fix = any_of(wait, &conflicting).filter(|_| wait.context.grammar.has_logical_filters());
    let message = format!(
        "Every expression in the array must hold at once, but this one contradicts {}, so {}. {}.",
        code(earlier.traced.text),
        later.traced.when_unmet(),
        fix.as_ref().map_or("Keep one of them", |fix| &fix.title),
    );
    findings.push(RULE.finding(later.traced.locate(Span::of(later.traced.text)), message).fix(fix));
}

/// Returns a fix that replaces `conflicting` with one expression, which holds when any of them does.
fn any_of(wait: &Wait, conflicting: &[&Demand]) -> Option<Fix> {
    let either = |left: &str, literal: &dyn Fn(&Demand) -> Option<String>| {
        let tests = conflicting.iter().map(|demand| Some(format!("{left}=={}", literal(demand)?)));
        Some(tests.collect::<Option<Vec<_>>>()?.join("||"))
    };
    let merged = match &conflicting[0].subject {
        Subject::Outcome => {
            let types = either("@.type", &|demand| Some(string_literal(&demand.value)))?;
            format!("{JSONPATH}{{.status.conditions[?(({types})&&@.status=='True')]}}")
        }
        // The filter tests another part of the object, so it selects all of the metadata's fields or none.
        Subject::Path(path) => {
            format!("{JSONPATH}{{.metadata[?({})]}}", either(&format!("${path}"), &filter_literal)?)
        }
        Subject::Condition(_) => return None,
    };
    let [(_, Verdict::Sound(_))] = &wait.context.grammar.read(&merged)?[..] else { return None };
    let texts = wait.parts.iter().map(|(part, _)| &*part.text);
    let mut kept: Vec<_> =
        texts.filter(|text| !conflicting.iter().any(|demand| demand.traced.text == *text)).collect();
    kept.push(&merged);
    let value = if kept.len() == 1 { merged.clone() } else { json_strings::array(&kept) };
    Some(Fix::new("Wait for any one of them", [Edit::set(wait.node, &*value)]))
}

/// Spells the demanded value for a filter, which compares types too. Returns `None` if the field's type is unknown, and
/// the value could be of several types.
fn filter_literal(demand: &Demand) -> Option<String> {
    let (node, value) = (&demand.traced.trace.as_ref()?.end, &demand.value);
    if node.is_only(Type::String) || serde_json::from_str::<serde_json::Value>(value).is_err() {
        return Some(string_literal(value));
    }
    (node.is_only(Type::Integer) || node.is_only(Type::Boolean)).then(|| value.clone())
}

fn check_bare_field(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in
        wait.traced().filter(|traced| matches!(traced.expression, Expression::Cel(cel) if cel.is_bare_field))
    {
        let field = traced.trace.as_ref().and_then(|trace| trace.steps.last()).map(|step| &step.to);
        // `wait-for-path` reports a field that the kind lacks.
        if field.is_some_and(SchemaSet::is_empty) {
            continue;
        }
        let span = Span::of(traced.text).trimmed(traced.text);
        let may_be_flag = field.and_then(SchemaSet::types).is_none_or(|types| types.contains(&Type::Boolean));
        let compared = TextEdit::insert(span.end, " == true").applied_to(traced.text);
        let advice = if may_be_flag {
            wait.rewritten("Compare it with `true`", &compared).into()
        } else {
            Advice { sentence: "Compare it with a value".to_owned(), fix: None }
        };
        let message = format!(
            "The expression must be a boolean before it runs, and a field's type is not known then, so {}.",
            traced.when_unmet()
        );
        findings.push(RULE.finding(traced.locate(span), message).advise(advice));
    }
}

fn check_address(wait: &Wait, findings: &mut Vec<Finding>) {
    let Some(service_type) = wait.context.type_without_address() else { return };
    for traced in
        wait.traced().filter(|traced| traced.trace.as_ref().is_some_and(|trace| !trace.end.is_empty()))
    {
        let asks_for_address = traced.trace.iter().any(|trace| trace.end.path.starts_with(ADDRESSES));
        if let (true, Some(query)) = (asks_for_address, traced.expression.query()) {
            let message = format!(
                "A Service of type `{service_type}` never gets a load balancer's address, so {}. Wait for another field, unless the Service is meant to be a `LoadBalancer`.",
                traced.when_unmet()
            );
            findings.push(RULE.finding(traced.locate(query.span), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Fixture, annotated, manifest};

    const RULE: &str = "wait-for-impossible";

    fn all_of(kind: &str, items: &[&str]) -> Fixture {
        annotated(kind, &format!("pulumi.com/waitFor: '[\"{}\"]'", items.join("\", \"")))
    }

    #[test]
    fn an_array_that_was_meant_as_or() {
        for (kind, items, filter) in [
            (
                "Job",
                ["condition=Complete", "«condition=failed»"],
                "[?((@.type=='Complete'||@.type=='Failed')&&@.status=='True')]",
            ),
            (
                "Widget",
                ["jsonpath={.status.a}=B", "«jsonpath={.status.a}=C»"],
                "[?($.status.a=='B'||$.status.a=='C')]",
            ),
            (
                "Job",
                ["jsonpath={.status.succeeded}=1", "«jsonpath={$.status.succeeded}=2»"],
                "[?($.status.succeeded==1||$.status.succeeded==2)]",
            ),
        ] {
            let found = all_of(kind, &items).finds(RULE);
            assert!(found.fixed_text().replace("''", "'").contains(filter), "{}", found.fixed_text());
        }
        all_of("Job", &["condition=Complete", "«condition=Failed»"])
            .provider("4.23.0")
            .finds(RULE)
            .has_no_fix();
        all_of("Widget", &["jsonpath={.a}=1", "«jsonpath={.a}=2»"]).finds(RULE).has_no_fix();
        all_of("Widget", &["condition=Ready", "«condition=ready=False»"]).finds(RULE).has_no_fix();
    }

    #[test]
    fn what_can_hold_together_is_silent() {
        all_of("Job", &["condition=Complete", "condition=Failed=False"]).is_clean();
        all_of("Widget", &["condition=Complete", "condition=Failed"]).is_clean();
        all_of("Widget", &["jsonpath={.a}=1", "jsonpath={.a}=1", "jsonpath={.b}=2", "jsonpath={.a}"])
            .is_clean();
    }

    #[test]
    fn only_a_load_balancer_gets_an_address() {
        let service = |spec: &str, path: &str| {
            manifest(
                "Service",
                &format!(
                    "spec: {spec}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: jsonpath={{{path}}}"
                ),
            )
        };
        service("{ports: []}", "«.status.loadBalancer.ingress[0].ip»").finds(RULE).says("`ClusterIP`");
        service("{type: NodePort}", "«.status.loadBalancer.ingress»").finds(RULE);
        for spec in ["{type: LoadBalancer}", "{type: '${TYPE}'}"] {
            service(spec, ".status.loadBalancer.ingress[0].ip").is_clean();
        }
    }
}
