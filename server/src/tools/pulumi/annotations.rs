//! Lists the annotations that pulumi-kubernetes reads.

use super::awaited::{effective_waits, skips_readiness, waits_with_skip_await};
use super::deletion_policy::DeletionPolicy;
use super::precedence::{Decider, Until};
use super::skip_await::{self, READY_AT_ONCE};
use super::skipping::skipping_may_race;
use super::wait_grammar::wait_context;
use super::{helm_release, keys, kinds, releases};
use crate::analysis::{
    Annotation, AnnotationTable, Choice, Context, ObjectSubject, Scope, Since, ValueGrammar, Wait,
};
use crate::model::{Entry, Object, Version};
use crate::rules::finds_a_mistake;

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        WAIT_FOR,
        SKIP_AWAIT,
        TIMEOUT_SECONDS,
        DELETION_POLICY,
        REPLACE_UNREADY,
        PATCH_FORCE,
        PATCH_FIELD_MANAGER,
        AUTONAMED,
    ],
    domains: &["pulumi.com", "pulumi.io", "pulumi", "pulumi.kubernetes.io", "pulumi.k8s.io"],
    similar_domains: &["pulumi.com", "kubernetes.pulumi.com"],
    // The Pulumi Kubernetes Operator reads the first four names, and older providers wrote the others.
    closed_prefix: Some((
        "pulumi.com/",
        &[
            "reconciliation-request",
            "secrets",
            "stack-name",
            "component",
            "initialApiVersion",
            "revision-hash",
        ],
    )),
    options: &[
        "deleteBeforeReplace",
        "replaceOnChanges",
        "retainOnDelete",
        "customTimeouts",
        "ignoreChanges",
        "dependsOn",
        "deletedWith",
        "protect",
        "aliases",
        "import",
    ],
    ..AnnotationTable::EMPTY
};

const PULUMI: Annotation = Annotation {
    since: Since::Always("In every pulumi-kubernetes 4.x release, and in some earlier ones."),
    scope: where_pulumi_applies,
    ..Annotation::PLAIN
};

const fn since(version: Version) -> Since {
    Since::Release { version, in_use: releases::in_use, later_for: |_| None }
}

const WAIT_FOR: Annotation = Annotation {
    key: keys::WAIT_FOR,
    summary: "Wait for a condition or a field",
    help: "What Pulumi waits for on create and update: `condition=Type[=Status]`, `jsonpath={path}[=value]`, \
           or a JSON array of those, which must all hold.",
    value: ValueGrammar::Wait(wait_context),
    since: Since::Release {
        version: releases::WAIT_FOR,
        in_use: releases::in_use,
        later_for: over_a_built_in_wait,
    },
    synonyms: &["awaitFor"],
    shows_summary: true,
    overridden: |subject| skips_readiness(subject).then_some("`skipAwait` overrides it"),
    risk_of_enabling: risk_of_waiting,
    effect_here: wait_for_here,
    meaning: ready_at_once,
    ..PULUMI
};

const SKIP_AWAIT: Annotation = Annotation {
    key: keys::SKIP_AWAIT,
    summary: "Do not wait for readiness",
    help: "With exactly `\"true\"`, Pulumi does not wait for the object to be ready. It overrides `waitFor`.",
    value: ValueGrammar::List { choices: &skip_await::CHOICES, items: &["ready", "delete"] },
    synonyms: &["skipWait"],
    shows_summary: true,
    risk_of_enabling: risk_of_skipping,
    effect_here: skip_await_here,
    meaning: skip_await::meaning,
    ..PULUMI
};

const TIMEOUT_SECONDS: Annotation = Annotation {
    key: keys::TIMEOUT_SECONDS,
    summary: "How long to wait",
    help: "How long Pulumi waits, in whole seconds. `customTimeouts` overrides it.",
    value: ValueGrammar::Seconds { otherwise: "Pulumi ignores it and keeps its default" },
    synonyms: &["timeout", "timeoutSecs"],
    shows_summary: true,
    overridden: by_custom_timeouts,
    instead: helm_release::instead_of_timeout,
    effect_here: timeout_here,
    ..PULUMI
};

const DELETION_POLICY: Annotation = Annotation {
    key: keys::DELETION_POLICY,
    summary: "What a delete does to dependents",
    help: "What a delete does to dependents: `foreground` (the default), `background` or `orphan`.",
    value: ValueGrammar::Choice {
        choices: &[
            Choice::new(
                DeletionPolicy::Background.name(),
                "removes the object first, and its dependents afterwards",
            ),
            Choice::new(DeletionPolicy::Foreground.name(), "keeps the object until its dependents are gone"),
            Choice::new(DeletionPolicy::Orphan.name(), "leaves its dependents behind"),
        ],
        default: DeletionPolicy::Foreground.name(),
        otherwise: "Pulumi deletes in the foreground",
    },
    since: since(releases::DELETION_POLICY),
    synonyms: &["propagationPolicy", "deletionPropagation", "deletePropagationPolicy", "deletionPolicy"],
    shows_summary: true,
    ..PULUMI
};

const REPLACE_UNREADY: Annotation = Annotation {
    key: "pulumi.com/replaceUnready",
    summary: "Replace the Job if it did not succeed",
    help: "With exactly `\"true\"`, Pulumi replaces a Job that has not succeeded on the next update.",
    value: ValueGrammar::Flag,
    since: since(releases::REPLACE_UNREADY),
    scope: on_jobs,
    ..PULUMI
};

