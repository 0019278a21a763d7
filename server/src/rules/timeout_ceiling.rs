use crate::analysis::{Rule, Severity, Topic};

pub static RULE: Rule = Rule {
    id: "timeout-ceiling",
    topic: Topic::Timing,
    severity: Severity::Info,
    is_about_value: false,
    summary: "A timeout is longer than the tool will wait: upjet's one-hour deadline, or (as a warning) Pulumi's fixed limit for the kind.",
    explanation: r#"
Released upjet gives every asynchronous create, update and delete a deadline of one hour, whatever the timeout says.
Most Google and Azure kinds ignore that deadline, so they are not reported.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 2h
```

On some kinds, Pulumi's built-in wait has a [fixed limit](waits.md#effective-waits). A longer timeout still applies to
the delete, and to a `waitFor`. The fix adds a `waitFor`, but only if that wait can pass. For example, a claim whose storage
class binds on first use is never `Bound` while Pulumi holds back the pod that uses the claim.
"#,
};

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, annotated, manifest};

    const RULE: &str = "timeout-ceiling";

    #[test]
    fn only_changes_above_an_hour() {
        let lines = "upjet.crossplane.io/create-timeout: «1h1s»\nupjet.crossplane.io/update-timeout: 60m\nupjet.crossplane.io/read-timeout: 2h";
        annotated("Instance", lines).config("proposals = ['upjet-timeouts']").finds(RULE);
    }

    #[test]
    fn a_longer_wait_is_advised_only_where_it_can_pass() {
        let claim = |spec: &str| {
            let rest =
                format!("spec: {spec}\nmetadata:\n  annotations:\n    pulumi.com/timeoutSeconds: '«900»'");
            manifest("PersistentVolumeClaim", &rest)
        };
        assert!(claim("{volumeName: a}").finds(RULE).fixed_text().contains("{.status.phase}=Bound"));
        for unhelped in [claim("{storageClassName: gp3}"), claim("{volumeName: a}").provider("4.18.3")] {
            unhelped.finds(RULE).does_not_say("waitFor").has_no_fix();
        }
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
