//! Lists the phases of an Argo CD hook, and the policies that delete a hook.

use super::options;
use crate::analysis::{Choice, Consequence, Severity, Terms, UnknownTerm};
use crate::model::Object;
use crate::text::is_placeholder;
use crate::tools::helm::{self, hooks::DeletePolicies};

pub static PHASES: Terms = Terms {
    choices: &[
        Choice::new("PreSync", "runs before the other objects are applied"),
        Choice::new("Sync", "runs along with the other objects"),
        Choice::new("PostSync", "runs once the other objects are applied and healthy"),
        Choice::new("SyncFail", "runs when the sync fails"),
        Choice::new("PreDelete", "runs before the Application's objects are deleted, since Argo CD 3.3"),
        Choice::new("PostDelete", "runs after the Application's objects are deleted, since Argo CD 2.10"),
        Choice::new("Skip", "keeps the object from being applied"),
    ],
    synonyms: &[
        ("pre-install", "PreSync"),
        ("pre-upgrade", "PreSync"),
        ("post-install", "PostSync"),
        ("post-upgrade", "PostSync"),
    ],
    is_list: true,
    unknown: unknown_phase,
    ..Terms::WORD
};

pub static DELETE_POLICIES: Terms = Terms {
    choices: &[
        Choice::new("BeforeHookCreation", "deletes the last run's object before the next run"),
        Choice::new("HookSucceeded", "deletes the object after the hook succeeds"),
        Choice::new("HookFailed", "deletes the object after the hook fails"),
    ],
    synonyms: &[
        ("HookSuccess", "HookSucceeded"),
        ("HookFailure", "HookFailed"),
        ("BeforeHookCreate", "BeforeHookCreation"),
    ],
    is_list: true,
    unknown: |term| Some(options::unknown(term)?.remedy(POLICIES.remedy(term))),
    ..Terms::WORD
};

pub static POLICIES: DeletePolicies = DeletePolicies {
    terms: &DELETE_POLICIES,
    before_creation: "BeforeHookCreation",
    on_success: "HookSucceeded",
};

/// Argo CD maps these Helm hooks to its own phases. It matches their names exactly.
const HELM_HOOKS: [&str; 6] =
    ["pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete"];

fn unknown_phase(term: &UnknownTerm) -> Option<Consequence> {
    let object = term.subject.object;
    if term.is_beside_known || may_have_helm_phase(object) {
        return options::unknown(term);
    }
    if term.meant.is_none() && may_be_newer(term.text) {
        let effect = "is not a hook phase in Argo CD 3.5, which would never apply this object";
        return Some(Consequence::new(Severity::Info, effect));
    }
    Some(Consequence::new(Severity::Error, "is not a hook phase, so Argo CD never applies this object"))
}

/// Tells whether the object may have a Helm hook, which Argo CD uses when no phase is valid. A chart or a base may add
/// one.
fn may_have_helm_phase(object: &Object) -> bool {
    let hooks = object.annotation(helm::HOOK_KEY);
    let has_phase =
        |list: &str| is_placeholder(list) || list.split(',').any(|hook| HELM_HOOKS.contains(&hook.trim()));
    !object.is_whole() || (!hooks.is_unset() && hooks.text().is_none_or(has_phase))
}

/// Tells whether `text` is named like a phase, and so may be a phase of a newer release.
fn may_be_newer(text: &str) -> bool {
    let rest = ["Pre", "Post", "Sync"].iter().find_map(|start| text.strip_prefix(start));
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest.chars().all(char::is_alphabetic))
}
