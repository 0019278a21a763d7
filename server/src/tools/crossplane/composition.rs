//! The resources that a Composition composes.

use std::sync::Arc;

use super::applied::{manifest, model_of};
use crate::analysis::Context;
use crate::catalog::KindModel;
use crate::model::{Gvk, Node, Object, Origin};
use crate::tools::kubernetes::manifest::object_at;

/// An item of `resources`.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    pub node: &'a Node,
    /// It is in `spec.resources`, which has defaults, and not in the input of function-patch-and-transform.
    pub is_native: bool,
}

/// Each map that may hold `resources` and `patchSets`, and whether it is the Composition's own spec.
pub fn holders(object: &Object) -> Vec<(&Node, bool)> {
    if object.gvk().is_none_or(|gvk| gvk.id() != ("apiextensions.crossplane.io", "Composition")) {
        return Vec::new();
    }
    if object.body.lookup(&["spec", "mode"]).text() != Some("Pipeline")
        && object.body.all_at(&["spec", "pipeline"]).is_empty()
    {
        return object.body.all_at(&["spec"]).into_iter().map(|spec| (spec, true)).collect();
    }
    let is_patch_and_transform = |input: &&Node| {
        input
            .lookup(&["apiVersion"])
            .text()
            .is_some_and(|version| version.starts_with("pt.fn.crossplane.io/"))
    };
    let inputs = items(&object.body, &["spec", "pipeline"]).flat_map(|step| step.all_at(&["input"]));
    inputs.filter(is_patch_and_transform).map(|input| (input, false)).collect()
}

pub fn templates(object: &Object) -> impl Iterator<Item = Template<'_>> {
    holders(object).into_iter().flat_map(|(holder, is_native)| {
        items(holder, &["resources"]).map(move |node| Template { node, is_native })
    })
}

/// Each item that the list at `path` may hold.
pub fn items<'a>(node: &'a Node, path: &[&str]) -> impl Iterator<Item = &'a Node> + use<'a> {
    node.all_at(path).into_iter().flat_map(Node::items).flat_map(Node::alternatives)
}

impl<'a> Template<'a> {
    pub fn readiness_checks(self) -> impl Iterator<Item = &'a Node> {
        items(self.node, &["readinessChecks"]).filter(|check| check.as_map().is_some())
    }

    /// The kind of its base, and what is known of that.
    pub fn kind(self, context: &Context) -> (Option<Gvk>, Option<Arc<KindModel>>) {
        let base = self.node.lookup(&["base"]).node().filter(|_| !self.patches_kind(""));
        let Some(base) = base.map(|base| object_at(base, Origin::Nested)) else { return (None, None) };
        let model = model_of(&base, context).map(|model| {
            let manifest = manifest(&base).filter(|_| !self.patches_kind("spec.forProvider.manifest."));
            match manifest.and_then(|manifest| model_of(&manifest, context)) {
                Some(inner) => {
                    Arc::new(KindModel::clone(&model).holding(".status.atProvider.manifest", &inner))
                }
                None => model,
            }
        });
        (base.gvk, model)
    }

    fn patches_kind(self, prefix: &str) -> bool {
        let targets =
            items(self.node, &["patches"]).filter_map(|patch| patch.lookup(&["toFieldPath"]).text());
        targets.into_iter().any(|target| {
            matches!(target.strip_prefix(prefix), Some("kind" | "apiVersion"))
                || Some(target) == prefix.strip_suffix('.')
        })
    }
}
