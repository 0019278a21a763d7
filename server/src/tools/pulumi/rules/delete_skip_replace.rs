use crate::analysis::{Check, Finding, Fix, ObjectSubject, Rule, Severity, Topic};
use crate::model::{ANNOTATIONS, Edit, Entry, Lookup, Node, Object, Origin, Str};
use crate::text::Span;
use crate::tools::pulumi::awaited::{effective_waits, has_skip_await, skip_readiness_only, skips_readiness};
use crate::tools::pulumi::deletion_policy::DeletionPolicy;
use crate::tools::pulumi::difference::first_change;
use crate::tools::pulumi::precedence::Until;
use crate::tools::pulumi::replacement::forcing_paths;
use crate::tools::pulumi::skip_await::SkipAwait;
use crate::tools::pulumi::{keys, kinds, releases};

pub static RULE: Rule = Rule {
    id: "delete-skip-replace",
    topic: Topic::Timing,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A replacement would race a delete that is not awaited; a hint where nothing points to one.",
    explanation: r#"
On Namespaces, Pods, ReplicationControllers, DaemonSets, Deployments, StatefulSets and Jobs, `skipAwait: "true"` also
skips the wait on delete. An object with a fixed name is replaced by deleting it first, so the new one is created while
the old one lingers. From pulumi-kubernetes 4.29.0 that create fails. Before, it was applied to the dying object, and
vanished with it.

```yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    pulumi.com/skipAwait: "true"
```

It is a warning for Jobs and Pods, which most edits replace, and with `deleteBeforeReplace`, `replaceOnChanges` or the
`delete` mode. The fixes skip only the readiness wait, or delete in the background, which frees the name at once
except for Pods, Namespaces and objects with finalizers. In a program, Pulumi can also choose a new name each time.
The first fix waits for `{.metadata.name}`, which leaves the built-in check on for a refresh.

Where the [current edit](waits.md#risks-in-the-current-edit) forces a replacement, the warning is on the changed field.
"#,
};

pub const CHECKS: &[Check] = &[Check::ObjectEdit(check)];

fn check(subject: ObjectSubject, committed: Option<&Object>, findings: &mut Vec<Finding>) {
    let in_edit = committed.and_then(|committed| in_current_edit(subject, committed));
    findings.extend(in_edit.or_else(|| in_any_replacement(subject)));
}

fn deletes_first(object: &Object) -> bool {
    object.option("deleteBeforeReplace").node().and_then(Node::as_bool) == Some(true)
}

/// Whether a replacement would be created while this object is still there.
fn would_race(subject: ObjectSubject) -> bool {
    let object = subject.object;
    if !object.is_whole() || !has_skip_await(object) {
        return false;
    }
    let is_in_the_way = deletes_first(object) || (object.fixed_name().is_some() && lingers(subject));
    effective_waits(subject).delete.until == Until::Skipped && is_in_the_way
}

/// The resource's own `skipAwait`, unless its group sets that.
fn own_skip(object: &Object) -> Option<&Entry> {
    if object.skipped_by.is_some() { None } else { object.annotation(keys::SKIP_AWAIT).entry() }
}

fn skip_span(object: &Object) -> Option<Span> {
    own_skip(object)
        .map(|skip| skip.value.as_str().map_or(skip.value.span, Str::contents))
        .or(object.skipped_by)
}

/// A delete reads the deployed annotations, so the committed ones decide.
fn in_current_edit(subject: ObjectSubject, committed: &Object) -> Option<Finding> {
    let object = subject.object;
    if !would_race(ObjectSubject { object: committed, ..subject })
        || object.address()? != committed.address()?
        || matches!(effective_waits(subject).delete.until, Until::NotDeleted)
    {
        return None;
    }
    let changed = forcing_paths(object.gvk()?)
        .iter()
        .find_map(|path| first_change(&committed.body, &object.body, path))?;
    let advice = if would_race(subject) {
        "Remove `skipAwait`, and deploy that removal first"
    } else {
        "A delete reads the deployed annotations, so deploy the removal of `skipAwait`, or the new policy, first"
    };
    let message = format!(
        "This change replaces the {} under the same name, and its delete is not awaited: {}. {advice}.",
        object.kind_name(),
        outcome(subject)
    );
    let finding = RULE.finding(changed, message).fix(auto_name(object));
    Some(match skip_span(object) {
        Some(span) => finding.related(span, "The committed `skipAwait` skips the wait on delete."),
        None => {
            let metadata =
                object.body.lookup(&ANNOTATIONS).entry().or(object.body.lookup(&["metadata"]).entry())?;
            finding.related(metadata.key.span, "The committed version has `skipAwait` here.")
        }
    })
}

fn in_any_replacement(subject: ObjectSubject) -> Option<Finding> {
    let object = subject.object;
    if !would_race(subject) {
        return None;
    }
    let (skip, span) = (own_skip(object), skip_span(object)?);
    let (severity, occasion) = match replacement_cause(object, skip) {
        _ if deletes_first(object) => (Severity::Warning, "`deleteBeforeReplace` is set".to_owned()),
        Some(cause) => (Severity::Warning, cause),
        None => (Severity::Hint, "the name is fixed".to_owned()),
    };
    let message = format!(
        "The delete is not awaited and {occasion}, so a replacement is created while the old {} is still there: {}. \
         Skip only the readiness wait instead.",
        object.kind_name(),
        outcome(subject),
    );
    let finding = RULE
        .finding(span, message)
        .severity(severity)
        .fix(skip.and_then(|skip| keep_delete_wait(subject, skip)));
    Some(if deletes_first(object) {
        finding
    } else {
        finding.fix(background_delete(subject)).fix(auto_name(object))
    })
}

fn has_any(list: Lookup) -> bool {
    list.node().is_some_and(|list| {
        list.as_str().is_some() || list.items().iter().any(|item| item.as_str().is_some())
    })
}

fn always_lingers(object: &Object) -> bool {
    object.gvk().is_some_and(kinds::always_lingers)
        || has_any(object.body.lookup(&["metadata", "finalizers"]))
}

fn lingers(subject: ObjectSubject) -> bool {
    always_lingers(subject.object)
        || effective_waits(subject).policy.is_some_and(|policy| policy != DeletionPolicy::Background)
}

fn replacement_cause(object: &Object, skip: Option<&Entry>) -> Option<String> {
    if object.gvk().is_some_and(|gvk| gvk.is_job() || gvk.is_pod()) {
        return Some(format!("most edits replace a {}", object.kind_name()));
    }
    if has_any(object.option("replaceOnChanges")) {
        return Some("`replaceOnChanges` is set".to_owned());
    }
    matches!(SkipAwait::parse(skip?.value.text()?), Ok(SkipAwait::Modes { .. }))
        .then(|| "the name is fixed".to_owned())
}

fn outcome(subject: ObjectSubject) -> String {
    let release = releases::in_use(subject);
    if release.range.all_from(releases::STRICT_CREATE) {
        format!("{release} then fails with \"object is being deleted\"")
    } else if release.range.all_before(releases::STRICT_CREATE) {
        format!("{release} then updates the dying object, and loses it")
    } else {
        "it then fails, or is lost with the old one".to_owned()
    }
}

fn keep_delete_wait(subject: ObjectSubject, skip: &Entry) -> Option<Fix> {
    if skips_readiness(subject) {
        skip_readiness_only(subject, skip)
    } else {
        Fix::removal(subject.object, skip)
    }
}

fn background_delete(subject: ObjectSubject) -> Option<Fix> {
    if always_lingers(subject.object) || !releases::in_use(subject).range.all_from(releases::DELETION_POLICY)
    {
        return None;
    }
    let edit = subject.object.put_annotation(keys::DELETION_POLICY, DeletionPolicy::Background.name())?;
    Some(Fix::new("Delete in the background", [edit]))
}

/// Only a program's own resources can be named by Pulumi. `generateName` fails under server-side apply.
fn auto_name(object: &Object) -> Option<Fix> {
    if object.origin != Origin::Program || deletes_first(object) {
        return None;
    }
    let name = object.body.lookup(&["metadata", "name"]).entry()?;
    Some(Fix::new("Let Pulumi name it", [Edit::remove(&object.body, name)?]))
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{annotated, manifest};

    const RULE: &str = "delete-skip-replace";
    const SKIP: &str = r#"pulumi.com/skipAwait: "«true»""#;

    #[test]
    fn a_job_is_a_warning_with_two_ways_out() {
        let found = annotated("Job", SKIP).finds(RULE).at(Severity::Warning).says("object is being deleted");
        found.with_fix("Skip the readiness").becomes(r#"pulumi.com/waitFor: "jsonpath={.metadata.name}""#);
        found
            .with_fix("Delete in")
            .becomes("pulumi.com/skipAwait: \"true\"\npulumi.com/deletionPropagationPolicy: \"background\"");
    }

    #[test]
    fn a_deployment_is_a_hint() {
        annotated("Deployment", SKIP).provider("4.28.0").finds(RULE).at(Severity::Hint).says("dying object");
    }

    #[test]
    fn a_background_delete_frees_the_name_except_for_pods() {
        let background = "\npulumi.com/deletionPropagationPolicy: background";
        annotated("Job", &format!("pulumi.com/skipAwait: 'true'{background}")).is_clean();
        annotated("Pod", &format!("{SKIP}{background}")).finds(RULE);
    }

    #[test]
    fn a_daemon_sets_delete_was_always_awaited_before_4_12() {
        annotated("DaemonSet", "pulumi.com/skipAwait: 'true'").provider("4.11.0").is_clean();
        annotated("DaemonSet", SKIP).provider("4.12.0").finds(RULE);
    }

    #[test]
    fn other_kinds_and_generated_names_are_safe() {
        annotated("Service", "pulumi.com/skipAwait: 'true'").is_clean();
        manifest("Job", "metadata: {generateName: a-, annotations: {pulumi.com/skipAwait: 'true'}}")
            .is_clean();
    }

    #[test]
    fn the_delete_mode_counts_on_every_kind() {
        annotated("Service", "pulumi.com/skipAwait: «ready,delete»")
            .config("proposals = ['skip-await-modes']")
            .finds(RULE)
            .at(Severity::Warning)
            .becomes("pulumi.com/skipAwait: ready");
    }

    #[test]
    fn which_edits_force_a_replacement() {
        let pod = |spec: &str| {
            format!("metadata: {{name: a, annotations: {{pulumi.com/skipAwait: 'true'}}}}\nspec: {spec}")
        };
        let before = pod("{hostname: a, containers: [{name: a, image: a, args: [a]}]}");
        for spec in [
            "{hostname: a, containers: [{name: a, image: «b», args: [a]}]}",
            "{hostname: a, containers: [{name: a, image: a, «args»: [a, b]}]}",
            "{hostname: a, «nodeName»: b, containers: [{name: a, image: a, args: [a]}]}",
        ] {
            manifest("Pod", &pod(spec)).was(&before).finds(RULE).says("This change replaces");
        }
        for spec in [
            "{containers: [{args: ['a'], image: \"a\", name: a}], hostname: a, dnsPolicy: ClusterFirst}",
            "{hostname: '${H}', activeDeadlineSeconds: 1, containers: [{name: a, image: a, args: [a]}]}",
        ] {
            manifest("Pod", &pod(spec).replace("'true'", "'«true»'"))
                .was(&before)
                .finds(RULE)
                .says("most edits");
        }
    }
}
