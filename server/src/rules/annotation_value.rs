use super::{Finding, Fix, Rule, Severity, Subject};
use crate::runtime::annotation::{DeletionPolicy, Key, intended_flag, timeout_seconds};
use crate::runtime::duration::{self, SECOND};
use crate::text::{code, nearest, string_value};

pub static RULE: Rule = Rule {
    id: "annotation-value",
    severity: Severity::Warning,
    summary: "A value is silently ignored, or expires at once.",
    explanation: r#"
`timeoutSeconds` takes a whole number above zero. `deletionPropagationPolicy` takes `foreground`, `background` or
`orphan`, in any case. `patchForce` and `replaceUnready` take exactly `"true"`; `"false"` is harmless.

```yaml
annotations:
  pulumi.com/timeoutSeconds: 10m
```

The fix writes the nearest valid value, here `"600"`.
"#,
    check: Some(check),
};

/// What a value does instead of what was meant, and the value that was.
type Mistake = (&'static str, Option<String>);

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    for (key, entry) in subject.resource.known_annotations() {
        let judge: fn(&str) -> Option<Mistake> = match key {
            _ if subject.is_wrong_kind_for(key) || subject.is_too_new(key) => continue,
            Key::TimeoutSeconds => timeout,
            Key::DeletionPropagationPolicy => policy,
            Key::PatchForce | Key::ReplaceUnready => flag,
            _ => continue,
        };
        for node in entry.value.alternatives() {
            let Some(text) = node.as_str() else { continue };
            let Some((effect, meant)) = judge(text) else { continue };
            let advice =
                meant.as_deref().map(|meant| format!(" Write {}.", string_value(meant))).unwrap_or_default();
            let finding = RULE.finding(text.contents(), format!("{} {effect}.{advice}", code(text)));
            findings.push(finding.fix(meant.map(|meant| Fix::change_to(node, &meant))));
        }
    }
}

fn timeout(text: &str) -> Option<Mistake> {
    match timeout_seconds(text) {
        Some(1..) => None,
        Some(_) => Some((
            "makes every wait time out at once; no value means \"forever\", so give a number of seconds",
            None,
        )),
        None => {
            let bare = text.trim().trim_matches(['"', '\'']).replace('_', "");
            let length = duration::respell(&bare).or_else(|| duration::respell(&format!("{bare}s")));
            let seconds =
                length.and_then(|length| duration::parse(&length).ok()).map(|length| length / SECOND);
            let effect = "is not a whole number of seconds, so Pulumi ignores it and keeps its default";
            Some((effect, seconds.filter(|&seconds| seconds > 0).map(|seconds| seconds.to_string())))
        }
    }
}

fn policy(text: &str) -> Option<Mistake> {
    let meant = nearest(text.trim(), DeletionPolicy::ALL.map(DeletionPolicy::name)).map(str::to_owned);
    let effect = "is not `foreground`, `background` or `orphan`, so Pulumi deletes in the foreground";
    DeletionPolicy::parse(text).is_none().then_some((effect, meant))
}

fn flag(text: &str) -> Option<Mistake> {
    let effect = "is ignored: only exactly `true` turns this on";
    (!matches!(text, "true" | "false")).then(|| (effect, intended_flag(text).map(str::to_owned)))
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn offers_the_nearest_value() {
        for (before, after) in [
            ("pulumi.com/timeoutSeconds: «10m»", r#"pulumi.com/timeoutSeconds: "600""#),
            ("pulumi.com/timeoutSeconds: '«600.0»'", "pulumi.com/timeoutSeconds: '600'"),
            (
                "pulumi.com/deletionPropagationPolicy: «backgroud»",
                "pulumi.com/deletionPropagationPolicy: background",
            ),
            ("pulumi.com/replaceUnready: '«True»'", "pulumi.com/replaceUnready: 'true'"),
        ] {
            annotated("Job", before).finds("annotation-value").becomes(after);
        }
    }

    #[test]
    fn zero_expires_at_once() {
        annotated("Job", "pulumi.com/timeoutSeconds: '«0»'").finds("annotation-value").says("at once");
    }

    #[test]
    fn valid_values_pass() {
        let lines = "pulumi.com/timeoutSeconds: '+060'\npulumi.com/deletionPropagationPolicy: Orphan\npulumi.com/patchForce: 'false'";
        annotated("Job", lines).is_clean();
    }
}
