use crate::analysis::Scope;
use crate::analysis::{
    Annotation, AsLabel, Check, Finding, Fix, ObjectSubject, Rule, Severity, Topic, Vocabulary,
};
use crate::model::{ANNOTATIONS, Edit, Entry, LABELS, Lookup, Object, Origin};

pub static RULE: Rule = Rule {
    id: "annotation-misplaced",
    topic: Topic::Annotations,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "An annotation is written in the labels, directly under `metadata`, or only in a pod template, where it is ignored.",
    explanation: r#"
A tool reads its annotations only from the object's own `metadata.annotations`, and ignores them in the labels and in a
pod template. The exception is Flux, which also reads most of its keys as labels.

```yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    pulumi.com/skipAwait: "true"
```

The fix moves the key to `metadata.annotations`. No fix is offered if the annotation could then delete something in use.
"#,
};

pub const CHECKS: &[Check] = &[Check::Keys(check)];

fn check(subject: ObjectSubject, vocabulary: &Vocabulary, findings: &mut Vec<Finding>) {
    let object = subject.object;
    for entry in object.body.entries_at(&LABELS) {
        if let Some(row) = vocabulary.row(&entry.key).filter(|row| row.as_label == AsLabel::Ignored) {
            findings.push(misplaced(subject, row, entry, &LABELS, "labels"));
        }
    }
    let is_set = object.gvk().is_some_and(|gvk| gvk.id() == ("argoproj.io", "ApplicationSet"));
    for path in [&["metadata"][..]].into_iter().chain(is_set.then_some(&["spec", "template", "metadata"][..]))
    {
        for entry in object.body.entries_at(path) {
            findings
                .extend(vocabulary.row(&entry.key).map(|row| beside_annotations(subject, row, entry, path)));
        }
    }
    // The object that an overlay changes may carry the annotation itself.
    if object.origin == Origin::Overlay {
        return;
    }
    for path in object.template_annotation_paths() {
        let place = if path.contains(&"template") { "a pod template" } else { "a Job template" };
        for entry in object.body.entries_at(path) {
            if let Some(row) = vocabulary.row(&entry.key)
                && (row.scope)(object) != Scope::Possible
                && matches!(object.annotation(row.key), Lookup::Absent)
            {
                findings.push(misplaced(subject, row, entry, path, place));
            }
        }
    }
}

fn misplaced(subject: ObjectSubject, row: &Annotation, entry: &Entry, path: &[&str], place: &str) -> Finding {
    let object = subject.object;
    let message =
        format!("`{}` is ignored in {place}. Put it in the object's own `metadata.annotations`.", row.key);
    if let Some(risk) =
        (row.risk_of_enabling)(subject, entry).filter(|_| !object.may_have_annotation(row.key))
    {
        return RULE.finding(entry.key.contents(), format!("{message} {risk}"));
    }
    // A move would drop any condition around the entry.
    let is_unconditional = object.body.lookup(&[path, &[row.key]].concat()).entry().is_some();
    let fix = if is_unconditional { move_to_annotations(object, row, entry) } else { None };
    RULE.finding(entry.key.contents(), message).fix(fix)
}

fn beside_annotations(subject: ObjectSubject, row: &Annotation, entry: &Entry, path: &[&str]) -> Finding {
    let message = format!("`{}` is not read directly under `metadata`. Put it in `annotations`.", row.key);
    if let Some(risk) = (row.risk_of_enabling)(subject, entry) {
        return RULE.finding(entry.key.contents(), format!("{message} {risk}"));
    }
    let moved = || {
        let metadata = subject.object.body.lookup(path).node().filter(|_| entry.is_certain())?;
        metadata.lookup(&["annotations", row.key]).is_unset().then_some(())?;
        let added = Edit::put(metadata, &["annotations", row.key], &*row.value.as_string(&entry.value)?)?;
        Some(Fix::new(
            "Move to `annotations`",
            [Edit::Remove { parent: metadata.clone(), entry: entry.clone() }, added],
        ))
    };
    RULE.finding(entry.key.contents(), message).fix(moved())
}

fn move_to_annotations(object: &Object, row: &Annotation, entry: &Entry) -> Option<Fix> {
    let body = &object.body;
    if object.annotation(row.key).entry().is_some() {
        return Fix::removal(object, entry);
    }
    let title = "Move to `metadata.annotations`";
    let removal = Edit::remove(body, entry)?;
    if let Edit::Remove { entry: labels, .. } = &removal
        && *labels.key == *"labels"
        && matches!(body.lookup(&ANNOTATIONS), Lookup::Absent)
    {
        return Some(Fix::new(title, [Edit::rename(labels, "annotations")]));
    }
    Some(Fix::new(title, [removal, object.put_annotation(row.key, &row.value.as_string(&entry.value)?)?]))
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
