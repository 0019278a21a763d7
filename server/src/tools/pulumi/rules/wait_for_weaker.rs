use super::never_ready::may_stall;
use crate::analysis::{Check, Finding, Fix, ObjectSubject, Rule, Severity, Topic, Traced};
use crate::rules::finds_a_mistake;
use crate::tools::pulumi::awaited::{effective_waits, is_awaited_by_default};
use crate::tools::pulumi::precedence::Until;
use crate::tools::pulumi::{annotations, keys};

pub static RULE: Rule = Rule {
    id: "wait-for-weaker",
    topic: Topic::Waits,
    severity: Severity::Hint,
    is_about_value: false,
    summary: "A `waitFor` replaces a built-in wait that checks more.",
    explanation: r#"
Any `waitFor` turns Pulumi's own check of a rollout off. A Deployment stays `Available` while its new pods crash, because the
old pods count, and they count in `readyReplicas` too. A Pod is `Running` before it is ready.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    pulumi.com/waitFor: condition=Available
```

The fix removes the annotation. Nothing is reported where `paused` or a `partition` could keep the built-in wait from passing.
"#,
};

pub const CHECKS: &[Check] = &[Check::Object(check)];

/// The pods of the old revision count in these fields.
const COUNTERS: [&str; 4] =
    [".status.readyReplicas", ".status.availableReplicas", ".status.numberReady", ".status.numberAvailable"];

fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let object = subject.object;
    let Some(entry) = object.annotation(keys::WAIT_FOR).entry().filter(|_| object.is_whole()) else { return };
    let is_read = matches!(effective_waits(subject).create.until, Until::Expression(_));
    if !is_read || !is_awaited_by_default(subject) || may_stall(object) {
        return;
    }
    let has_rollout = object.gvk().is_some_and(|gvk| gvk.has_rollout());
    for wait in annotations::waits(subject) {
        let is_weaker = |traced: &Traced| {
            // A wait for no pods is no check of a rollout.
            let path = traced
                .expression
                .query()
                .filter(|_| !traced.text.ends_with("=0"))
                .and_then(|query| query.plain_path());
            wait.context.weakens_built_in_wait(traced.text)
                || (has_rollout && path.is_some_and(|path| COUNTERS.contains(&&*path)))
        };
        if wait.traced().filter(is_weaker).count() == wait.parts.len() && !finds_a_mistake(&wait) {
            let when = if has_rollout {
                "while a rollout is stuck, since the old pods count"
            } else {
                "before the Pod is ready"
            };
            let message = format!(
                "This wait can pass {when}. It turns off Pulumi's built-in wait, which checks more. Remove `waitFor`."
            );
            findings.push(RULE.finding(wait.text.contents(), message).fix(Fix::removal(object, entry)));
        }
    }
}
