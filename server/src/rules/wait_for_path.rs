use super::wait_for_immediate;
use crate::analysis::{Advice, Check, Finding, Rule, Severity, Topic, Traced, Wait};
use crate::catalog::{KnownField, SchemaSet, TraceStep, Type};
use crate::model::jsonpath::Selector;
use crate::model::{Expression, Verdict};
use crate::text::{Span, TextEdit, code, nearest};

pub static RULE: Rule = Rule {
    id: "wait-for-path",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait's path names a field that the kind does not have.",
    explanation: r#"
A path that the object can never have selects nothing, so the deployment hangs until the timeout. Paths inside filters
are checked too. Built-in kinds are always known; a custom kind is known when its CRD or XRD is in the workspace or
under the `schemas` setting. For a custom kind that is bundled with iac-ls, the rule reports only a misspelling of a known
field, or a mistake of shape, such as an index on a string.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pulumi.com/waitFor: jsonpath={.status.readyReplica}
```

The fixes offer the nearest field, a missing `.status`, or a missing `[*]` or `[0]`. No fix writes a wait that holds at once.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        let mut reported = Vec::new();
        for step in traced.trace.iter().flat_map(|trace| trace.dead_ends()) {
            // The same step in several tests of a filter is one mistake.
            let written = &traced.text[step.segment.span];
            if reported.contains(&written) {
                continue;
            }
            reported.push(written);
            let (span, reason) = dead_end_reason(wait.context.kind_name(), step);
            let is_whole_path = !step.in_filter && step.segment.selectors.len() == 1;
            let effect = if is_whole_path {
                traced.when_unmet()
            } else {
                "this part of the path never selects anything"
            };
            let finding = RULE.finding(traced.locate(span), format!("{reason}, so {effect}."));
            let mut advice =
                corrections(&traced, step).into_iter().filter_map(|edit| advice_for(&traced, &edit));
            let finding = finding.advise(advice.next());
            findings.push(advice.fold(finding, |finding, other| finding.fix(other.fix)));
        }
    }
}

/// Returns the span at fault in a step that selects nothing, and the reason in words.
fn dead_end_reason(kind: &str, step: &TraceStep) -> (Span, String) {
    match step.selector {
        Selector::Name(name, span) if step.from.is_only(Type::Object) || step.segment.descendant => {
            let lacks = if step.from.is_open() { "is not known to have a" } else { "has no" };
            (*span, format!("This {kind} {lacks} field {}{}", code(name), place(step)))
        }
        Selector::Name(name, span) => {
            (*span, format!("{} and has no field {}", step.from.path_and_type(), code(name)))
        }
        _ => (step.segment.span, format!("{} and has no items", step.from.path_and_type())),
    }
}

/// Advises one correction. If the corrected path exists from the start, and so would end the wait at once, this advises
/// a wait that takes time instead.
fn advice_for(traced: &Traced, (span, text): &(Span, String)) -> Option<Advice> {
    if let Some(fix) = traced.fix(*span, text) {
        return Some(fix.into());
    }
    let context = &traced.wait.context;
    if context.grammar.may_hold_while_unset() {
        let sentence = format!("Write {}, with a pattern that an unset field does not match", code(text));
        return (!text.is_empty()).then_some(Advice { sentence, fix: None });
    }
    let corrected = context.grammar.read(&TextEdit::replace(*span, text).applied_to(traced.text))?;
    let [(_, Verdict::Sound(expression))] = &corrected[..] else { return None };
    let query = expression.query().filter(|query| context.is_present_from_start(query))?;
    Some(wait_for_immediate::later_wait(traced, &query.plain_path()?))
}

fn place(step: &TraceStep) -> String {
    match (step.from.path.as_str(), step.segment.descendant) {
        ("", true) => " anywhere".to_owned(),
        ("", false) => " at its top level".to_owned(),
        (path, true) => format!(" anywhere under {}", code(path)),
        (path, false) => format!(" in {}", code(path)),
    }
}

fn corrections(traced: &Traced, step: &TraceStep) -> Vec<(Span, String)> {
    let segment = step.segment.span;
    let (name, span) = match step.selector {
        Selector::Name(name, span) => (name, span),
        // Without its test, the path would hold as soon as the field exists.
        Selector::Filter(..) => return Vec::new(),
        _ => return vec![(segment, String::new())],
    };
    let closest =
        |schemas: &SchemaSet| nearest(name, schemas.fields().keys().map(String::as_str)).map(str::to_owned);
    if let Some(field) = closest(&step.from) {
        let is_alone = step.segment.selectors.len() == 1 && !step.segment.descendant;
        return vec![if is_alone && traced.text[segment].starts_with('.') {
            (segment, traced.wait.context.grammar.member(&field))
        } else {
            (*span, field)
        }];
    }
    if let Some(field) = closest(&step.from.items()) {
        // In CEL, the author must choose between `exists` and `all`.
        if matches!(traced.expression, Expression::Cel(_)) {
            return Vec::new();
        }
        // Only the first match is compared with a value, so `[0]` is offered first there.
        let is_compared = matches!(traced.expression, Expression::Path(wait) if wait.value.is_some());
        let grammar = &traced.wait.context.grammar;
        let selectors: &[&str] = match is_compared {
            _ if grammar.fails_on_several() => &["[0]"],
            true => &["[0]", "[*]"],
            false => &["[*]", "[0]"],
        };
        let step = |selector| format!("{}{selector}{}", grammar.before_index(), grammar.member(&field));
        return selectors.iter().map(|selector| (segment, step(selector))).collect();
    }
    let mut parents: Vec<_> =
        step.from.fields().into_iter().filter(|(_, schemas)| schemas.fields().contains_key(name)).collect();
    // Outside the status, a field is there from the start.
    parents.retain(|(parent, _)| step.from.known_as != KnownField::Root || parent == "status");
    // A path may start without a dot.
    let step_to = |parent: String| {
        if traced.text[segment].starts_with(['.', '[']) {
            traced.wait.context.grammar.member(&parent)
        } else {
            parent + "."
        }
    };
    parents.into_iter().take(2).map(|(parent, _)| (Span::at(segment.start), step_to(parent))).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, wait_for};

    const RULE: &str = "wait-for-path";

    #[test]
    fn offers_what_is_near() {
        for (before, after) in [
            (".status.«hostIp»", ".status.hostIP"),
            (".status['«podIp»']", ".status['podIP']"),
            (".«podIP»", ".status.podIP"),
            (".status.podIPs.«ip»", ".status.podIPs[*].ip"),
            (".status.podIP«[0]»", ".status.podIP"),
            (".status.conditions[-1:].«stauts»", ".status.conditions[-1:].status"),
            (".status.conditions[?(@.«typ»=='Ready')]", ".status.conditions[?(@.type=='Ready')]"),
            (".spec[?($.status.podIPs.«ip»=='a')]", ".spec[?($.status.podIPs[0].ip=='a')]"),
            (".status.conditions..«reson»", ".status.conditions..reason"),
        ] {
            wait_for("Pod", &format!("jsonpath={{{before}}}"))
                .finds(RULE)
                .becomes(&format!("pulumi.com/waitFor: \"jsonpath={{{after}}}\""));
        }
    }

    #[test]
    fn no_fix_ends_the_wait_at_once() {
        for path in
            [".«hostname»", ".status.phase«[?(@=='Running')]»", ".status.phase«[?(@.a=='b' || @.a=='c')]»"]
        {
            wait_for("Pod", &format!("jsonpath={{{path}}}")).finds(RULE).has_no_fix();
        }
        for path in [".status.«phaze»", ".«phase»", ".status.phase«[0]»"] {
            let found = wait_for("Pod", &format!("jsonpath={{{path}}}")).finds(RULE);
            assert!(!found.says("built-in wait").fixed_text().contains("waitFor"));
        }
    }

    #[test]
    fn each_element_of_an_array() {
        annotated("Pod", r#"pulumi.com/waitFor: '["condition=Ready", "jsonpath={.«statos».podIP}"]'"#)
            .finds(RULE)
            .becomes(r#"pulumi.com/waitFor: '["condition=Ready", "jsonpath={.status.podIP}"]'"#);
    }

    #[test]
    fn what_may_exist_is_silent() {
        for path in [
            ".metadata.labels.any",
            ".metadata.*.any",
            "..anything",
            ".spec.containers[*].resources.limits.cpu",
            ".status[?@=='Running']",
        ] {
            wait_for("Pod", &format!("jsonpath={{{path}}}")).is_clean();
        }
        wait_for("Widget", "jsonpath={.statos}").is_clean();
    }

    #[test]
    fn every_kind_has_the_same_metadata() {
        for kind in ["Widget", "Instance"] {
            wait_for(kind, "jsonpath={.metadata.«nme»}")
                .finds(RULE)
                .becomes("pulumi.com/waitFor: \"jsonpath={.metadata.name}\"");
        }
    }

    #[test]
    fn a_schema_that_refers_to_itself_is_followed() {
        let path = "jsonpath={.spec.versions[0].schema.openAPIV3Schema.properties.a.not..description}";
        wait_for("CustomResourceDefinition", path).is_clean();
    }
}
