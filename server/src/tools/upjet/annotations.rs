use crate::analysis::{Annotation, AnnotationTable, Proposal, Scope, Since, ValueGrammar};
use crate::catalog::managed;
use crate::model::Object;

pub const RUNTIME: &str = "upjet provider";

pub static TABLE: AnnotationTable = AnnotationTable {
    rows: &[
        Annotation { key: "upjet.crossplane.io/create-timeout", summary: "Timeout for create", ..TIMEOUT },
        Annotation { key: "upjet.crossplane.io/read-timeout", summary: "Timeout for read", ..TIMEOUT },
        Annotation { key: "upjet.crossplane.io/update-timeout", summary: "Timeout for update", ..TIMEOUT },
        Annotation { key: "upjet.crossplane.io/delete-timeout", summary: "Timeout for delete", ..TIMEOUT },
    ],
    domains: &["upjet.crossplane.io", "upjet.upbound.io", "upjet.io", "upjet"],
    similar_domains: &["upjet.crossplane.io", "upjet.upbound.io", "upjet.io", "upjet", "crossplane.io"],
    ..AnnotationTable::EMPTY
};

pub const TIMEOUT: Annotation = Annotation {
    help: "How long upjet gives this operation, as a Go duration such as `45m`. It overrides the provider author's \
           setting, which overrides the Terraform provider's default. Released upjet gives an asynchronous create, \
           update or delete a deadline of one hour, which some kinds ignore.",
    value: ValueGrammar::Duration,
    since: Since::Proposal {
        proposal: Proposal::UpjetTimeouts,
        runtime: RUNTIME,
        instead: "keep their own timeout",
    },
    shows_summary: true,
    scope: on_upjets_kinds,
    ..Annotation::PLAIN
};

/// Returns the name of the operation whose timeout `row` sets.
pub fn operation_name(row: &Annotation) -> &'static str {
    row.short_name().trim_end_matches("-timeout")
}

fn on_upjets_kinds(object: &Object) -> Scope {
    let Some(gvk) = object.gvk() else { return Scope::Counts };
    let reason = || format!("upjet does not manage this {}", gvk.kind);
    match managed::is_generated(gvk) {
        Some(false) if gvk.is_built_in() => {
            Scope::Ignored(reason() + "; Pulumi's timeout is `pulumi.com/timeoutSeconds`")
        }
        Some(false) => Scope::Ignored(reason()),
        None if !managed::has_for_provider(object) => Scope::Unlikely,
        _ => Scope::Counts,
    }
}
