//! Reads the objects that Crossplane applies for others: a Composition's bases, and the manifest of an `Object`.

use crate::model::Gvk;
use crate::tools::crossplane::composition::Template;
use std::sync::Arc;

use crate::analysis::Context;
use crate::catalog::{KindModel, managed};
use crate::model::{Node, Object, Origin};
use crate::tools::kubernetes::manifest::object_at;

/// These are the API groups of provider-kubernetes.
pub const GROUPS: [&str; 2] = ["kubernetes.crossplane.io", "kubernetes.m.crossplane.io"];

/// Returns the spec of a provider-kubernetes `Object`, or `None` for any other kind.
pub fn spec(object: &Object) -> Option<&Node> {
    object.gvk().filter(|gvk| gvk.kind == "Object" && GROUPS.contains(&gvk.group.as_str()))?;
    object.body.lookup(&["spec"]).node()
}

/// Returns the manifest that a provider-kubernetes `Object` applies.
pub fn manifest(object: &Object) -> Option<Object> {
    Some(object_at(spec(object)?.lookup(&["forProvider", "manifest"]).node()?, Origin::Nested))
}

pub fn model_of(object: &Object, context: &Context) -> Option<Arc<KindModel>> {
    KindModel::of(object.gvk()?, managed::is_managed(object), context.user_schemas())
}

/// Returns the kind of a template's base, and the model of that kind.
pub fn kind_of(template: Template, context: &Context) -> (Option<Gvk>, Option<Arc<KindModel>>) {
    let Some(base) = template.patched_base().map(|base| object_at(&base, Origin::Nested)) else {
        return (None, None);
    };
    let model = model_of(&base, context).map(|model| {
        match manifest(&base).and_then(|inner| model_of(&inner, context)) {
            Some(inner) => Arc::new(KindModel::clone(&model).holding(".status.atProvider.manifest", &inner)),
            None => model,
        }
    });
    (base.gvk, model)
}
