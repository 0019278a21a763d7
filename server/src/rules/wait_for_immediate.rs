use crate::analysis::{Advice, Check, Finding, Rule, Severity, Topic, Traced, Wait};
use crate::model::{Expression, PathWait};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "wait-for-immediate",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait holds as soon as the object is created, so it waits for nothing.",
    explanation: r#"
A path with no value holds as soon as its field exists, and the API server fills in some fields when it creates the object: an empty
`.status.loadBalancer`, a `Pending` phase, a counter at zero. To skip the wait on purpose, write `{.metadata.name}`.
In Terraform's `kubernetes_manifest`, an unset field reads as `""`, `0` or `false`, so the pattern `*` is met at once.

```yaml
apiVersion: v1
kind: Service
metadata:
  annotations:
    pulumi.com/waitFor: jsonpath={.status.loadBalancer}
spec:
  type: LoadBalancer
```

The fix writes a longer path that does wait, such as the address of the load balancer, or uses the tool's own readiness check.
"#,
};

pub const CHECKS: &[Check] = &[Check::Wait(check)];

fn check(wait: &Wait, findings: &mut Vec<Finding>) {
    for traced in wait.traced() {
        let Expression::Path(PathWait { query: Some(query), value: None, .. }) = traced.expression else {
            continue;
        };
        let Some(path) = query.plain_path().filter(|_| wait.context.is_present_from_start(query)) else {
            continue;
        };
        let message = format!(
            "This {} has {} from the moment it is created, so the wait holds at once.",
            wait.context.kind_name(),
            code(&path)
        );
        findings.push(RULE.finding(traced.locate(query.span), message).advise(later_wait(&traced, &path)));
    }
}

/// Finds a wait that takes time, for an author who named the `path` of a field that is there from the start.
pub(super) fn later_wait(traced: &Traced, path: &str) -> Advice {
    let longer = traced.wait.context.wait_beyond(path);
    let sentence = format!("Compare {} with a value", code(path));
    longer
        .and_then(|made| traced.replace_with(&made.expression).map(Advice::from))
        .or_else(|| traced.readiness_advice())
        .unwrap_or(Advice { sentence, fix: None })
}

#[cfg(test)]
mod tests {
    use crate::testing::wait_for;

    const RULE: &str = "wait-for-immediate";

    #[test]
    fn offers_the_wait_that_was_meant() {
        for (kind, before, after) in [
            ("Service", "«.status['loadBalancer']»", "{.status.loadBalancer.ingress[0]}"),
            ("PersistentVolumeClaim", "«.status.phase»", "{.status.phase}=Bound"),
        ] {
            let fixture = crate::testing::manifest(
                kind,
                &format!(
                    "spec: {{type: LoadBalancer, volumeName: a}}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: \"jsonpath={{{before}}}\""
                ),
            );
            assert!(fixture.finds(RULE).fixed_text().contains(after));
        }
        for (kind, path) in [
            ("Job", ".status"),
            ("Deployment", ".status"),
            ("DaemonSet", ".status.numberReady"),
            ("PersistentVolumeClaim", ".status.phase"),
        ] {
            let found = wait_for(kind, &format!("jsonpath={{«{path}»}}")).finds(RULE);
            assert!(!found.fixed_text().contains("waitFor"), "{kind}");
        }
        wait_for("CronJob", "jsonpath={«.status»}").finds(RULE).says("with a value").has_no_fix();
    }

    #[test]
    fn what_comes_later_or_is_meant_to_skip_is_silent() {
        for (kind, value) in [
            ("Service", "jsonpath={.metadata.name}"),
            ("Service", "jsonpath={.spec.clusterIP}"),
            ("Deployment", "jsonpath={.status.readyReplicas}"),
            ("DaemonSet", "jsonpath={.status.numberReady}=2"),
            ("Widget", "jsonpath={.status}"),
        ] {
            wait_for(kind, value).config("rules.wait-for-weaker = 'off'").is_clean();
        }
    }
}
