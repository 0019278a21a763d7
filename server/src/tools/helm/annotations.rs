//! Lists the annotations that Helm 3 and 4 read from a chart's objects.

use super::hooks::{DeletePolicies, risk_of_becoming_hook, runs_once};
use crate::analysis::{
    Annotation, AnnotationTable, Choice, Consequence, ObjectSubject, Remedy, Severity, Since, Stray, Terms,
    UnknownTerm, ValueGrammar,
};
use crate::model::Origin;

pub const HOOK_KEY: &str = "helm.sh/hook";

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        Annotation {
            key: HOOK_KEY,
            summary: "Run at a step of the release",
            help: "The steps at which Helm creates this object, with commas between them. A hook is not part of the \
                   release, so an uninstall leaves it. If any item is unknown or empty, Helm never deploys the object.",
            value: ValueGrammar::Terms(&HOOKS),
            risk_of_enabling: |subject, entry| risk_of_becoming_hook(subject.object, entry),
            ..HELM
        },
        Annotation {
            key: "helm.sh/hook-weight",
            summary: "Order among the hooks",
            help: "A whole number in quotes. The hooks of one step run from the lowest weight up, and the default is 0.",
            value: ValueGrammar::Integer { otherwise: "Helm gives this hook the weight 0" },
            synonyms: &["weight"],
            ..HELM
        },
        Annotation {
            key: "helm.sh/hook-delete-policy",
            summary: "When to delete the hook",
            help: "When Helm deletes this hook's object, with commas between the policies. Any list replaces the \
                   default, `before-hook-creation`.",
            value: ValueGrammar::Terms(&DELETE_POLICIES),
            synonyms: &["hook-deletion-policy", "delete-policy", "hook-delete"],
            risk_of_enabling: |subject, entry| POLICIES.risk_of_enabling(subject.object, entry),
            overridden: without_hook,
            ..HELM
        },
        Annotation {
            key: "helm.sh/hook-output-log-policy",
            summary: "When to print the hook's logs",
            help: "When Helm prints the logs of this hook's pods, with commas between the policies.",
            value: ValueGrammar::Terms(&LOG_POLICIES),
            since: Since::Always("Early releases of Helm 3 ignore it."),
            overridden: without_hook,
            ..HELM
        },
        Annotation {
            key: "helm.sh/resource-policy",
            summary: "Keep the object",
            help: "With exactly `keep`, Helm leaves this object when the release is uninstalled or no longer has it. \
                   To have it deleted, leave the annotation out.",
            value: ValueGrammar::Terms(&RESOURCE_POLICY),
            ..HELM
        },
    ],
    domains: &["helm.sh"],
    similar_domains: &["helm.sh", "helm.io", "meta.helm.sh"],
    is_widespread: true,
    ..AnnotationTable::EMPTY
};

const HELM: Annotation = Annotation { since: Since::Always("In Helm 3 and 4."), ..Annotation::PLAIN };

const LIST: Terms = Terms { is_list: true, ignores_case: true, reads_null: is_template, ..Terms::WORD };

static POLICIES: DeletePolicies = DeletePolicies {
    terms: &DELETE_POLICIES,
    before_creation: "before-hook-creation",
    on_success: "hook-succeeded",
};

static HOOKS: Terms = Terms {
    choices: &[
        Choice::new("pre-install", "runs before an install creates the other objects"),
        Choice::new("post-install", "runs after an install has created the other objects"),
        Choice::new("pre-upgrade", "runs before an upgrade changes anything"),
        Choice::new("post-upgrade", "runs after an upgrade"),
        Choice::new("pre-delete", "runs before an uninstall deletes anything"),
        Choice::new("post-delete", "runs after an uninstall"),
        Choice::new("pre-rollback", "runs before a rollback changes anything"),
        Choice::new("post-rollback", "runs after a rollback"),
        Choice::new("test", "runs with `helm test`"),
    ],
    harmless: &["test-success"],
    synonyms: &[
        ("pre-uninstall", "pre-delete"),
        ("post-uninstall", "post-delete"),
        ("pre-update", "pre-upgrade"),
        ("post-update", "post-upgrade"),
    ],
    unknown: unknown_hook,
    ..LIST
};

