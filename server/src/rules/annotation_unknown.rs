use super::{Finding, Fix, Rule, Severity, Subject};
use crate::model::{Edit, annotation_path};
use crate::runtime::near_miss::{self, Stray};
use crate::text::code;

pub static RULE: Rule = Rule {
    id: "annotation-unknown",
    severity: Severity::Warning,
    summary: "A key is a near miss of a known one, or a resource option; any other under `pulumi.com/` is an info.",
    explanation: r#"
Keys are matched exactly, so one with the wrong case, spelling, word order or domain does nothing.
Resource options such as `deleteBeforeReplace` have no annotation at all.

```yaml
annotations:
  pulumi.com/skip-await: "true"
```

The fix renames the key. It is not safe, because the annotation then starts to take effect.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    for entry in subject.resource.annotations() {
        let Some(stray) = near_miss::classify(&entry.key) else { continue };
        let finding = |advice: &str| {
            RULE.finding(entry.key.contents(), format!("Nothing reads {}{advice}", code(&entry.key)))
        };
        findings.push(match stray {
            Stray::Misspelt(key) => {
                let fix = match subject.resource.body.all_at(&annotation_path(key)).is_empty() {
                    true => Some(Fix::new(
                        format!("Rename to `{}`", key.name()),
                        [Edit::rename(entry, key.name())],
                    )),
                    false => subject.removal(entry),
                };
                finding(&format!(", so it is ignored. Write `{}`.", key.name())).fix(fix)
            }
            Stray::ResourceOption(option) => finding(&format!(
                ": `{option}` is a resource option, not an annotation. Set it in the resource's options."
            )),
            Stray::Unread => {
                finding(", so it changes nothing about the deployment.").severity(Severity::Info)
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::Severity;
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
