use std::rc::Rc;

use super::{Edit, Entry, Gvk, Lookup, Node, ProviderResource, Str, Value};
use crate::text::Span;

pub const ANNOTATIONS: [&str; 2] = ["metadata", "annotations"];
pub const LABELS: [&str; 2] = ["metadata", "labels"];

fn annotation_path(key: &str) -> [&str; 3] {
    ["metadata", "annotations", key]
}

/// A Kubernetes object, or a part of one.
#[derive(Clone, Debug)]
pub struct Object {
    /// `None` where the kind cannot be seen.
    pub gvk: Option<Gvk>,
    /// Where the kind is named.
    pub kind_span: Span,
    pub origin: Origin,
    /// All of its declaration.
    pub extent: Span,
    /// Its name in the program that declares it.
    pub label: Option<Rc<str>>,
    pub body: Node,
    /// What that program says about deploying it, under camel-case names.
    pub options: Node,
    /// What to point at, if the group that applies it is told not to wait.
    pub skipped_by: Option<Span>,
    /// The resource that hands it to another tool, as a Helm release does with its values.
    pub applied_through: Option<Rc<ProviderResource>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An object of its own in a manifest.
    Manifest,
    /// A resource in a program, which may leave its name to the tool.
    Program,
    /// A `…Patch` resource, which changes an object that it does not own.
    Patch,
    /// Inside another object, whose controller applies it.
    Nested,
    /// Part of an object that is written elsewhere, such as a Kustomize patch.
    Overlay,
    /// A map of annotations whose object cannot be seen, and may be no Kubernetes object at all.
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
            body,
            options,
            skipped_by: None,
            applied_through: None,
        }
    }

    /// `map` as the annotations or labels, by `path`, of an object that cannot be seen.
    pub fn around(map: &Node, path: &[&str], origin: Origin) -> Self {
        Self::new(None, Span::at(map.span.start), origin, map.clone().implied_at(path))
    }

    pub fn gvk(&self) -> Option<&Gvk> {
        self.gvk.as_ref()
    }

    /// Whether it is deployed as it stands here.
    pub fn is_whole(&self) -> bool {
        matches!(self.origin, Origin::Manifest | Origin::Program)
    }

    /// Whether it is sent to a cluster by itself, whole or as a patch.
    pub fn is_applied(&self) -> bool {
        self.is_whole() || self.origin == Origin::Patch
    }

    pub fn annotation(&self, key: &str) -> Lookup<'_> {
        self.body.lookup(&annotation_path(key))
    }

    pub fn may_have_annotation(&self, key: &str) -> bool {
        !self.body.all_at(&annotation_path(key)).is_empty()
    }

    /// Every string that the annotation may hold.
    pub fn annotation_values<'a>(&'a self, key: &str) -> impl Iterator<Item = (&'a Node, &'a Str)> + use<'a> {
        self.body.all_at(&annotation_path(key)).into_iter().filter_map(|node| Some((node, node.as_str()?)))
    }

    pub fn option(&self, name: &str) -> Lookup<'_> {
        self.options.lookup(&[name])
    }

    pub fn put_annotation(&self, key: &str, value: &str) -> Option<Edit> {
        Edit::put(&self.body, &annotation_path(key), value)
    }

    /// Its namespace and name, if the name is fixed. A computed namespace counts by its expression.
    pub fn address(&self) -> Option<[String; 2]> {
        let namespace = self.body.lookup(&["metadata", "namespace"]);
        let namespace = if namespace.is_unset() { String::new() } else { namespace.node()?.spelling()? };
        Some([namespace, self.fixed_name()?.to_owned()])
    }

    pub fn fixed_name(&self) -> Option<&str> {
        self.body.lookup(&["metadata", "name"]).text().filter(|name| !name.is_empty())
    }

    /// The kind, for a sentence.
    pub fn kind_name(&self) -> &str {
        self.gvk().map_or("object", |gvk| &gvk.kind)
    }

    /// Every annotation that it may carry.
    pub fn annotations(&self) -> impl Iterator<Item = &Entry> {
        self.body.entries_at(&ANNOTATIONS)
    }

    /// The paths of the annotations of the pod and Job templates that it holds.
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
