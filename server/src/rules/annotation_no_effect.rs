use super::{Finding, Rule, Severity, Subject};
use crate::runtime::annotation::Key;
use crate::runtime::kind::Gvk;
use crate::runtime::waits::Source;

pub static RULE: Rule = Rule {
    id: "annotation-no-effect",
    severity: Severity::Warning,
    summary: "An annotation is overridden, or means nothing on this kind.",
    explanation: r#"
`skipAwait` outranks `waitFor`, and the `customTimeouts` option outranks `timeoutSeconds`. Only Jobs have
`replaceUnready`, and upjet never sees a built-in kind, or one of provider-kubernetes, -helm, -sql or -terraform.

```yaml
annotations:
  pulumi.com/skipAwait: "true"
  pulumi.com/waitFor: condition=Ready
```

The fix removes the annotation.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let kind = subject.resource.kind_name();
    let all_custom =
        || subject.waits().all().iter().all(|wait| matches!(wait.timeout, Some((_, Source::CustomTimeouts))));
    for (key, entry) in subject.resource.known_annotations() {
        let value = entry.value.text();
        let reason = match key {
            Key::WaitFor if value != Some("") && subject.skips_readiness() => {
                "`skipAwait` outranks it".to_owned()
            }
            Key::TimeoutSeconds if all_custom() => {
                "`customTimeouts` sets the create, update and delete timeouts".to_owned()
            }
            Key::ReplaceUnready if value != Some("false") && subject.is_wrong_kind_for(key) => {
                format!("Pulumi replaces only unready Jobs, not this {kind}")
            }
            Key::UpjetTimeout(_)
                if subject.is_wrong_kind_for(key)
                    && !subject.resource.gvk().is_some_and(Gvk::is_built_in) =>
            {
                format!("upjet does not manage this {kind}")
            }
            Key::UpjetTimeout(_) if subject.is_wrong_kind_for(key) => {
                format!("upjet does not manage this {kind}; Pulumi's timeout is `pulumi.com/timeoutSeconds`")
            }
            _ => continue,
        };
        let message = format!("`{}` has no effect: {reason}. Remove it.", key.short_name());
        findings.push(RULE.finding(entry.key.contents(), message).fix(subject.removal(entry)));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, manifest};

    const RULE: &str = "annotation-no-effect";

    #[test]
    fn a_skipped_wait_for_is_not_parsed() {
        annotated("Widget", "«pulumi.com/waitFor»: nonsense # keep me\npulumi.com/skipAwait: 'true'")
            .finds(RULE)
            .becomes("# keep me\npulumi.com/skipAwait: 'true'");
    }

    #[test]
    fn the_last_annotation_takes_its_map_along() {
        manifest(
            "Service",
            "metadata:\n  name: a\n  annotations:\n    «pulumi.com/replaceUnready»: 'true'\nspec: {}\n",
        )
        .finds(RULE)
        .becomes("metadata:\n  name: a\nspec: {}\n");
    }

    #[test]
    fn an_upjet_timeout_on_a_built_in_kind_gets_only_this() {
        annotated("Service", "«upjet.crossplane.io/create-timeout»: 2d").finds(RULE);
    }

    #[test]
    fn a_proposed_mode_overrides_only_when_it_is_on() {
        let lines = "pulumi.com/skipAwait: ready\n«pulumi.com/waitFor»: condition=Ready";
        annotated("Widget", lines).config("proposals = ['skip-await-modes']").finds(RULE);
    }
}
