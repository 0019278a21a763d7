use crate::analysis::{Annotation, Check, Finding, ObjectSubject, Rule, Severity, Topic};
use crate::model::Entry;

pub static RULE: Rule = Rule {
    id: "needs-newer-version",
    topic: Topic::Releases,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "The pinned version of the tool ignores this setting, or hangs on it.",
    explanation: r#"
pulumi-kubernetes reads `deletionPropagationPolicy` from 4.12.0, and `waitFor` from 4.18.0. Before 4.18.4, it ignores
`waitFor` on a kind that has a built-in wait, and hangs on a path that ends at an object or a list. It hangs on a Service
whose workload has no replicas before 4.17.0, and on an update of an `OnDelete` StatefulSet before 3.30.0. Terraform has
write-only attributes from 1.11, and each provider added its write-only attributes in releases of its own.

```yaml
annotations:
  pulumi.com/waitFor: condition=Ready
```

with

```toml
[versions]
pulumi-kubernetes = "4.17.1"
```
"#,
};

pub const CHECKS: &[Check] = &[Check::Annotation(check)];

fn check(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    let Some(old) = row.too_old(subject) else { return };
    let asks_for_nothing =
        entry.value.text().is_some_and(|value| matches!(value, "" | "false") || row.value.is_default(value));
    if asks_for_nothing || row.is_ignored_on(subject.object) || (row.overridden)(subject).is_some() {
        return;
    }
    let instead = old
        .instead
        .map(|instead| format!(" on this {} and {instead}", subject.object.kind_name()))
        .unwrap_or_default();
    let advice = match (row.risk_of_enabling)(subject, entry) {
        Some(risk) => format!("Releases from {} read it. {risk}", old.needed),
        None => format!("Upgrade to {} or later.", old.needed),
    };
    let message = format!("{} ignores `{}`{instead}. {advice}", old.in_use, row.short_name());
    findings.push(RULE.finding(entry.key.contents(), message));
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    const RULE: &str = "needs-newer-version";

    #[test]
    fn names_the_version_and_its_source() {
        annotated("Widget", "«pulumi.com/waitFor»: nonsense")
            .provider("4.17.1")
            .finds(RULE)
            .says("4.17.1 (from iac-ls.toml)");
        annotated("Widget", "«pulumi.com/deletionPropagationPolicy»: orphan")
            .provider("~4.11")
            .finds(RULE)
            .says("4.12.0");
    }

    #[test]
    fn no_upgrade_is_advised_that_would_turn_a_bad_wait_on() {
        for (provider, value) in [("4.10.0", "condition=Ready"), ("4.18.1", "condition=Available")] {
            annotated("Deployment", &format!("«pulumi.com/waitFor»: {value}"))
                .provider(provider)
                .finds(RULE)
                .says("remove the annotation")
                .does_not_say("Upgrade");
        }
    }

    #[test]
    fn the_built_in_wait_won_until_4_18_4() {
        annotated("Job", "«pulumi.com/waitFor»: condition=Complete")
            .provider("4.18.3")
            .finds(RULE)
            .says("4.18.4");
        annotated("Job", "pulumi.com/waitFor: condition=Complete").provider("4.18.4").is_clean();
        annotated("Widget", "pulumi.com/waitFor: condition=Ready").provider("4.18.0").is_clean();
    }

    #[test]
    fn a_path_to_an_object_hung_until_4_18_4() {
        annotated("ConfigMap", "pulumi.com/waitFor: jsonpath={«.data»}").provider("4.18.1").finds(RULE);
        annotated("ConfigMap", "pulumi.com/waitFor: jsonpath={.data.a}").provider("4.18.1").is_clean();
    }

    #[test]
    fn a_range_that_spans_the_change_is_silent() {
        annotated("Widget", "pulumi.com/waitFor: condition=Ready").provider("^4.0.0").is_clean();
    }
}
