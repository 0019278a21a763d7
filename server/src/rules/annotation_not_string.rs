use crate::analysis::{Check, Finding, Fix, ObjectSubject, Proviso, Rule, Severity, Topic, Vocabulary};
use crate::model::{Edit, Origin, Value};
use crate::text::string_value;

pub static RULE: Rule = Rule {
    id: "annotation-not-string",
    topic: Topic::Annotations,
    severity: Severity::Error,
    is_about_value: true,
    summary: "An annotation's value is a boolean, a number or a list, and not a string.",
    explanation: r#"
Kubernetes refuses an object whose annotation is not a string. Kubernetes reads YAML 1.1, where `yes`, `on` and `y` are
booleans too. Kustomize adds the quotes to an object's own annotations, so a file that Kustomize or Flux builds is not
reported. A file that only lies beside a kustomization gets a warning in place of the error.

```yaml
annotations:
  pulumi.com/skipAwait: true
```

The safe fix writes the string that was meant: `"true"` or `"false"`, a number's digits, or a list as a JSON array.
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
        // Kustomize leaves labels, pod templates and nested objects alone. Flux runs Kustomize on any folder.
        let may_be_kustomized = || {
            is_own_annotation
                && matches!(object.origin, Origin::Manifest | Origin::Loose)
                && (subject.context.may_be_kustomized() || row.key.starts_with("kustomize."))
        };
        for node in entry.value.alternatives() {
            let (found, may_be_quoted) = match node.value {
                Value::Bool(_) => ("a boolean", may_be_kustomized()),
                Value::Number(_) => ("a number", may_be_kustomized()),
                Value::List(_) => ("a list", false),
                Value::Map(_) => ("a map", false),
                _ => continue,
            };
            let meant = row.value.as_string(node);
            let advice = meant
                .as_deref()
                .map_or("a string".to_owned(), |meant| format!("the string {}", string_value(meant)));
            let is_read_by_function = row.key.starts_with("gotemplating.");
            let effect = if is_read_by_function {
                "The function fails"
            } else {
                refusal(object.origin, may_be_quoted)
            };
            let message = format!("{effect}: the {noun} holds {found}. Write {advice}.");
            let fix =
                meant.map(|meant| Fix::new(format!("Write {advice}"), [Edit::set(node, &*meant)]).safe());
            let severity = if may_be_quoted { Severity::Warning } else { RULE.severity };
            let is_scalar = matches!(node.value, Value::Bool(_) | Value::Number(_));
            findings.push(Finding {
                proviso: (is_scalar && is_own_annotation && object.origin == Origin::Manifest)
                    .then_some(Proviso::UnlessKustomized),
                ..RULE.finding(node.span, message).severity(severity).fix(fix)
            });
        }
    }
}

fn refusal(origin: Origin, may_be_quoted_by_kustomize: bool) -> &'static str {
    // A chart or a helper may quote the value before it reaches an object.
    if origin == Origin::Loose {
        "Unless a chart or other code quotes this value, Kubernetes will refuse the object"
    } else if may_be_quoted_by_kustomize {
        "Unless Kustomize quotes this value, Kubernetes will refuse the object"
    } else {
        "Kubernetes will refuse this object"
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
