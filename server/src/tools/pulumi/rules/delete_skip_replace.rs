use crate::analysis::{Advice, Check, Finding, Fix, ObjectSubject, Rule, Severity, Topic};
use crate::model::{ANNOTATIONS, Entry, Object, Str};
use crate::text::Span;
use crate::tools::kubernetes::difference::first_change;
use crate::tools::pulumi::awaited::{effective_waits, has_skip_await, skips_readiness};
use crate::tools::pulumi::precedence::Until;
use crate::tools::pulumi::replacement::forcing_paths;
use crate::tools::pulumi::skip_await::SkipAwait;
use crate::tools::pulumi::skipping::{
    background_delete, deletes_first, has_any, lingers, skip_readiness_only,
};
use crate::tools::pulumi::{keys, releases};

pub static RULE: Rule = Rule {
    id: "delete-skip-replace",
    topic: Topic::Timing,
    severity: Severity::Warning,
    is_about_value: false,
    summary: "A replacement would be created while the old object is still being deleted. It is a hint if nothing suggests a replacement.",
    explanation: r#"
On Namespaces, Pods, ReplicationControllers, DaemonSets, Deployments, StatefulSets and Jobs, `skipAwait: "true"` also
skips the wait on delete. Pulumi replaces an object with a fixed name by deleting the old object first. Without that wait,
it creates the new object while the old object is still being deleted. From pulumi-kubernetes 4.29.0, that create fails.
Before 4.29.0, it fails if a field conflicts, and otherwise updates the old object and reports success. Either way, no
object is left once the delete finishes.

```yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    pulumi.com/skipAwait: "true"
```

The finding is a warning for Jobs and Pods, which most edits replace, and for any kind with `deleteBeforeReplace`,
`replaceOnChanges` or the `delete` mode. There are two fixes:

- From 4.18.4, skip only the readiness wait, by waiting for `{.metadata.name}`. `pulumi refresh` then still runs the
  built-in readiness check.
- From 4.12.0, delete in the background. That frees the name at once, except for Pods, Namespaces and objects with finalizers.

No fix changes the name, since volume claims and other objects may depend on that name.

Where the [current edit](waits.md#risks-in-the-current-edit) forces a replacement, the warning is on the changed field.
"#,
};

pub const CHECKS: &[Check] = &[Check::ObjectEdit(check)];

fn check(subject: ObjectSubject, committed: Option<&Object>, findings: &mut Vec<Finding>) {
    let in_edit = committed.and_then(|committed| in_current_edit(subject, committed));
    findings.extend(in_edit.or_else(|| in_any_replacement(subject)));
}

/// Tells whether a replacement would be created while this object still exists.
fn would_race(subject: ObjectSubject) -> bool {
    let object = subject.object;
    if !object.is_whole() || !has_skip_await(object) {
        return false;
    }
    let is_in_the_way = deletes_first(object) || (object.has_own_name() && lingers(subject));
    effective_waits(subject).delete.until == Until::Skipped && is_in_the_way
}

/// Returns the resource's own `skipAwait` annotation, unless its `ConfigGroup` or `ConfigFile` skips the wait.
fn own_skip(object: &Object) -> Option<&Entry> {
    if object.skipped_by.is_some() { None } else { object.annotation(keys::SKIP_AWAIT).entry() }
}

fn skip_span(object: &Object) -> Option<Span> {
    own_skip(object)
        .map(|skip| skip.value.as_str().map_or(skip.value.span, Str::contents))
        .or(object.skipped_by)
}

/// Reports an edit that forces a replacement. A delete reads the deployed annotations, so the committed version
/// decides.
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
        "Remove `skipAwait`, and deploy that removal before this change"
    } else {
        "A delete reads the deployed annotations, so deploy the removal of `skipAwait`, or the new deletion policy, before this change"
    };
    let message = format!(
        "This change replaces the {} under the same name, and Pulumi does not wait for the old one to be deleted: {}. {advice}.",
        object.kind_name(),
        outcome(subject)
    );
    let finding = RULE.finding(changed, message);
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
        "Pulumi does not wait for the delete, and {occasion}, so a replacement is created while the old {} still exists: {}.",
        object.kind_name(),
        outcome(subject),
    );
    let mut remedies = [skip.and_then(|skip| keep_delete_wait(subject, skip)), background_delete(subject)]
        .into_iter()
        .flatten();
    let removal = "Remove `skipAwait`, so that Pulumi waits for the delete, and for readiness too".to_owned();
    let first = remedies.next().unwrap_or(Advice { sentence: removal, fix: None });
    let finding = RULE.finding(span, message).severity(severity).advise(first);
    Some(finding.fix(remedies.next().and_then(|other| other.fix)))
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
        format!(
            "{release} then fails, or updates the old object while it is being deleted, so no object is left"
        )
    } else {
        "the create then fails, or updates the old object while it is being deleted, so no object is left"
            .to_owned()
    }
}

fn keep_delete_wait(subject: ObjectSubject, skip: &Entry) -> Option<Advice> {
    if skips_readiness(subject) {
        skip_readiness_only(subject, skip)
    } else {
        Fix::removal(subject.object, skip).map(Advice::from)
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Severity;
    use crate::testing::{Fixture, annotated, manifest};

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
        annotated("Deployment", SKIP)
            .provider("4.28.0")
            .finds(RULE)
            .at(Severity::Hint)
            .says("no object is left");
    }

    #[test]
    fn the_advice_works_in_the_release_in_use() {
        annotated("Job", SKIP)
            .provider("4.16.0")
            .finds(RULE)
            .says("to `background`")
            .with_fix("Skip")
            .has_no_fix();
        annotated("Pod", SKIP).provider("4.16.0").finds(RULE).says("Remove `skipAwait`").has_no_fix();
        let program = r#"import * as k8s from "@pulumi/kubernetes";
new k8s.apps.v1.StatefulSet("db", { metadata: { name: "db", annotations: { "pulumi.com/skipAwait": "«true»" } } });"#;
        Fixture::named("a.ts", program)
            .provider("3.30.1")
            .finds(RULE)
            .says("Remove `skipAwait`")
            .has_no_fix();
        let namespace = annotated("Namespace", &format!("{SKIP}\na: b")).provider("3.30.1");
        namespace.finds(RULE).says("no readiness wait").becomes("a: b");
    }

    #[test]
    fn dependents_that_are_to_be_orphaned_stay_so() {
        let orphaning =
            annotated("StatefulSet", &format!("{SKIP}\npulumi.com/deletionPropagationPolicy: orphan"));
        orphaning.finds(RULE).with_fix("Delete in").has_no_fix();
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
