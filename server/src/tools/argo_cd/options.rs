//! Lists Argo CD's sync and compare options, and says where each is read.

use crate::analysis::{Choice, Consequence, Severity, Terms, UnknownTerm};
use crate::model::Object;
use crate::tools::kubernetes::recreation;

pub static SYNC: Terms = Terms {
    choices: &[
        Choice::new("Prune=false", "keeps the object when the repository no longer has it"),
        Choice::new("Prune=confirm", "prunes the object only after someone confirms"),
        Choice::new("Delete=false", "keeps the object when its Application is deleted"),
        Choice::new("Delete=confirm", "deletes the object with its Application only after someone confirms"),
        Choice::new("PruneLast=true", "prunes the object after everything else is healthy"),
        Choice::new("SkipDryRunOnMissingResource=true", "skips the dry run while the kind is not installed"),
        Choice::new("ServerSideApply=true", "uses server-side apply"),
        Choice::new("ServerSideApply=false", "uses client-side apply, whatever the Application says"),
        Choice::new("Replace=true", "replaces the object instead of applying it"),
        Choice::new("Force=true", "lets the sync delete the object and create it again"),
        Choice::new("Validate=false", "skips validation against the schema"),
        Choice::new("CreateNamespace=true", "creates the destination namespace"),
        Choice::new("ApplyOutOfSyncOnly=true", "applies only what differs"),
        Choice::new("FailOnSharedResource=true", "fails on an object of another Application"),
        Choice::new("RespectIgnoreDifferences=true", "leaves ignored fields as they are"),
        Choice::new("PrunePropagationPolicy=background", "prunes dependents afterwards"),
        Choice::new("PrunePropagationPolicy=foreground", "prunes dependents first"),
        Choice::new("PrunePropagationPolicy=orphan", "leaves dependents behind"),
        Choice::new("ClientSideApplyMigration=false", "leaves the old field manager in place"),
    ],
    harmless: &[
        "Prune=true",
        "Delete=true",
        "PruneLast=false",
        "SkipDryRunOnMissingResource=false",
        "Replace=false",
        "Force=false",
        "Validate=true",
        "CreateNamespace=false",
        "ApplyOutOfSyncOnly=false",
        "FailOnSharedResource=false",
        "RespectIgnoreDifferences=false",
        "ClientSideApplyMigration=true",
    ],
    synonyms: &[
        ("PruneLast", "PruneLast=true"),
        ("SkipDryRunOnMissingResource", "SkipDryRunOnMissingResource=true"),
        ("ServerSideApply", "ServerSideApply=true"),
        ("Replace", "Replace=true"),
        ("Force", "Force=true"),
    ],
    is_list: true,
    unknown: |term| {
        let forces = term.meant.is_some_and(|meant| meant.contains("Force=true"));
        Some(unknown(term)?.remedy(recreation::remedy(term.subject.object, forces)))
    },
    ignored: only_in_sync_policy,
    ..Terms::WORD
};

pub static COMPARE: Terms = Terms {
    choices: &[
        Choice::new(
            "IgnoreExtraneous",
            "keeps the Application in sync when the repository lacks this object",
        ),
        Choice::new("ServerSideDiff=true", "compares with the result of a server-side dry run"),
        Choice::new("ServerSideDiff=false", "compares without a server-side dry run"),
        Choice::new("IncludeMutationWebhook=true", "counts what webhooks change in that dry run"),
    ],
    harmless: &["IncludeMutationWebhook=false"],
    synonyms: &[("IgnoreExtraneous=true", "IgnoreExtraneous"), ("ServerSideDiff", "ServerSideDiff=true")],
    is_list: true,
    unknown,
    ignored: only_on_application,
    ..Terms::WORD
};

/// Says what an unknown item does: Argo CD skips it. An item that resembles no known term may be from a newer release.
pub fn unknown(term: &UnknownTerm) -> Option<Consequence> {
    if term.text.is_empty() {
        return None;
    }
    Some(match term.meant {
        Some(_) => {
            Consequence::new(Severity::Warning, "is ignored, because Argo CD knows only the exact spelling")
        }
        None => Consequence::new(Severity::Info, "is ignored by Argo CD 3.5"),
    })
}

fn only_in_sync_policy(_: &Object, option: &str) -> Option<&'static str> {
    let is_application_option = matches!(
        option,
        "CreateNamespace=true"
            | "ApplyOutOfSyncOnly=true"
            | "FailOnSharedResource=true"
            | "RespectIgnoreDifferences=true"
            | "PrunePropagationPolicy=background"
            | "PrunePropagationPolicy=foreground"
            | "PrunePropagationPolicy=orphan"
            | "ClientSideApplyMigration=false"
    );
    is_application_option
        .then_some("Argo CD reads it only from an Application's `spec.syncPolicy.syncOptions`")
}

/// Says why a compare option is ignored outside an Application. `IgnoreExtraneous` is read on every object, even on an
/// Application, which another Application may deploy.
fn only_on_application(object: &Object, option: &str) -> Option<&'static str> {
    let is_application_option =
        matches!(option, "ServerSideDiff=true" | "ServerSideDiff=false" | "IncludeMutationWebhook=true");
    (is_application_option && object.gvk()?.id() != ("argoproj.io", "Application"))
        .then_some("Argo CD reads it only from an Application's own annotations")
}
