use super::annotation_no_effect;
use crate::analysis::{
    AsLabel, Check, Finding, Fix, ObjectSubject, Rule, Severity, Stray, Topic, Vocabulary,
};
use crate::model::{Edit, Entry, LABELS};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "annotation-unknown",
    topic: Topic::Annotations,
    severity: Severity::Warning,
    is_about_value: true,
    summary: "An annotation's key is misspelt, or names a resource option. Any other unknown key under `pulumi.com/` is an info.",
    explanation: r#"
Keys are matched exactly, so one with the wrong case, spelling, word order or domain does nothing.
Resource options such as `deleteBeforeReplace` have no annotation at all, and Argo CD has no `hook-weight`,
`hook-retry` or `job-cleanup`.

```yaml
annotations:
  pulumi.com/skip-await: "true"
```

The fix renames the key. That fix is not safe, because the annotation then starts to take effect. No fix is offered if the
annotation could then delete something in use, as when a deployed object turns into a hook.
"#,
};

pub const CHECKS: &[Check] = &[Check::Keys(check), Check::Keys(check_labels)];

fn check(subject: ObjectSubject, vocabulary: &Vocabulary, findings: &mut Vec<Finding>) {
    let object = subject.object;
    for entry in object.annotations() {
        let Some(stray) = vocabulary.classify(&entry.key) else { continue };
        // Spelling the key right would not help.
        if let Stray::Misspelt(key) = stray
            && let Some(row) = vocabulary.row(key).filter(|row| row.is_ignored_on(object))
        {
            annotation_no_effect::check(subject, row, entry, findings);
            continue;
        }
        let finding = |advice: &str| {
            RULE.finding(entry.key.contents(), format!("Nothing reads {}{advice}", code(&entry.key)))
        };
        findings.push(match stray {
            Stray::Misspelt(key) => {
                let (risk, fix) = correction(subject, vocabulary, entry, key);
                finding(&format!(", so it is ignored. Write `{key}`.{risk}")).fix(fix)
            }
            Stray::ResourceOption(option) => finding(&format!(
                ": `{option}` is a resource option, not an annotation. Set it in the resource's options."
            )),
            Stray::Invented(advice) => {
                finding(&format!(", so it is ignored. {advice}")).fix(Fix::removal(object, entry))
            }
            Stray::Unread => {
                finding(", so it changes nothing about the deployment.").severity(Severity::Info)
            }
        });
    }
}

/// Returns the fix for a misspelling of `key`, or else a sentence on the harm that the fix could do.
fn correction(
    subject: ObjectSubject,
    vocabulary: &Vocabulary,
    entry: &Entry,
    key: &str,
) -> (String, Option<Fix>) {
    let object = subject.object;
    if object.may_have_annotation(key) {
        return (String::new(), Fix::removal(object, entry));
    }
    renaming(subject, vocabulary, entry, key)
}

fn renaming(
    subject: ObjectSubject,
    vocabulary: &Vocabulary,
    entry: &Entry,
    key: &str,
) -> (String, Option<Fix>) {
    match vocabulary.row(key).and_then(|row| (row.risk_of_enabling)(subject, entry)) {
        Some(risk) => (format!(" {risk}"), None),
        None => (String::new(), Some(Fix::new(format!("Rename to `{key}`"), [Edit::rename(entry, key)]))),
    }
}

fn check_labels(subject: ObjectSubject, vocabulary: &Vocabulary, findings: &mut Vec<Finding>) {
    let body = &subject.object.body;
    for entry in body.entries_at(&LABELS) {
        let Some(Stray::Misspelt(key)) = vocabulary.classify(&entry.key) else { continue };
        if vocabulary.row(key).is_none_or(|row| row.as_label != AsLabel::Read) {
            continue;
        }
        let (risk, fix) = renaming(subject, vocabulary, entry, key);
        let message = format!("Nothing reads {}, so it is ignored. Write `{key}`.{risk}", code(&entry.key));
        let is_taken = body.entries_at(&LABELS).any(|other| *other.key == *key);
        findings.push(RULE.finding(entry.key.contents(), message).fix(fix.filter(|_| !is_taken)));
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::annotated;

    #[test]
    fn renames_a_near_miss() {
        annotated("Widget", r#""«pulumi.io/patchforce»": "true""#)
            .finds("annotation-unknown")
            .becomes(r#""pulumi.com/patchForce": "true""#);
    }

    #[test]
    fn never_makes_a_duplicate_key() {
        annotated("Widget", "pulumi.com/patchForce: 'true'\n«pulumi.com/patchforce»: 'true'")
            .finds("annotation-unknown")
            .becomes("pulumi.com/patchForce: 'true'");
    }

    #[test]
    fn an_option_is_a_warning_and_anything_else_an_info() {
        annotated("Widget", "«pulumi.com/retainOnDelete»: 'true'")
            .finds("annotation-unknown")
            .says("resource option");
        annotated("Widget", "«pulumi.com/team»: a").finds("annotation-unknown").at(Severity::Info);
    }
}
