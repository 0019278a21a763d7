//! Lists the Flux annotations that people write. Flux itself writes others under the same domains.

use crate::analysis::{
    Annotation, AnnotationTable, AsLabel, Choice, Consequence, Severity, Since, Terms, UnknownTerm,
    ValueGrammar,
};
use crate::tools::kubernetes::recreation::{self, RECREATION_LOSES_DATA, holds_data};

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/prune",
            summary: "Keep the object",
            help: "With `disabled`, Flux never deletes this object.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("disabled", "keeps the object when the source no longer has it")],
                unknown: |term| ignored(term, "enabled", "is ignored, so Flux may still prune this object"),
                ..OFF_SWITCH
            }),
            ..FLUX
        },
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/reconcile",
            summary: "Leave the object alone",
            help: "With `disabled`, Flux neither applies nor prunes this object.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("disabled", "stops Flux from changing the object")],
                unknown: |term| ignored(term, "enabled", "is ignored, so Flux still applies this object"),
                ..OFF_SWITCH
            }),
            ..FLUX
        },
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/force",
            summary: "Recreate on an immutable change",
            help: "With `enabled`, Flux deletes this object and creates it again when an immutable field changes.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("enabled", "recreates the object when it cannot be patched")],
                harmless: &["disabled"],
                unknown: |term| {
                    let found = ignored(
                        term,
                        "disabled",
                        "is ignored, so it does not make Flux recreate this object",
                    );
                    Some(
                        found?.remedy(recreation::remedy(term.subject.object, term.meant == Some("enabled"))),
                    )
                },
                ..OFF_SWITCH
            }),
            risk_of_enabling: |subject, _| {
                holds_data(subject.object).then(|| format!("{RECREATION_LOSES_DATA}."))
            },
            ..FLUX
        },
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/ssa",
            summary: "How to apply",
            help: "How Flux applies this object. The default is `Override`.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[
                    Choice::new("Merge", "keeps the fields that kubectl added"),
                    Choice::new("IfNotPresent", "creates the object, and never updates it"),
                    Choice::new("Ignore", "never applies the object"),
                    Choice::new("Override", "undoes what kubectl changed, as is the default"),
                ],
                ignores_case: true,
                unknown: |term| ignored(term, "Override", "is ignored, so Flux applies this object as usual"),
                ..Terms::WORD
            }),
            ..FLUX
        },
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/substitute",
            summary: "Leave variables as written",
            help: "With exactly `disabled`, Flux substitutes no variables in this object.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("disabled", "leaves each `${…}` as it is written")],
                ignores_case: false,
                unknown: |term| {
                    ignored(term, "enabled", "is ignored, so Flux may still substitute variables here")
                },
                ..OFF_SWITCH
            }),
            ..FLUX
        },
        Annotation {
            key: "kustomize.toolkit.fluxcd.io/decrypt",
            summary: "Leave the object encrypted",
            help: "With `disabled`, Flux does not decrypt this object with SOPS.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("disabled", "skips decryption")],
                unknown: |term| ignored(term, "enabled", "is ignored, so Flux may still decrypt this object"),
                ..OFF_SWITCH
            }),
            since: Since::Always("Only as an annotation. Early releases of Flux 2 ignore it."),
            ..Annotation::PLAIN
        },
        Annotation {
            key: "helm.toolkit.fluxcd.io/driftDetection",
            summary: "Allow drift",
            help: "With `disabled`, a HelmRelease's drift detection skips this object.",
            value: ValueGrammar::Terms(&Terms {
                choices: &[Choice::new("disabled", "lets the object differ from the release")],
                unknown: |term| {
                    ignored(term, "enabled", "is ignored, so drift detection still covers this object")
                },
                ..OFF_SWITCH
            }),
            ..FLUX
        },
    ],
    domains: &["kustomize.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io"],
    similar_domains: &[
        "kustomize.toolkit.fluxcd.io",
        "helm.toolkit.fluxcd.io",
        "kustomization.toolkit.fluxcd.io",
        "kustomize.fluxcd.io",
        "toolkit.fluxcd.io",
    ],
    is_widespread: true,
    ..AnnotationTable::EMPTY
};

const FLUX: Annotation = Annotation {
    since: Since::Always("In Flux 2, as an annotation or a label."),
    as_label: AsLabel::Read,
    ..Annotation::PLAIN
};

const OFF_SWITCH: Terms = Terms {
    harmless: &["enabled"],
    synonyms: &[
        ("false", "disabled"),
        ("no", "disabled"),
        ("off", "disabled"),
        ("true", "enabled"),
        ("yes", "enabled"),
        ("on", "enabled"),
    ],
    ignores_case: true,
    ..Terms::WORD
};

/// Says what an ignored term does. The finding is only an info if the author meant the default, which applies anyway.
fn ignored(term: &UnknownTerm, default: &str, effect: &'static str) -> Option<Consequence> {
    let severity = if term.meant == Some(default) { Severity::Info } else { Severity::Warning };
    (!term.text.is_empty()).then(|| Consequence::new(severity, effect))
}
