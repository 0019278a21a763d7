//! Finding the Kubernetes objects in a tree of values.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::kustomize;
use crate::model::{ANNOTATIONS, Gvk, LABELS, Node, Object, Origin, Str};
use crate::text::{Span, WordSearch, has_word};
use crate::tools::crossplane::composition::{self, Template};

/// The values of these keys only record or select objects, as a Kyverno policy's patterns do.
const NOT_APPLIED: [&str; 6] =
    ["managedFields", "pattern", "anyPattern", "match", "exclude", "matchAnnotations"];

/// Says how the objects of a document reach a cluster.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Manifest,
    /// The document is the output of a Composition's template.
    Composed,
    Patch(Option<kustomize::PatchTarget>),
    /// A program applies the document without waiting for it.
    Skipped,
}

#[derive(Default)]
pub struct ManifestSearch {
    pub objects: Vec<Object>,
    /// The strings that hold patches or templates.
    pub embedded_yaml: Vec<(Str, Purpose)>,
    pub embedded_kcl: Vec<Str>,
    /// Part of the document is a state, a plan or a log, which may be in a format of its own.
    pub has_records: bool,
    /// The maps of annotations that already belong to an object.
    claimed: HashSet<Span>,
    /// The bases of a Composition with its patches applied, by the span of each base.
    patched: HashMap<Span, Node>,
}

/// Returns whether `text` has one of the keys without which [`find`] finds nothing.
pub fn may_be_in(text: &str) -> bool {
    static KEYS: LazyLock<WordSearch> =
        LazyLock::new(|| WordSearch::new(["apiVersion", "metadata", "annotations", "labels", "patches"]));
    KEYS.is_in(text) || has_word(text, kustomize::OPERATION)
}

/// Finds the objects in a document.
pub fn find(root: &Node, purpose: &Purpose) -> ManifestSearch {
    let mut found = ManifestSearch::default();
    let origin = match purpose {
        Purpose::Composed => Origin::Nested,
        Purpose::Patch(_) => Origin::Overlay,
        _ => Origin::Manifest,
    };
    let target = if let Purpose::Patch(target) = purpose { target.as_ref() } else { None };
    for operation in root.items() {
        found.objects.extend(kustomize::json_patch(operation, target));
    }
    found.object(root, origin);
    if let (Some(target), Some(first)) = (target, found.objects.first_mut()) {
        first.gvk = target.gvk(first.gvk());
    }
    if *purpose == Purpose::Skipped {
        for object in found.objects.iter_mut().filter(|object| object.is_whole()) {
            object.skipped_by = Some(object.kind_span);
        }
    }
    found
}

/// Returns the object at `node`, where one is expected, and the objects inside it.
pub fn objects_in(node: &Node, origin: Origin) -> Vec<Object> {
    let mut found = ManifestSearch::default();
    found.object(node, origin);
    found.objects
}

/// Returns the maps of annotations below `node` that belong to none of the `known` resources.
pub fn loose_annotations(node: &Node, known: &[&Object]) -> Vec<Object> {
    let mut found = ManifestSearch::default();
    for object in known {
        found.claim(object);
    }
    found.search(node);
    found.objects.retain(|object| object.origin == Origin::Loose);
    found.objects
}

/// Returns whether `name` ends with the word "annotations", as `podAnnotations` does.
pub fn names_annotations(name: &str) -> bool {
    const WORD: &[u8] = b"annotations";
    name.as_bytes()[name.len().saturating_sub(WORD.len())..].eq_ignore_ascii_case(WORD)
}

impl ManifestSearch {
    /// Adds the object at `node`, where one is expected, or the items of a `List`. Then searches below `node`.
    pub fn object(&mut self, node: &Node, origin: Origin) {
        let has = |key| !node.all_at(&[key]).is_empty();
        let is_list =
            node.lookup(&["kind"]).text().is_some_and(|kind| kind.ends_with("List")) && has("items");
        if is_list {
            let items = node.all_at(&["items"]).into_iter().flat_map(Node::items);
            for item in items {
                self.object(item, origin);
            }
            return;
        }
        if (has("kind") && has("apiVersion")) || (has("metadata") && (has("kind") || has("apiVersion"))) {
            let object = object_at(node, origin);
            let bases = composition::templates(&object).filter_map(Template::patched_base);
            self.patched.extend(bases.filter(|base| base.as_map().is_some()).map(|base| (base.span, base)));
            if is_deployed(&object) {
                self.add(object);
            } else {
                self.claim(&object);
            }
        }
        self.search(node);
    }

    pub fn add(&mut self, object: Object) {
        self.claim(&object);
        self.objects.push(object);
    }

    fn claim(&mut self, object: &Object) {
        for path in object.template_annotation_paths().chain([&ANNOTATIONS[..]]) {
            self.claimed.extend(object.body.all_at(path).iter().map(|map| map.span));
        }
    }

