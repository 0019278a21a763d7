use super::{Finding, Rule, Severity, Subject, Tool};
use crate::model::Kind;
use crate::runtime::annotation::{DeletionPolicy, Key};
use crate::runtime::releases;

pub static RULE: Rule = Rule {
    id: "needs-newer-version",
    severity: Severity::Warning,
    summary: "The pinned version ignores this, or hangs on it.",
    explanation: r#"
pulumi-kubernetes reads `deletionPropagationPolicy` from 4.12.0 and `waitFor` from 4.18.0. Before 4.18.4, a kind's
built-in wait outranked `waitFor`, and a path to an object or a list hung. Terraform has write-only attributes from 1.11.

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
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    ignored_annotations(subject, findings);
    if matches!(subject.resource.kind, Kind::Terraform { .. }) {
        write_only_attributes(subject, findings);
    }
    if subject.context.provider().all_before(releases::WAIT_FOR_WINS) {
        paths_to_collections(subject, findings);
    }
}

fn write_only_attributes(subject: &Subject, findings: &mut Vec<Finding>) {
    for slot in subject.write_only_slots().iter().filter(|slot| slot.tool == Tool::Terraform) {
        if let Some((entry, requirement)) = slot.value().zip(slot.too_old_terraform()) {
            let message = format!(
                "`{}` is write-only, which needs Terraform 1.11 or later, and {requirement} allows none. Raise it.",
                &*entry.key
            );
            findings.push(RULE.finding(entry.key.contents(), message));
        }
    }
}

fn paths_to_collections(subject: &Subject, findings: &mut Vec<Finding>) {
    for traced in subject.traced().filter(|traced| traced.compared_value().is_none()) {
        if let Some((trace, query)) = traced
            .trace
            .as_ref()
            .zip(traced.expression.query())
            .filter(|(trace, _)| trace.end.is_never_scalar())
        {
            let message = format!(
                "{} waits until the timeout on a path to this {}. Name a field in it, or upgrade to {} or later.",
                subject.context.provider_name(),
                trace.end.type_name(),
                releases::WAIT_FOR_WINS
            );
            findings.push(RULE.finding(traced.locate(query.span), message));
        }
    }
}

fn ignored_annotations(subject: &Subject, findings: &mut Vec<Finding>) {
    for (key, entry) in subject.resource.known_annotations().filter(|(key, _)| subject.is_too_new(*key)) {
        let value = entry.value.text().unwrap_or("unknown");
        let asks_for_default =
            matches!(value, "" | "false") || DeletionPolicy::parse(value) == Some(DeletionPolicy::Foreground);
        if asks_for_default
            || subject.is_wrong_kind_for(key)
            || (key == Key::WaitFor && subject.skips_readiness())
        {
            continue;
        }
        let Some(since) = key.since() else { continue };
        let provider = subject.context.provider_name();
        let message = match key == Key::WaitFor
            && subject.resource.gvk().is_some_and(|gvk| gvk.has_built_in_wait())
        {
            true => format!(
                "{provider} ignores `waitFor` on this {} and uses its built-in wait. Upgrade to {} or later.",
                subject.resource.kind_name(),
                releases::WAIT_FOR_WINS
            ),
            false => format!("{provider} ignores `{}`. Upgrade to {since} or later.", key.short_name()),
        };
        findings.push(RULE.finding(entry.key.contents(), message));
    }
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
