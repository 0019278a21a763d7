use super::annotation_not_string::as_string;
use super::{Finding, Fix, Rule, Severity, Subject};
use crate::model::{ANNOTATIONS, Edit, Entry, LABELS, Lookup, Origin, Resource};
use crate::runtime::annotation::Key;

pub static RULE: Rule = Rule {
    id: "annotation-misplaced",
    severity: Severity::Warning,
    summary: "A known key is in the labels, or only in a pod template.",
    explanation: r#"
These keys are read only from the object's own `metadata.annotations`.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    pulumi.com/skipAwait: "true"
```

The fix moves the key there.
"#,
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let resource = subject.resource;
    let mut report = |entry: &Entry, key: Key, path: &[&str], place: &str| {
        let message = format!(
            "`{}` is ignored in {place}. Put it in the object's own `metadata.annotations`.",
            key.name()
        );
        findings.push(
            RULE.finding(entry.key.contents(), message)
                .fix(is_certain(resource, path, entry).then(|| relocation(subject, entry, key)).flatten()),
        );
    };
    for entry in resource.body.entries_at(&LABELS) {
        if let Some(key) = Key::named(&entry.key) {
            report(entry, key, &LABELS, "labels");
        }
    }
    // The object that an overlay changes may carry the annotation itself.
    for path in resource.template_annotation_paths().filter(|_| resource.origin != Origin::Overlay) {
        for entry in resource.body.entries_at(path) {
            if let Some(key) =
                Key::named(&entry.key).filter(|&key| matches!(resource.annotation(key), Lookup::Absent))
            {
                report(
                    entry,
                    key,
                    path,
                    if path.contains(&"template") { "a pod template" } else { "a Job template" },
                );
            }
        }
    }
}

/// Whether `entry` is in the map at `path` whatever the conditions around it. A move would drop those.
fn is_certain(resource: &Resource, path: &[&str], entry: &Entry) -> bool {
    resource.body.lookup(&[path, &[&entry.key]].concat()).entry().is_some()
}

fn relocation(subject: &Subject, entry: &Entry, key: Key) -> Option<Fix> {
    let body = &subject.resource.body;
    if subject.resource.annotation(key).entry().is_some() {
        return subject.removal(entry);
    }
    let title = "Move to `metadata.annotations`";
    let removal = Edit::remove(body, entry)?;
    if let Edit::Remove { entry: labels, .. } = &removal
        && *labels.key == *"labels"
        && matches!(body.lookup(&ANNOTATIONS), Lookup::Absent)
    {
        return Some(Fix::new(title, [Edit::rename(labels, "annotations")]));
    }
    Some(Fix::new(title, [removal, subject.put(key, &as_string(key, &entry.value)?)?]))
}

#[cfg(test)]
mod tests {
    use crate::testing::manifest;

    const RULE: &str = "annotation-misplaced";

    #[test]
    fn moves_a_label() {
        manifest("Widget", "metadata:\n  labels:\n    app: a\n    «pulumi.com/patchForce»: 'true'\n")
            .finds(RULE)
            .becomes("metadata:\n  labels:\n    app: a\n  annotations:\n    pulumi.com/patchForce: 'true'\n");
        manifest("Widget", "metadata: {labels: {«pulumi.com/patchForce»: 'true'}}\n")
            .finds(RULE)
            .becomes("metadata: {annotations: {pulumi.com/patchForce: 'true'}}\n");
    }

    #[test]
    fn moves_out_of_a_pod_template() {
        let template = "spec:\n  template:\n    metadata:\n      annotations:\n        «pulumi.com/patchForce»: \"true\"\n    spec: {}\n";
        manifest("Deployment", template)
            .finds(RULE)
            .becomes("metadata:\n  annotations:\n    pulumi.com/patchForce: \"true\"\nspec:\n  template:\n    spec: {}\n");
    }

    #[test]
    fn a_copy_in_the_pod_template_is_fine() {
        let text = "metadata:\n  annotations: &a\n    pulumi.com/patchForce: 'true'\nspec:\n  template:\n    metadata:\n      annotations: *a\n";
        manifest("Deployment", text).is_clean();
    }
}
