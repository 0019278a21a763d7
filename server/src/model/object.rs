use std::rc::Rc;

use super::{Edit, Entry, Gvk, Identity, Lookup, Node, ProviderResource, Str, Value};
use crate::text::Span;

pub const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];
pub const LABELS: [&str; 2] = ["metadata", "labels"];

fn annotation_path(key: &str) -> [&str; 3] {
    ["metadata", "annotations", key]
}

/// An `Object` is a Kubernetes object, or a part of one.
#[derive(Clone, Debug)]
pub struct Object {
    /// This is `None` where the kind cannot be seen.
    pub gvk: Option<Gvk>,
    /// The kind is named at this span.
    pub kind_span: Span,
    pub origin: Origin,
    /// The extent covers the object's whole declaration.
    pub extent: Span,
    /// The label is the object's name in the program that declares it.
    pub label: Option<Rc<str>>,
    /// Only a resource of a program has an identity.
    pub identity: Option<Identity>,
    pub body: Node,
    /// The options are what the program says about deploying the object, under camel-case names.
    pub options: Node,
    /// This span is the setting that tells the object's group not to wait, if there is such a setting.
    pub skipped_by: Option<Span>,
    /// This resource hands the object to another tool, as a Helm release does with its values.
    pub applied_through: Option<Rc<ProviderResource>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The object stands on its own in a manifest.
    Manifest,
    /// The object is a resource in a program, which may leave its name to the tool.
    Program,
    /// The object is a `…Patch` resource, which changes an object that it does not own.
    Patch,
    /// The object is inside another object, whose controller applies it.
    Nested,
    /// The text is part of an object that is written elsewhere, as a Kustomize patch is.
    Overlay,
    /// Only a map of annotations can be seen. Its owner may be no Kubernetes object at all.
    Loose,
}

impl Object {
    pub fn new(gvk: Option<Gvk>, kind_span: Span, origin: Origin, body: Node) -> Self {
        let options = Node::new(Span::default(), Value::Null);
        Self {
            gvk,
            kind_span,
            origin,
            extent: body.span,
            label: None,
            identity: None,
            body,
            options,
            skipped_by: None,
            applied_through: None,
        }
    }

    /// Returns an object of unknown kind that holds only `map`, at the `path` of its annotations or labels.
    pub fn around(map: &Node, path: &[&str], origin: Origin) -> Self {
        Self::new(None, map.span.at_start(), origin, map.clone().implied_at(path))
    }

    pub fn gvk(&self) -> Option<&Gvk> {
        self.gvk.as_ref()
    }

    /// Returns whether the object is deployed as it stands here.
    pub fn is_whole(&self) -> bool {
        matches!(self.origin, Origin::Manifest | Origin::Program)
    }

    /// Returns whether the object is sent to a cluster by itself, whole or as a patch.
    pub fn is_applied(&self) -> bool {
        self.is_whole() || self.origin == Origin::Patch
    }

    pub fn annotation(&self, key: &str) -> Lookup<'_> {
        self.body.lookup(&annotation_path(key))
    }

    pub fn may_have_annotation(&self, key: &str) -> bool {
        !self.body.all_at(&annotation_path(key)).is_empty()
    }

    /// Returns every string that the annotation may hold.
    pub fn annotation_values<'a>(&'a self, key: &str) -> impl Iterator<Item = (&'a Node, &'a Str)> + use<'a> {
        self.body.all_at(&annotation_path(key)).into_iter().filter_map(|node| Some((node, node.as_str()?)))
    }

    pub fn option(&self, name: &str) -> Lookup<'_> {
        self.options.lookup(&[name])
    }

    pub fn put_annotation(&self, key: &str, value: &str) -> Option<Edit> {
        Edit::put(&self.body, &annotation_path(key), value)
    }

    /// Returns the object's namespace and name, if the name is fixed. A computed namespace counts by its expression.
    pub fn address(&self) -> Option<[String; 2]> {
        let namespace = self.body.lookup(&["metadata", "namespace"]);
        let namespace = if namespace.is_unset() { String::new() } else { namespace.node()?.spelling()? };
        Some([namespace, self.fixed_name()?.to_owned()])
    }

    pub fn fixed_name(&self) -> Option<&str> {
        self.body.lookup(&["metadata", "name"]).text().filter(|name| !name.is_empty())
    }

    /// Tells whether the program gives the object its name, even if that name is computed.
    pub fn has_own_name(&self) -> bool {
        let is_name =
            |node: &Node| node.as_computed().is_some() || node.text().is_some_and(|name| !name.is_empty());
        self.body
            .lookup(&["metadata", "name"])
            .node()
            .is_some_and(|name| name.alternatives().iter().all(is_name))
    }

    /// Returns the kind's name for use in a sentence, or "object" if the kind is unknown.
    pub fn kind_name(&self) -> &str {
        self.gvk().map_or("object", |gvk| &gvk.kind)
    }

    /// Returns every annotation that the object may carry.
    pub fn annotations(&self) -> impl Iterator<Item = &Entry> {
        self.body.entries_at(&ANNOTATIONS)
    }

    /// Returns the paths at which the object's pod and Job templates may have annotations.
    pub fn template_annotation_paths(&self) -> impl Iterator<Item = &'static [&'static str]> {
        const PATHS: [&[&str]; 3] = [
            &["spec", "template", "metadata", "annotations"],
            &["spec", "jobTemplate", "metadata", "annotations"],
            &["spec", "jobTemplate", "spec", "template", "metadata", "annotations"],
        ];
        let holds_pods = self.gvk().is_some_and(Gvk::is_built_in)
            || !self.body.all_at(&["spec", "template", "spec", "containers"]).is_empty();
        let paths: &[_] = if holds_pods { &PATHS } else { &[] };
        paths.iter().copied()
    }
}
