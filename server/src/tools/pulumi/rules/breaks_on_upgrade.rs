use crate::analysis::{Check, Finding, ObjectSubject, Rule, Severity, Topic};
use crate::model::Verdict;
use crate::tools::pulumi::wait_for::{self, WaitParser};
use crate::tools::pulumi::{annotations, releases};

pub static RULE: Rule = Rule {
    id: "breaks-on-upgrade",
    topic: Topic::Releases,
    severity: Severity::Info,
    is_about_value: true,
    summary: "The pinned provider accepts this `waitFor`, and a later one rejects it.",
    explanation: r#"
pulumi-kubernetes 4.24 replaced kubectl's path syntax with RFC 9535, which has no `[]`, `\.` or `.api-key`.
pulumi-kubernetes 4.34 stopped accepting `==` in a value.

```yaml
annotations:
  pulumi.com/waitFor: jsonpath={.webhooks[].clientConfig.caBundle}
```

with

```toml
[versions]
pulumi-kubernetes = "4.23.0"
```
"#,
};

pub const CHECKS: &[Check] = &[Check::Object(check)];

fn check(subject: ObjectSubject, findings: &mut Vec<Finding>) {
    let release = releases::in_use(subject);
    let later: Vec<_> =
        WaitParser::ALL.into_iter().filter(|parser| release.range.all_before(parser.since())).collect();
    if later.is_empty() {
        return;
    }
    for wait in annotations::waits(subject) {
        for (part, _) in wait.parts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Sound(_))) {
            let rejection =
                later.iter().find_map(|&parser| Some((parser, wait_for::parse(&part.text, parser).err()?)));
            if let Some((parser, error)) = rejection {
                let message = format!(
                    "{release} accepts this wait, but from {} the deployment will fail: {}.",
                    parser.since(),
                    error.reason
                );
                findings.push(RULE.finding(wait.text.span_of(part.span_in_value(error.span)), message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn names_the_release_that_rejects_it() {
        annotated("Widget", "pulumi.com/waitFor: jsonpath={.data.«api-key»}")
            .provider("4.23.0")
            .finds("breaks-on-upgrade")
            .says("4.24.0");
        annotated("Widget", "pulumi.com/waitFor: jsonpath={.data.token}=YQ«=»=")
            .provider("4.30.0")
            .finds("breaks-on-upgrade")
            .says("4.34.0");
    }

    #[test]
    fn a_misreading_outranks_it() {
        annotated("Widget", "pulumi.com/waitFor: jsonpath={.a}«==b»")
            .provider("4.30.0")
            .finds("wait-for-misread");
    }
}
