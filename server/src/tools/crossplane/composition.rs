//! Finds the resources that a Composition composes.

use super::field_path;
use crate::model::jsonpath::Selector;
use crate::model::{Node, Object, Value};

/// A template is one item of a Composition's `resources`.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    pub node: &'a Node,
    /// This map holds the `resources` list.
    holder: &'a Node,
    /// A native template is in `spec.resources`, which has defaults. Any other is in the input of
    /// function-patch-and-transform.
    pub is_native: bool,
}

pub fn is_composition(object: &Object) -> bool {
    object.gvk().is_some_and(|gvk| gvk.id() == ("apiextensions.crossplane.io", "Composition"))
}

/// Returns the spec of a Composition that has no pipeline.
pub fn native_spec(object: &Object) -> Option<&Node> {
    let has_pipeline = || {
        object.body.lookup(&["spec", "mode"]).text() == Some("Pipeline")
            || !object.body.all_at(&["spec", "pipeline"]).is_empty()
    };
    (is_composition(object) && !has_pipeline()).then(|| object.body.all_at(&["spec"]).pop())?
}

/// Tells whether the `source` of function-kcl is code, and not a path or an address.
pub fn is_inline_kcl(source: &str) -> bool {
    source.trim().is_empty() || source.trim().contains([' ', '\n', '[', '{'])
}

/// Returns each map that may hold `resources` and `patchSets`, and whether that map is the Composition's own spec.
pub fn holders(object: &Object) -> Vec<(&Node, bool)> {
    if !is_composition(object) {
        return Vec::new();
    }
    if let Some(spec) = native_spec(object) {
        return vec![(spec, true)];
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
        items(holder, &["resources"]).map(move |node| Template { node, holder, is_native })
    })
}

/// Lists each item that the list at `path` may hold.
pub fn items<'a>(node: &'a Node, path: &[&str]) -> impl Iterator<Item = &'a Node> + use<'a> {
    node.all_at(path).into_iter().flat_map(Node::items).flat_map(Node::alternatives)
}

impl<'a> Template<'a> {
    pub fn readiness_checks(self) -> impl Iterator<Item = &'a Node> {
        items(self.node, &["readinessChecks"]).filter(|check| check.as_map().is_some())
    }

    /// Returns the template's base, with every value that a patch may set marked unknown.
    pub fn patched_base(self) -> Option<Node> {
        let named_set = |patch: &'a Node| {
            let name = patch.lookup(&["patchSetName"]).text();
            items(self.holder, &["patchSets"])
                .filter(move |set| name.is_some() && set.lookup(&["name"]).text() == name)
        };
        let own = || items(self.node, &["patches"]);
        let patches = own().chain(own().flat_map(named_set).flat_map(|set| items(set, &["patches"])));
        let mut base = self.node.lookup(&["base"]).node()?.clone();
        for patch in
            patches.filter(|patch| !patch.lookup(&["type"]).text().is_some_and(|kind| kind.contains("To")))
        {
            let target = patch.lookup(&["toFieldPath"]).text().or(patch.lookup(&["fromFieldPath"]).text());
            if let Some(path) = target.and_then(|target| field_path::parse(target).ok()) {
                base = with_unknown(&base, &path.selectors().collect::<Vec<_>>());
            }
        }
        Some(base)
    }
}

/// Returns `node` with the value at `path` marked unknown. Lists are left alone, since nothing in a list is checked.
fn with_unknown(node: &Node, path: &[&Selector]) -> Node {
    match (path, node.as_map()) {
        ([], _) => Node::new(node.span, Value::Unknown),
        ([Selector::Name(name, _), rest @ ..], Some(map)) => {
            let mut map = map.clone();
            match map.entries.iter_mut().rfind(|entry| *entry.key == **name) {
                Some(entry) => entry.value = with_unknown(&entry.value, rest),
                None => map.open = true,
            }
            Node::map(node.span, map)
        }
        _ => node.clone(),
    }
}
