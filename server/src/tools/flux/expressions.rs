//! Finds the CEL expressions with which Flux decides that an object or a dependency is ready.

use crate::analysis::{
    CelGrammar, Context, Section, SectionKind, SettingHelp, SettingValue, Wait, WaitContext,
};
use crate::catalog::KindModel;
use crate::model::cel::Dialect;
use crate::model::{Gvk, Node, Object};

const CURRENT: CelGrammar = CelGrammar {
    dialect: Dialect { variables: &[], must_hold: true },
    when_unmet: "Flux's health check never passes",
    when_rejected: "Flux cannot run this health check",
};
const NOT_CURRENT: CelGrammar =
    CelGrammar { dialect: Dialect { variables: &[], must_hold: false }, ..CURRENT };
const READY: CelGrammar = CelGrammar {
    dialect: Dialect { variables: &["dep", "self"], must_hold: true },
    when_unmet: "Flux waits for this dependency for ever",
    when_rejected: "Flux cannot run this expression, and applies nothing",
};

const fn expression(key: &'static str, help: &'static str) -> SettingHelp {
    SettingHelp { key, help, value: SettingValue::Free }
}

static HEALTH_CHECK: &[SettingHelp] = &[
    expression(
        "current",
        "A CEL expression over the object's fields, such as `status`, that is true once it is healthy.",
    ),
    expression(
        "inProgress",
        "A CEL expression that is true while the object is still changing. Flux tests it first.",
    ),
    expression(
        "failed",
        "A CEL expression that is true once the object has failed. Flux tests it before `current`.",
    ),
];

const READY_EXPR: SettingHelp = expression(
    "readyExpr",
    "A CEL expression over `dep` and `self` that is true once the dependency is ready. It replaces the usual check.",
);

pub(super) const RECONCILED_KINDS: [(&str, &str); 2] =
    [("kustomize.toolkit.fluxcd.io", "Kustomization"), ("helm.toolkit.fluxcd.io", "HelmRelease")];

pub(super) fn is_reconciled(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| RECONCILED_KINDS.contains(&gvk.id()))
}

/// Returns the items of a list in the spec of a Kustomization or a HelmRelease.
pub(super) fn listed<'a>(object: &'a Object, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
    let lists = if is_reconciled(object) { object.body.all_at(&["spec", key]) } else { Vec::new() };
    lists.into_iter().flat_map(Node::items)
}

pub fn waits<'a>(object: &'a Object, context: &'a Context) -> Vec<Wait<'a>> {
    let wait = |gvk: Option<Gvk>, grammar: CelGrammar, node: Option<&'a Node>| {
        let node = node?;
        let kind = gvk.as_ref().and_then(|gvk| KindModel::of(gvk, false, context.user_schemas()));
        Wait::read(WaitContext::on_template(gvk, kind, context, grammar), node)
    };
    let mut waits = Vec::new();
    for check in listed(object, "healthCheckExprs") {
        let named = check.lookup(&["apiVersion"]).text().zip(check.lookup(&["kind"]).text());
        for (key, grammar) in [("current", CURRENT), ("inProgress", NOT_CURRENT), ("failed", NOT_CURRENT)] {
            let gvk = named.map(|(api_version, kind)| Gvk::new(api_version, kind));
            waits.extend(wait(gvk, grammar, check.lookup(&[key]).node()));
        }
    }
    for dependency in listed(object, "dependsOn") {
        waits.extend(wait(object.gvk.clone(), READY, dependency.lookup(&[READY_EXPR.key]).node()));
    }
    waits
}

pub fn sections(object: &Object) -> impl Iterator<Item = Section<'_>> {
    let of = |key, settings| {
        listed(object, key).map(move |map| Section { map, kind: SectionKind::Settings(settings) })
    };
    of("healthCheckExprs", HEALTH_CHECK).chain(of("dependsOn", &[READY_EXPR]))
}