    /// Looks below `node` for nested objects, patches, templates and loose maps of annotations.
    pub fn search(&mut self, node: &Node) {
        if is_record(node) {
            self.has_records = true;
            return;
        }
        for item in node.items() {
            self.nested(item);
        }
        if let Some(template) = go_template(node) {
            self.embedded_yaml.push((template.clone(), Purpose::Composed));
        }
        self.embedded_kcl.extend(kcl_source(node).cloned());
        for entry in node.entries().iter().filter(|entry| !NOT_APPLIED.contains(&&*entry.key)) {
            for labels in kustomize::labels(entry) {
                self.add(Object::around(labels, &LABELS, Origin::Overlay));
            }
            self.embedded_yaml.extend(
                kustomize::patches(entry).map(|(text, target)| (text.clone(), Purpose::Patch(target))),
            );
            for value in entry.value.alternatives() {
                if names_annotations(&entry.key)
                    && value.as_map().is_some()
                    && !self.claimed.contains(&value.span)
                {
                    let origin =
                        if *entry.key == *"commonAnnotations" { Origin::Overlay } else { Origin::Loose };
                    self.add(Object::around(value, &ANNOTATIONS, origin));
                }
                self.nested(value);
            }
        }
    }

    /// Searches a value that may be an object, though none is expected there.
    fn nested(&mut self, node: &Node) {
        let patched = self.patched.remove(&node.span);
        let node = patched.as_ref().unwrap_or(node);
        let has = |key: &str| node.entries().iter().any(|entry| *entry.key == *key);
        // A reference to an object has a kind too, but no contents.
        if has("kind") && has("apiVersion") && (has("metadata") || has("spec")) {
            self.object(node, Origin::Nested)
        } else {
            self.search(node)
        }
    }
}

pub fn object_at(node: &Node, origin: Origin) -> Object {
    let api_version_and_kind = node.lookup(&["apiVersion"]).text().zip(node.lookup(&["kind"]).text());
    let gvk = api_version_and_kind.map(|(api_version, kind)| Gvk::new(api_version, kind));
    let kind_span = node.all_at(&["kind"]).first().map_or(node.span.at_start(), |kind| kind.span);
    Object::new(gvk, kind_span, origin, node.clone())
}

/// Returns whether the object is sent to a cluster, and does not just configure a tool.
fn is_deployed(object: &Object) -> bool {
    let is_local =
        object.body.lookup(&["metadata", "annotations", "config.kubernetes.io/local-config"]).text()
            == Some("true");
    !is_local && !object.gvk().is_some_and(is_tool_configuration)
}

/// Returns whether `node` is a state, a plan or a log of calls, which a tool wrote.
fn is_record(node: &Node) -> bool {
    node.entries().iter().any(|entry| match (&*entry.key, entry.value.text()) {
        ("urn", Some(urn)) => urn.starts_with("urn:pulumi:"),
        ("method", Some(method)) => method.starts_with("/pulumirpc."),
        ("terraform_version", Some(_)) => {
            ["lineage", "format_version"].iter().any(|key| node.lookup(&[key]).entry().is_some())
        }
        ("apiVersion", Some(version)) => {
            version.starts_with("audit.k8s.io/") || version.starts_with("admission.k8s.io/")
        }
        ("resourcePlans" | "resourcePreEvent" | "resOutputsEvent" | "preludeEvent", None) => true,
        _ => false,
    })
}

/// Returns the inline template of a step that runs function-go-templating.
fn go_template(node: &Node) -> Option<&Str> {
    let is_step = node.lookup(&["apiVersion"]).text()?.starts_with("gotemplating.fn.crossplane.io/");
    if !is_step {
        return None;
    }
    node.lookup(&["inline", "template"]).node()?.as_str()
}

/// Returns the inline source of a step that runs function-kcl.
fn kcl_source(node: &Node) -> Option<&Str> {
    node.lookup(&["apiVersion"]).text().filter(|version| version.starts_with("krm.kcl.dev/"))?;
    node.lookup(&["spec", "source"]).node()?.as_str().filter(|source| composition::is_inline_kcl(source))
}

/// The kinds in these groups configure a tool or record a request. No cluster stores them.
const TOOL_GROUPS: [&str; 18] = [
    "admission.k8s.io",
    "audit.k8s.io",
    "backstage.io",
    "chainsaw.kyverno.io",
    "cli.kyverno.io",
    "client.authentication.k8s.io",
    "ctlptl.dev",
    "eksctl.io",
    "k0sctl.k0sproject.io",
    "k3d.io",
    "kind.sigs.k8s.io",
    "kind.x-k8s.io",
    "kpt.dev",
    "kubeadm.k8s.io",
    "kuttl.dev",
    "meta.dev.upbound.io",
    "meta.pkg.crossplane.io",
    "skaffold",
];

/// Returns whether the kind configures a tool, as a kustomization or a kubeconfig does.
fn is_tool_configuration(gvk: &Gvk) -> bool {
    TOOL_GROUPS.contains(&gvk.group.as_str())
        || gvk.group.ends_with(".config.k8s.io")
        || (gvk.group.is_empty() && (gvk.version == "builtin" || gvk.kind == "Config"))
}