const PATCH_FORCE: Annotation = Annotation {
    key: keys::PATCH_FORCE,
    summary: "Take over conflicting fields",
    help: "With exactly `\"true\"`, server-side apply takes over fields that another manager owns.",
    value: ValueGrammar::Flag,
    ..PULUMI
};

const PATCH_FIELD_MANAGER: Annotation = Annotation {
    key: "pulumi.com/patchFieldManager",
    summary: "Name the field manager",
    help: "The name of the field manager that server-side apply uses.",
    synonyms: &["fieldManager"],
    ..PULUMI
};

const AUTONAMED: Annotation = Annotation {
    key: "pulumi.com/autonamed",
    summary: "Set by Pulumi",
    help: "Pulumi sets this on an object whose name it chose.",
    scope: |_| Scope::Unlikely,
    ..PULUMI
};

/// Returns the `waitFor` values that the provider will parse.
pub fn waits(subject: ObjectSubject<'_>) -> Vec<Wait<'_>> {
    let mut waits = Vec::new();
    for (node, text) in subject.object.annotation_values(keys::WAIT_FOR) {
        if !text.is_empty()
            && !WAIT_FOR.is_ignored_on(subject.object)
            && !skips_readiness(subject)
            && WAIT_FOR.too_old(subject).is_none()
        {
            waits.extend(Wait::read(wait_context(subject), node));
        }
    }
    waits
}

fn over_a_built_in_wait(object: &Object) -> Option<(Version, &'static str)> {
    kinds::has_built_in_wait(object.gvk()?).then_some((releases::WAIT_FOR_WINS, "uses its built-in wait"))
}

fn wait_for_here(subject: ObjectSubject) -> Option<&'static str> {
    match waits_with_skip_await(subject, "false").create.until {
        Until::BuiltIn => Some("it replaces the built-in wait"),
        Until::Nothing => Some("Pulumi would otherwise not wait"),
        _ => None,
    }
}

fn risk_of_waiting(subject: ObjectSubject, entry: &Entry) -> Option<String> {
    let wait = Wait::read(wait_context(subject), &entry.value)?;
    let is_weaker = wait.traced().any(|traced| wait.context.weakens_built_in_wait(traced.text));
    let risk = if finds_a_mistake(&wait) {
        "The annotation's value does not work as written, so correct the value first, or remove the annotation."
    } else if is_weaker {
        "The annotation's value checks less than the built-in wait that it would replace, so it is better to remove the annotation."
    } else {
        return None;
    };
    Some(risk.to_owned())
}

fn risk_of_skipping(subject: ObjectSubject, entry: &Entry) -> Option<String> {
    let skips = entry.value.text() == Some("true") || entry.value.as_bool() == Some(true);
    let risk = "The annotation would then skip the wait on delete too, so a replacement would race the delete of the old object.";
    (skips && skipping_may_race(subject)).then(|| risk.to_owned())
}

fn ready_at_once(value: &str, _: &Context) -> Option<String> {
    let meaning = "holds as soon as the controller has seen the object. The delete is still awaited, and a refresh \
                   still runs the built-in check";
    (value == READY_AT_ONCE).then(|| meaning.to_owned())
}

fn skip_await_here(subject: ObjectSubject) -> Option<&'static str> {
    match waits_with_skip_await(subject, "true").delete.until {
        Until::Skipped => Some("it also skips the wait on delete"),
        Until::Gone(_) => Some("the delete is still awaited"),
        _ => None,
    }
}

fn by_custom_timeouts(subject: ObjectSubject) -> Option<&'static str> {
    let sets_all = effective_waits(subject)
        .all()
        .iter()
        .all(|wait| matches!(wait.timeout, Some((_, Decider::CustomTimeouts))));
    sets_all.then_some("`customTimeouts` sets the create, update and delete timeouts")
}

fn timeout_here(subject: ObjectSubject) -> Option<&'static str> {
    let is_fixed = matches!(effective_waits(subject).create.timeout, Some((_, Decider::FixedLimit)));
    is_fixed.then_some(
        "the built-in wait has a fixed limit, so this timeout applies only to the delete and to a `waitFor`",
    )
}

fn on_jobs(object: &Object) -> Scope {
    match object.gvk() {
        Some(gvk) if !gvk.is_job() => {
            Scope::Ignored(format!("Pulumi replaces only unready Jobs, not this {}", gvk.kind))
        }
        _ => where_pulumi_applies(object),
    }
}

fn where_pulumi_applies(object: &Object) -> Scope {
    if object.applied_through.is_some() {
        return Scope::Ignored("Helm applies a Release's objects, and Pulumi never sees them".to_owned());
    }
    Scope::Counts
}

#[cfg(test)]
mod tests {
    use crate::testing::{annotated, manifest};

    #[test]
    fn no_fix_turns_on_a_value_that_would_hang_or_race() {
        for (kind, key, misspelt, value, harm) in [
            ("Deployment", "waitFor", "wait-for", "condition=Ready", "does not work"),
            ("Deployment", "waitFor", "waitfor", "condition=Available", "checks less"),
            ("Widget", "waitFor", "waitfor", "nonsense", "does not work"),
            ("Job", "skipAwait", "skip-await", "'true'", "race"),
        ] {
            annotated(kind, &format!("«pulumi.com/{misspelt}»: {value}"))
                .finds("annotation-unknown")
                .says(harm)
                .has_no_fix();
            manifest(kind, &format!("metadata:\n  name: a\n  labels:\n    «pulumi.com/{key}»: {value}"))
                .finds("annotation-misplaced")
                .says(harm)
                .has_no_fix();
        }
    }
}
