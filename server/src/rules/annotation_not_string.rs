use crate::analysis::{Check, Finding, Fix, ObjectSubject, Rule, Severity, Topic, Vocabulary};
use crate::model::{Edit, Origin, Value};
use crate::text::string_value;

pub static RULE: Rule = Rule {
    id: "annotation-not-string",
    topic: Topic::Annotations,
    severity: Severity::Error,
    is_about_value: true,
    summary: "A known annotation holds a boolean, number or list.",
    explanation: r#"
Kubernetes refuses an object whose annotation is not a string. It reads YAML 1.1, where `yes`, `on` and `y`
are booleans too. Kustomize quotes an object's own annotations, so a file that a kustomization lists is not reported, and
another file beside one gets a warning.

```yaml
annotations:
  pulumi.com/skipAwait: true
```

The safe fix writes the string that was meant: `"true"` or `"false"`, a number's digits, a list as a JSON array.
"#,
};

pub const CHECKS: &[Check] = &[Check::Keys(check)];

fn check(subject: ObjectSubject, vocabulary: &Vocabulary, findings: &mut Vec<Finding>) {
    let object = subject.object;
    let in_templates = object.template_annotation_paths().flat_map(|path| object.body.entries_at(path));
    let own = object.annotations().map(|entry| (entry, true));
    let annotations = own.chain(in_templates.map(|entry| (entry, false)));
    let annotations = annotations
        .filter_map(|(entry, is_own)| Some((vocabulary.row(&entry.key)?, entry, "annotation", is_own)));
    let labels = vocabulary.labels_read(object).map(|(row, entry)| (row, entry, "label", false));
    for (row, entry, noun, is_own_annotation) in annotations.chain(labels) {
        for node in entry.value.alternatives() {
            let found = match node.value {
                Value::Bool(_) => "a boolean",
                Value::Number(_) => "a number",
                Value::List(_) => "a list",
                Value::Map(_) => "a map",
                _ => continue,
            };
            let meant = row.value.as_string(node);
            let advice = meant
                .as_deref()
                .map_or("a string".to_owned(), |meant| format!("the string {}", string_value(meant)));
            // Kustomize leaves labels, pod templates and nested objects alone. Flux runs it on any folder.
            let may_be_quoted = is_own_annotation
                && matches!(object.origin, Origin::Manifest | Origin::Loose)
                && matches!(node.value, Value::Bool(_) | Value::Number(_))
                && (subject.context.may_be_kustomized() || row.key.starts_with("kustomize."));
            // A chart or a helper may quote the value before it reaches an object.
            let effect = if object.origin == Origin::Loose {
                "Unless it is quoted on the way, Kubernetes will refuse this object"
            } else if may_be_quoted {
                "Unless Kustomize quotes it on the way, Kubernetes will refuse this object"
            } else {
                "Kubernetes will refuse this object"
            };
            let message = format!("{effect}: the {noun} holds {found}. Write {advice}.");
            let fix =
                meant.map(|meant| Fix::new(format!("Write {advice}"), [Edit::set(node, &*meant)]).safe());
            let severity = if may_be_quoted { Severity::Warning } else { RULE.severity };
            findings.push(RULE.finding(node.span, message).severity(severity).fix(fix));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::annotated;

    #[test]
    fn writes_the_string_that_was_meant() {
        for (before, after) in [
            ("pulumi.com/patchForce: «true»", r#"pulumi.com/patchForce: "true""#),
            ("pulumi.com/patchForce: «Off» # why", r#"pulumi.com/patchForce: "false" # why"#),
            ("pulumi.com/patchForce: !!bool «yes»", r#"pulumi.com/patchForce: "true""#),
            ("pulumi.com/timeoutSeconds: «0x10»", r#"pulumi.com/timeoutSeconds: "16""#),
            ("pulumi.com/timeoutSeconds: «0600»", r#"pulumi.com/timeoutSeconds: "600""#),
            ("pulumi.com/patchFieldManager: «1.10»", r#"pulumi.com/patchFieldManager: "1.10""#),
            ("pulumi.com/timeoutSeconds: «1_200»", r#"pulumi.com/timeoutSeconds: "1200""#),
            (
                "pulumi.com/waitFor: «[condition=A, condition=B]»",
                r#"pulumi.com/waitFor: '["condition=A", "condition=B"]'"#,
            ),
            (
                "pulumi.com/waitFor:\n  «- condition=A» # first",
                r#"pulumi.com/waitFor: '["condition=A"]' # first"#,
            ),
            (
                "pulumi.com/waitFor:\n«- condition=A\n- condition=B»",
                r#"pulumi.com/waitFor: '["condition=A", "condition=B"]'"#,
            ),
        ] {
            annotated("Widget", before).finds("annotation-not-string").safely_becomes(after);
        }
    }

    #[test]
    fn strings_nulls_and_other_keys_pass() {
        for line in ["pulumi.com/patchForce: !!str true", "pulumi.com/patchForce:", "example.com/count: 3"] {
            annotated("Widget", line).is_clean();
        }
    }
}
