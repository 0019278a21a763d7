use super::{Finding, Fix, Rule, Severity, Subject};
use crate::model::{Edit, Node, Origin, Value};
use crate::runtime::annotation::{Key, timeout_seconds};
use crate::text::{json_strings, string_value};

pub static RULE: Rule = Rule {
    id: "annotation-not-string",
    severity: Severity::Error,
    summary: "A known annotation holds a boolean, number or list.",
    explanation: r#"
Kubernetes refuses an object whose annotation is not a string. It reads YAML 1.1, where `yes`, `on` and `y`
are booleans too.

```yaml
annotations:
  pulumi.com/skipAwait: true
```

The safe fix writes the string that was meant: `"true"` or `"false"`, a number's digits, a list as a JSON array.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let in_templates = resource.template_annotation_paths().flat_map(|path| resource.body.entries_at(path));
    for entry in resource.annotations().chain(in_templates) {
        let Some(key) = Key::named(&entry.key) else { continue };
        for node in entry.value.alternatives() {
            let found = match node.value {
                Value::Bool(_) => "a boolean",
                Value::Number(_) => "a number",
                Value::List(_) => "a list",
                Value::Map(_) => "a map",
                _ => continue,
            };
            let meant = as_string(key, node);
            let advice = meant
                .as_deref()
                .map_or("a string".to_owned(), |meant| format!("the string {}", string_value(meant)));
            // A chart or a helper may quote the value before it reaches an object.
            let effect = if resource.origin == Origin::Loose {
                "Unless it is quoted on the way, Kubernetes will refuse this object"
            } else {
                "Kubernetes will refuse this object"
            };
            let message = format!("{effect}: the annotation holds {found}. Write {advice}.");
            let fix =
                meant.map(|meant| Fix::new(format!("Write {advice}"), [Edit::set(node, &*meant)]).safe());
            findings.push(RULE.finding(node.span, message).fix(fix));
        }
    }
}

/// The string that a value of `key` is, or was meant to be.
pub(super) fn as_string(key: Key, node: &Node) -> Option<String> {
    match &node.value {
        Value::Str(text) => Some(text.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        // The provider reads digits in decimal, where YAML 1.1 takes a leading zero for octal.
        Value::Number(number) if key == Key::TimeoutSeconds => {
            Some(timeout_seconds(&number.written).map_or(number.to_string(), |seconds| seconds.to_string()))
        }
        Value::Number(number) => Some(number.written.to_string()),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(Node::text).collect::<Option<_>>()?;
            Some(if key == Key::SkipAwait { items.join(",") } else { json_strings::array(&items) })
        }
        _ => None,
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
