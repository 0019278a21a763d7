//! The objects that Crossplane applies for others: a Composition's bases, and the manifest of an `Object`.

use std::sync::Arc;

use crate::analysis::Context;
use crate::catalog::{KindModel, managed};
use crate::model::{Node, Object, Origin};
use crate::tools::kubernetes::manifest::object_at;

/// provider-kubernetes' own.
pub const GROUPS: [&str; 2] = ["kubernetes.crossplane.io", "kubernetes.m.crossplane.io"];

/// `None` for what is no `Object` of provider-kubernetes.
pub fn spec(object: &Object) -> Option<&Node> {
    object.gvk().filter(|gvk| gvk.kind == "Object" && GROUPS.contains(&gvk.group.as_str()))?;
    object.body.lookup(&["spec"]).node()
}

/// What an `Object` applies.
pub fn manifest(object: &Object) -> Option<Object> {
    Some(object_at(spec(object)?.lookup(&["forProvider", "manifest"]).node()?, Origin::Nested))
}

pub fn model_of(object: &Object, context: &Context) -> Option<Arc<KindModel>> {
    KindModel::of(object.gvk()?, managed::is_managed(object), context.user_schemas())
}
