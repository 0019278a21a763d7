use super::{Finding, Fix, Rule, Severity, Subject};
use crate::model::{ANNOTATIONS, Edit, Entry, Lookup, Node, Origin, Resource, Str};
use crate::runtime::annotation::{DeletionPolicy, Key};
use crate::runtime::releases;
use crate::runtime::replacement::forcing_paths;
use crate::runtime::skip_await::SkipAwait;
use crate::runtime::waits::Until;
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "delete-skip-replace",
    severity: Severity::Warning,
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
    check: Some(check),
};

fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    findings.extend(in_current_edit(subject).or_else(|| in_any_replacement(subject)));
}

fn deletes_first(resource: &Resource) -> bool {
    resource.option("deleteBeforeReplace").node().and_then(Node::as_bool) == Some(true)
}

/// Whether a replacement would be created while this object is still there.
fn would_race(subject: &Subject) -> bool {
    let resource = subject.resource;
    let is_in_the_way = deletes_first(resource) || (resource.fixed_name().is_some() && lingers(subject));
    resource.is_whole() && subject.waits().delete.until == Until::Skipped && is_in_the_way
}

/// The resource's own `skipAwait`, unless its group sets that.
fn own_skip(resource: &Resource) -> Option<&Entry> {
    resource.annotation(Key::SkipAwait).entry().filter(|_| resource.skipped_by.is_none())
}

fn skip_span(resource: &Resource) -> Option<Span> {
    own_skip(resource)
        .map(|skip| skip.value.as_str().map_or(skip.value.span, Str::contents))
        .or(resource.skipped_by)
}

/// A delete reads the deployed annotations, so the committed ones decide.
fn in_current_edit(subject: &Subject) -> Option<Finding> {
    let (resource, committed) = (subject.resource, subject.committed().filter(would_race)?);
    if resource.address()? != committed.resource.address()?
        || matches!(subject.waits().delete.until, Until::NotDeleted)
    {
        return None;
    }
    let changed = forcing_paths(resource.gvk()?)
        .iter()
        .find_map(|path| resource.body.change_from(&committed.resource.body, path))?;
    let advice = match would_race(subject) {
        true => "Remove `skipAwait`, and deploy that removal first",
        false => {
            "A delete reads the deployed annotations, so deploy the removal of `skipAwait`, or the new policy, first"
        }
    };
    let message = format!(
        "This change replaces the {} under the same name, and its delete is not awaited: {}. {advice}.",
        resource.kind_name(),
        outcome(subject)
    );
    let finding =
        RULE.finding(changed, message).fix(auto_name(resource).filter(|_| !deletes_first(resource)));
    Some(match skip_span(resource) {
        Some(span) => finding.related(span, "The committed `skipAwait` skips the wait on delete."),
        None => {
            let metadata =
                resource.body.lookup(&ANNOTATIONS).entry().or(resource.body.lookup(&["metadata"]).entry())?;
            finding.related(metadata.key.span, "The committed version has `skipAwait` here.")
        }
    })
}

fn in_any_replacement(subject: &Subject) -> Option<Finding> {
    let resource = subject.resource;
    let (skip, span) = (own_skip(resource), skip_span(resource).filter(|_| would_race(subject))?);
    let (severity, occasion) = match replacement_cause(resource, skip) {
        _ if deletes_first(resource) => (Severity::Warning, "`deleteBeforeReplace` is set".to_owned()),
        Some(cause) => (Severity::Warning, cause),
        None => (Severity::Hint, "the name is fixed".to_owned()),
    };
    let message = format!(
        "The delete is not awaited and {occasion}, so a replacement is created while the old {} is still there: {}. \
         Skip only the readiness wait instead.",
        resource.kind_name(),
        outcome(subject),
    );
    let finding = RULE
        .finding(span, message)
        .severity(severity)
        .fix(skip.and_then(|skip| keep_delete_wait(subject, skip)));
    Some(if deletes_first(resource) {
        finding
    } else {
        finding.fix(background_delete(subject)).fix(auto_name(resource))
    })
}

fn has_any(list: Lookup) -> bool {
    list.node().is_some_and(|list| {
        list.as_str().is_some() || list.items().iter().any(|item| item.as_str().is_some())
    })
}

fn always_lingers(resource: &Resource) -> bool {
    resource.gvk().is_some_and(|gvk| gvk.always_lingers())
        || has_any(resource.body.lookup(&["metadata", "finalizers"]))
}

fn lingers(subject: &Subject) -> bool {
    always_lingers(subject.resource)
        || subject.waits().policy.is_some_and(|policy| policy != DeletionPolicy::Background)
}

fn replacement_cause(resource: &Resource, skip: Option<&Entry>) -> Option<String> {
    if resource.gvk().is_some_and(|gvk| gvk.is_job() || gvk.is_pod()) {
        return Some(format!("most edits replace a {}", resource.kind_name()));
    }
    if has_any(resource.option("replaceOnChanges")) {
        return Some("`replaceOnChanges` is set".to_owned());
    }
    matches!(SkipAwait::parse(skip?.value.text()?), Ok(SkipAwait::Modes { .. }))
        .then(|| "the name is fixed".to_owned())
}

fn outcome(subject: &Subject) -> String {
    let (provider, name) = (subject.context.provider(), subject.context.provider_name());
    match (provider.all_from(releases::STRICT_CREATE), provider.all_before(releases::STRICT_CREATE)) {
        (true, _) => format!("{name} then fails with \"object is being deleted\""),
        (_, true) => format!("{name} then updates the dying object, and loses it"),
        _ => "it then fails, or is lost with the old one".to_owned(),
    }
}

fn keep_delete_wait(subject: &Subject, skip: &Entry) -> Option<Fix> {
    if subject.skips_readiness() { subject.skip_readiness_only(skip) } else { subject.removal(skip) }
}

fn background_delete(subject: &Subject) -> Option<Fix> {
    let frees_name =
        !always_lingers(subject.resource) && subject.context.provider().all_from(releases::DELETION_POLICY);
    let edit = subject
        .put(Key::DeletionPropagationPolicy, DeletionPolicy::Background.name())
        .filter(|_| frees_name)?;
    Some(Fix::new("Delete in the background", [edit]))
}

/// Only a program's own resources can be named by Pulumi. `generateName` fails under server-side apply.
fn auto_name(resource: &Resource) -> Option<Fix> {
    let name =
        resource.body.lookup(&["metadata", "name"]).entry().filter(|_| resource.origin == Origin::Program)?;
    Some(Fix::new("Let Pulumi name it", [Edit::remove(&resource.body, name)?]))
}

#[cfg(test)]
mod tests {
    use crate::rules::Severity;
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
