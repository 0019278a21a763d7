use crate::analysis::{
    Annotation, Check, Finding, Fix, ObjectSubject, Rule, Scope, Severity, Terms, Topic, ValueGrammar,
};
use crate::model::{Edit, Entry};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "annotation-no-effect",
    topic: Topic::Annotations,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "An annotation is overridden by another setting, or does nothing on this kind.",
    explanation: r#"
The annotation is spelt correctly, but changes nothing on this object:

- `skipAwait` overrides `waitFor`, and the `customTimeouts` option overrides `timeoutSeconds`.
- `replaceUnready` works only on Jobs.
- upjet does not manage built-in kinds, or the kinds of provider-kubernetes, -helm, -sql and -terraform.
- Pulumi never sees the objects that a Helm `Release` makes from its `values`.
- Helm reads its hook policies only on a hook, and a Pulumi v4 `Chart` leaves the hooks of a local chart out.
- Argo CD reads some of its options only on an Application.

```yaml
annotations:
  pulumi.com/skipAwait: "true"
  pulumi.com/waitFor: condition=Ready
```

The fix removes the annotation, or sets the Release's own `timeout` in place of `timeoutSeconds`.
"#,
};

pub const CHECKS: &[Check] = &[Check::Annotation(check), Check::Annotation(check_terms)];

pub fn check(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    if entry.value.text().is_some_and(|value| row.value.is_default(value)) {
        return;
    }
    let reason = match (row.scope)(subject.object) {
        Scope::Ignored(reason) => Some(reason),
        Scope::Counts | Scope::Possible | Scope::Unlikely => (row.overridden)(subject).map(str::to_owned),
    };
    let Some(reason) = reason else { return };
    let other = (row.instead)(subject.object, entry);
    let advice = other
        .as_ref()
        .map_or(format!("Remove `{}`", row.short_name()), |other| format!("Set {} instead", other.name));
    let message = format!("`{}` has no effect: {reason}. {advice}.", row.short_name());
    let fix = match other {
        Some(other) => Edit::remove(&subject.object.body, entry)
            .zip(other.edit)
            .map(|edits| Fix::new(format!("Set {} instead", other.name), <[Edit; 2]>::from(edits))),
        None => Fix::removal(subject.object, entry),
    };
    findings.push(RULE.finding(entry.key.contents(), message).fix(fix));
}

/// Reports each item of a list that the tool reads only somewhere else.
fn check_terms(subject: ObjectSubject, row: &Annotation, entry: &Entry, findings: &mut Vec<Finding>) {
    let ValueGrammar::Terms(terms) = row.value else { return };
    for node in entry.value.alternatives() {
        let Some(text) = node.as_str() else { continue };
        for item in terms.items(text) {
            let Some(reason) = (terms.ignored)(subject.object, &text[item]) else { continue };
            let fix = match Terms::without(text, item) {
                Some(rest) => Some(Fix::change_to(node, &rest)),
                None if entry.value.as_str().is_some() => Fix::removal(subject.object, entry),
                None => None,
            };
            let message = format!("{} has no effect here: {reason}.", code(&text[item]));
            findings.push(RULE.finding(text.span_of(item), message).fix(fix));
        }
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
