use crate::analysis::{Check, Finding, Rule, Severity, Topic, Wait};
use crate::model::{Expression, PathWait};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "wait-for-immediate",
    topic: Topic::Waits,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A wait holds before anything has happened.",
    explanation: r#"
A path with no value holds as soon as it exists, and the API server fills some when it creates the object: an empty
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

The fixes offer longer paths that do wait, such as the address of the load balancer.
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
        let mut better = wait.context.ready_made();
        better.retain(
            |made| if path == ".status" { made.is_on_status() } else { made.expression.contains(&path) },
        );
        let fixes: Vec<_> =
            better.iter().take(2).filter_map(|made| traced.replace_with(&made.expression)).collect();
        let advice = fixes.first().map_or("Compare it with a value", |fix| &fix.title);
        let message = format!(
            "This {} has {} from the moment it is created, so the wait holds at once. {advice}.",
            wait.context.kind_name(),
            code(&path)
        );
        findings.push(Finding { fixes, ..RULE.finding(traced.locate(query.span), message) });
    }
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
                    "spec: {{type: LoadBalancer}}\nmetadata:\n  annotations:\n    pulumi.com/waitFor: \"jsonpath={{{before}}}\""
                ),
            );
            assert!(fixture.finds(RULE).fixed_text().contains(after));
        }
        wait_for("Job", "jsonpath={«.status»}")
            .finds(RULE)
            .becomes("pulumi.com/waitFor: \"condition=Complete\"");
        wait_for("DaemonSet", "jsonpath={«.status.numberReady»}").finds(RULE).has_no_fix();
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
            wait_for(kind, value).is_clean();
        }
    }
}
