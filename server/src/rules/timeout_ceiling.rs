use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "timeout-ceiling",
    topic: Topic::Timing,
    severity: Severity::Info,
    is_about_value: false,
    summary: "An upjet timeout is above its one-hour deadline; a warning where a Pulumi timeout is above the kind's fixed limit.",
    explanation: r#"
Released upjet gives every asynchronous create, update and delete a deadline of one hour, whatever the timeout says.
Most of Google's and Azure's kinds ignore it, and draw no finding.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 2h
```

Pulumi's built-in wait has a [fixed limit](waits.md#effective-waits) on some kinds. A timeout still counts for their
delete, and for a `waitFor`, which is the way to wait longer.
"#,
};

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, annotated};

    const RULE: &str = "timeout-ceiling";

    #[test]
    fn only_changes_above_an_hour() {
        let lines = "upjet.crossplane.io/create-timeout: «1h1s»\nupjet.crossplane.io/update-timeout: 60m\nupjet.crossplane.io/read-timeout: 2h";
        annotated("Instance", lines).config("proposals = ['upjet-timeouts']").finds(RULE);
    }

    #[test]
    fn a_fixed_limit_holds_until_a_setting_replaces_the_wait() {
        let claim = |lines: &str| annotated("PersistentVolumeClaim", lines);
        claim("pulumi.com/timeoutSeconds: '«301»'").finds(RULE).at(Severity::Warning).says("5 minutes");
        claim("pulumi.com/timeoutSeconds: '300'").is_clean();
        for other in ["pulumi.com/skipAwait: 'true'", "pulumi.com/waitFor: jsonpath={.status.phase}=Bound"] {
            claim(&format!("pulumi.com/timeoutSeconds: '1800'\n{other}")).is_clean();
        }
        annotated("Secret", "pulumi.com/timeoutSeconds: '60'").is_clean();
        let program = "import * as k8s from '@pulumi/kubernetes';\nnew k8s.core.v1.ResourceQuota('a', {}, { customTimeouts: { update: '«2m»', delete: '1h' } });";
        Fixture::named("a.ts", program).finds(RULE);
    }
}
