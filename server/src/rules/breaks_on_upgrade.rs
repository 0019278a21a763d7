use super::{Finding, Rule, Severity, Subject};
use crate::runtime::wait_for::{self, Dialect};

pub static RULE: Rule = Rule {
    id: "breaks-on-upgrade",
    severity: Severity::Info,
    summary: "The pinned provider accepts this `waitFor`, and a later one rejects it.",
    explanation: r#"
pulumi-kubernetes 4.24 replaced kubectl's path syntax with RFC 9535, which has no `[]`, `\.` or `.api-key`.
4.34 stopped accepting `==` in a value.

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
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    for value in subject.wait_fors() {
        for (element, _) in value.parsed.sound() {
            let later = Dialect::ALL
                .into_iter()
                .filter(|dialect| subject.context.provider().all_before(dialect.since()));
            let mut rejections =
                later.filter_map(|dialect| Some((dialect, wait_for::parse(&element.text, dialect).err()?)));
            let Some((dialect, flaw)) = rejections.next() else { continue };
            let message = format!(
                "{} accepts this, but from {} the deployment fails: {}.",
                subject.context.provider_name(),
                dialect.since(),
                flaw.reason
            );
            findings.push(RULE.finding(value.text.span_of(element.span_in_value(flaw.span)), message));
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