static DELETE_POLICIES: Terms = Terms {
    choices: &[
        Choice::new("before-hook-creation", "deletes the last run's object before the next run"),
        Choice::new("hook-succeeded", "deletes the object after the hook succeeds"),
        Choice::new("hook-failed", "deletes the object after the hook fails"),
    ],
    synonyms: &[
        ("hook-success", "hook-succeeded"),
        ("hook-failure", "hook-failed"),
        ("before-hook-create", "before-hook-creation"),
    ],
    unknown: |term| {
        let is_hook = term.subject.object.annotations().any(|entry| entry.key.ends_with("/hook"));
        if term.text == "keep" && !is_hook {
            let advice =
                Remedy::Advice("To keep this object, write `helm.sh/resource-policy: keep`".to_owned());
            return Some(
                Consequence::new(Severity::Warning, "is not a delete policy, so Helm ignores it")
                    .remedy(advice),
            );
        }
        let effect = if term.is_beside_known {
            "is not a delete policy, so Helm ignores it"
        } else {
            "is not a delete policy, but it still replaces the default policy, so Helm never deletes this hook's object"
        };
        let remedy = if term.list.is_empty() { Remedy::Remove } else { POLICIES.remedy(term) };
        (!term.text.is_empty() || !term.is_beside_known)
            .then(|| Consequence::new(Severity::Warning, effect).remedy(remedy))
    },
    ..LIST
};

static LOG_POLICIES: Terms = Terms {
    choices: &[
        Choice::new("hook-failed", "prints the logs after the hook fails"),
        Choice::new("hook-succeeded", "prints the logs after the hook succeeds"),
    ],
    synonyms: &[("hook-success", "hook-succeeded"), ("hook-failure", "hook-failed")],
    unknown: |term| {
        (!term.text.is_empty())
            .then(|| Consequence::new(Severity::Warning, "is not a log policy, so Helm ignores it"))
    },
    ..LIST
};

static RESOURCE_POLICY: Terms = Terms {
    choices: &[Choice::new("keep", "keeps the object through an uninstall, and an upgrade that drops it")],
    reads_null: is_template,
    unknown: |term| {
        let effect = "is not exactly `keep`, so an upgrade that drops this object deletes it, while an uninstall \
                      still leaves it";
        let remedy = match term.meant {
            Some(_) => Remedy::Nearest,
            None => {
                Remedy::Advice("Write `keep`, or remove the annotation to have the object deleted".to_owned())
            }
        };
        Some(Consequence::new(Severity::Warning, effect).remedy(remedy))
    },
    ..Terms::WORD
};

fn is_under(subject: ObjectSubject, name: &str) -> bool {
    subject.context.file.folder().iter().any(|folder| folder == name)
}

/// Tells whether the object is in a chart's templates. Elsewhere, as in a chart's values or a patch, a null removes the
/// key.
fn is_template(subject: ObjectSubject) -> bool {
    subject.object.origin == Origin::Manifest && is_under(subject, "templates")
}

fn unknown_hook(term: &UnknownTerm) -> Option<Consequence> {
    let helm_2_advice = advice_for_helm_2_hook(term.text);
    // Helm reads no hooks in `crds`, and many manifests outside any chart still carry Helm 2's hooks.
    if (helm_2_advice.is_some() || is_under(term.subject, "crds")) && !is_under(term.subject, "templates") {
        return None;
    }
    if let Some(advice) = helm_2_advice {
        let effect = "was a hook only in Helm 2, so Helm 3 and 4 never deploy this object";
        return Some(Consequence::new(Severity::Error, effect).remedy(Remedy::Advice(advice.to_owned())));
    }
    // A Job that is not a hook runs only once, and a change to it fails the upgrade.
    let is_ordinary =
        term.list.is_empty() && term.subject.object.gvk().is_some() && !runs_once(term.subject.object);
    let remedy = if is_ordinary { Remedy::Remove } else { Remedy::Nearest };
    Some(
        Consequence::new(Severity::Error, "is not a Helm hook, so Helm never deploys this object")
            .remedy(remedy),
    )
}

fn advice_for_helm_2_hook(hook: &str) -> Option<&'static str> {
    match &*hook.to_ascii_lowercase() {
        // `pre-install` comes too late: Helm looks up the kinds of all templates before it runs a hook.
        "crd-install" => Some(
            "Move the object to `crds/`, which Helm applies first on an install, and skips on an upgrade",
        ),
        "test-failure" => Some("Write `test`, and have the container succeed where it used to fail"),
        _ => None,
    }
}

/// Returns the reason why a hook's policy has no effect, if the object is certainly not a hook.
fn without_hook(subject: ObjectSubject) -> Option<&'static str> {
    let object = subject.object;
    // Argo CD applies Helm's policies to its own hooks, and a misspelt key has its own finding.
    let may_be_hook =
        |key: &str| key.ends_with("/hook") || TABLE.classify(key) == Some(Stray::Misspelt(HOOK_KEY));
    let is_certain = object.origin == Origin::Manifest && object.annotation(HOOK_KEY).is_unset();
    if !is_certain || object.annotations().any(|entry| may_be_hook(&entry.key)) {
        return None;
    }
    // The hook may be in a base or a patch.
    (!subject.context.may_be_kustomized()).then_some("this object has no `helm.sh/hook`")
}
