//! Lists the Crossplane annotations that people write. Crossplane itself writes many others under its domain.

use crate::analysis::{Annotation, AnnotationTable, AsLabel, Scope, Since, ValueGrammar};
use crate::catalog::managed;
use crate::model::Object;

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        Annotation {
            key: "crossplane.io/external-name",
            summary: "The resource's name in the cloud",
            help: "The name or id of the external resource. Set it to choose that name, or to adopt a resource that exists.",
            since: Since::Always("In every release."),
            as_label: AsLabel::Copied,
            ..CROSSPLANE
        },
        Annotation {
            key: "crossplane.io/paused",
            summary: "Stop reconciling",
            help: "With exactly `\"true\"`, Crossplane leaves this resource alone, and does not delete it either.",
            value: ValueGrammar::Flag,
            since: Since::Always("Since Crossplane 1.10."),
            ..CROSSPLANE
        },
        Annotation {
            key: "crossplane.io/poll-interval",
            summary: "How often to look for drift",
            help: "How often this resource is compared with the cloud, as a Go duration. An interval below the provider's \
                   minimum is raised to that minimum.",
            value: ValueGrammar::Interval { otherwise: "Crossplane ignores it and keeps its usual interval" },
            ..CROSSPLANE
        },
        Annotation {
            key: "crossplane.io/reconcile-requested-at",
            summary: "Reconcile now",
            help: "Crossplane reconciles this resource at once whenever the value changes. A timestamp is a good value.",
            ..CROSSPLANE
        },
    ],
    domains: &["crossplane.io"],
    similar_domains: &["crossplane.io", "crossplane.com", "crossplane"],
    ..AnnotationTable::EMPTY
};

const CROSSPLANE: Annotation = Annotation {
    since: Since::Always("Read by controllers that are built on crossplane-runtime 2.3.0 or later."),
    scope: on_crossplanes_kinds,
    ..Annotation::PLAIN
};

/// Says whether Crossplane reads its annotations on `object`. Any custom kind may be a composite or a claim.
fn on_crossplanes_kinds(object: &Object) -> Scope {
    let selects_composition = ["compositionRef", "compositionSelector", "crossplane"]
        .iter()
        .any(|key| !object.body.all_at(&["spec", key]).is_empty());
    if managed::is_managed(object) || selects_composition { Scope::Counts } else { Scope::Possible }
}
