use super::{Finding, Rule, Severity, Subject};
use crate::model::{Node, Str};
use crate::runtime::annotation::{Key, Operation, timeout_seconds};
use crate::runtime::duration::{self, SECOND};
use crate::runtime::upjet::{DEADLINE, ignores_deadline};
use crate::runtime::waits::Source;

pub static RULE: Rule = Rule {
    id: "timeout-ceiling",
    severity: Severity::Info,
    summary: "An upjet timeout is above its one-hour deadline; a warning where a Pulumi timeout is above the kind's fixed limit.",
    explanation: r#"
Released upjet gives every asynchronous create, update and delete a deadline of one hour, whatever the timeout says.
A few kinds ignore it, such as Filestore's `Instance`.

```yaml
annotations:
  upjet.crossplane.io/create-timeout: 2h
```

Pulumi's built-in wait has a [fixed limit](waits.md#effective-waits) on some kinds. A timeout still counts for their
delete, and for a `waitFor`, which is the way to wait longer.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    above_upjets_deadline(subject, findings);
    above_a_fixed_limit(subject, findings);
}

fn above_upjets_deadline(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    if resource.gvk().is_some_and(|gvk| !resource.is_upjet() || ignores_deadline(gvk)) {
        return;
    }
    for (operation, entry) in resource.upjet_timeouts().filter(|(operation, _)| *operation != Operation::Read)
    {
        for text in entry.value.alternatives().iter().filter_map(Node::as_str) {
            if let Some(length) = duration::parse(text).ok().filter(|&length| length > DEADLINE) {
                let (operation, length) = (operation.name(), duration::in_words(length));
                let message = format!(
                    "upjet gives an asynchronous {operation} a deadline of one hour, so most kinds do not get {length}."
                );
                findings.push(RULE.finding(text.contents(), message));
            }
        }
    }
}

fn above_a_fixed_limit(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    for (operation, wait) in
        [(Operation::Create, subject.waits().create), (Operation::Update, subject.waits().update)]
    {
        let Some((limit, Source::FixedLimit)) = wait.timeout else { continue };
        let Some((text, length)) = asked_for(subject, operation).filter(|(_, length)| *length > limit) else {
            continue;
        };
        let message = format!(
            "Pulumi's built-in wait for this {} ends after {}, whatever the timeout. To wait {}, add a `pulumi.com/waitFor`.",
            resource.kind_name(),
            duration::in_words(limit),
            duration::in_words(length)
        );
        findings.push(RULE.finding(text.contents(), message).severity(Severity::Warning));
    }
}

/// The setting that would decide the timeout of `operation` on another kind.
fn asked_for<'a>(subject: &Subject<'a>, operation: Operation) -> Option<(&'a Str, i64)> {
    let custom = subject.resource.options.lookup(&["customTimeouts", operation.name()]);
    if !custom.is_unset() {
        let text = custom.node()?.as_str()?;
        return Some((text, duration::parse(text).ok()?));
    }
    let text = subject.resource.annotation(Key::TimeoutSeconds).node()?.as_str()?;
    Some((text, timeout_seconds(text)?.saturating_mul(SECOND)))
}

#[cfg(test)]
mod tests {
    use crate::rules::Severity;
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
