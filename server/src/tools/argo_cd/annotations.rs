//! Lists the annotations that decide order and deletion. Argo CD has many other keys under its domain.

use super::{hooks, options};
use crate::analysis::{Annotation, AnnotationTable, Scope, Since, ValueGrammar};
use crate::tools::helm::hooks::risk_of_becoming_hook;
use crate::tools::kubernetes::recreation::{RECREATION_LOSES_DATA, holds_data};

pub const SYNC_WAVE: &str = "argocd.argoproj.io/sync-wave";
pub const HOOK: &str = "argocd.argoproj.io/hook";

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        Annotation {
            key: SYNC_WAVE,
            summary: "Order within a sync",
            help: "A whole number in quotes. Argo CD applies waves from the lowest up, and waits for each to be healthy. \
                   The default is `helm.sh/hook-weight`, or else 0.",
            value: ValueGrammar::Integer { otherwise: "Argo CD uses `helm.sh/hook-weight`, or else wave 0" },
            synonyms: &["hook-weight", "wave", "sync-weight"],
            ..ARGO_CD
        },
        Annotation {
            key: HOOK,
            summary: "Run in a phase of the sync",
            help: "The phases in which Argo CD creates this object, with commas between them. Case matters. With no \
                   known phase, and no Helm hook that maps to a phase, Argo CD never applies the object.",
            value: ValueGrammar::Terms(&hooks::PHASES),
            synonyms: &["sync-hook"],
            risk_of_enabling: |subject, entry| risk_of_becoming_hook(subject.object, entry),
            ..ARGO_CD
        },
        Annotation {
            key: "argocd.argoproj.io/hook-delete-policy",
            summary: "When to delete the hook",
            help: "When Argo CD deletes this hook's object, with commas between the policies. Case matters. The \
                   default is `BeforeHookCreation`.",
            value: ValueGrammar::Terms(&hooks::DELETE_POLICIES),
            synonyms: &["hook-deletion-policy", "delete-policy", "hook-delete"],
            risk_of_enabling: |subject, entry| hooks::POLICIES.risk_of_enabling(subject.object, entry),
            ..ARGO_CD
        },
        Annotation {
            key: "argocd.argoproj.io/sync-options",
            summary: "How to apply, prune and delete",
            help: "How Argo CD applies, prunes and deletes this object, with commas between the options. Case matters.",
            value: ValueGrammar::Terms(&options::SYNC),
            risk_of_enabling: |subject, entry| {
                let forces = entry.value.text().is_none_or(|list| list.contains("Force=true"));
                (forces && holds_data(subject.object)).then(|| format!("{RECREATION_LOSES_DATA}."))
            },
            ..OPTIONS
        },
        Annotation {
            key: "argocd.argoproj.io/compare-options",
            summary: "How to look for drift",
            help: "How Argo CD compares the cluster with the repository, with commas between the options. Case matters.",
            value: ValueGrammar::Terms(&options::COMPARE),
            ..OPTIONS
        },
    ],
    domains: &["argocd.argoproj.io"],
    similar_domains: &["argocd.argoproj.io", "argocd.argoproj.com", "argoproj.io", "argocd.io"],
    invented: &[
        ("hook-retry", "Set a Job's `backoffLimit`, or the Application's `syncPolicy.retry`."),
        ("job-cleanup", "Use `argocd.argoproj.io/hook-delete-policy`."),
    ],
    is_widespread: true,
    ..AnnotationTable::EMPTY
};

const ARGO_CD: Annotation = Annotation { since: Since::Always("In Argo CD 2 and 3."), ..Annotation::PLAIN };

/// In a pod template, the options may be meant for the pods, which Argo CD may track by a label.
const OPTIONS: Annotation = Annotation { scope: |_| Scope::Possible, ..ARGO_CD };
