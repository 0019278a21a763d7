use super::wait_for_value;
use crate::analysis::{Check, Finding, Rule, Severity, Topic, Wait};
use crate::model::jsonpath::Selector;
use crate::model::{Expression, PathWait};

pub static RULE: Rule = Rule {
    id: "wait-for-first-match",
    topic: Topic::Waits,
    severity: Severity::Hint,
    is_about_value: false,
    summary: "A path with a wildcard is compared with a value, and only its first match counts.",
    explanation: r#"
Pulumi compares the value with the first match of a path, and ignores the other matches. So `[*]` means neither "all" nor
"any". kubectl fails instead as soon as the path has two matches, with or without a value.

```yaml
apiVersion: v1
kind: Pod
metadata:
  annotations:
    pulumi.com/waitFor: jsonpath={.status.containerStatuses[*].ready}=true
```

For "any", use a filter and no value: `{.status.containerStatuses[?(@.ready==true)]}`.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        let Expression::Path(PathWait { query: Some(query), value, .. }) = traced.expression else {
            continue;
        };
        let effect = match value {
            _ if wait.context.grammar.fails_on_several() => {
                "The wait fails as soon as this wildcard has more than one match"
            }
            Some(_) => "Only the first match is compared with the value, and the others are ignored",
            None => continue,
        };
        let never_holds = traced.trace.as_ref().is_some_and(|trace| trace.end.is_empty())
            || wait_for_value::after_path(&traced).is_some();
        let wildcard =
            query.segments.iter().find(|segment| matches!(segment.selectors[..], [Selector::Wildcard]));
        if let Some(segment) = wildcard
            && !never_holds
        {
            let message = format!("{effect}. Use an index or a filter.");
            findings.push(RULE.finding(traced.locate(segment.span), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::wait_for;

    #[test]
    fn only_with_a_value_that_can_match() {
        wait_for("Widget", "jsonpath={.items«[*]».ready}=true").finds("wait-for-first-match");
        wait_for("Widget", "jsonpath={.items[*].ready}").is_clean();
        wait_for("Pod", "jsonpath={.status.containerStatuses[*].ready}=«True»").finds("wait-for-value");
    }
}
