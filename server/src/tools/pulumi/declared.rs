//! Turns Pulumi's resource declarations into items, whichever language they are written in.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::helm_release::HelmRelease;
use super::inheritance::{Inheritance, Inherited, retained_with};
use super::keys::{CUSTOM_TIMEOUTS, RETAIN_ON_DELETE};
use super::token::{Meaning, Token};
use crate::analysis::{Document, Embedded, Reading, SkippedManifest};
use crate::model::{
    ANNOTATIONS, Entry, Identity, Item, LABELS, Map, Node, Object, Origin, Provenance, ProviderResource, Str,
    Value, ValueId,
};
use crate::syntax::{ParseError, values};
use crate::text::Span;
use crate::tools::kubectl::reader::{runs_a_shell, script_in};
use crate::tools::kubernetes::manifest::{self, Purpose};
use crate::tools::kubernetes::{ManifestReader, Templating};

pub struct Declaration {
    pub token: Token,
    pub identity: Identity,
    pub type_span: Span,
    pub extent: Span,
    pub name: Node,
    pub inputs: Node,
    pub options: Node,
    /// The resource has its own transform, which may change a setting.
    pub has_transform: bool,
}

/// Collects everything that a program declares.
#[derive(Default)]
pub struct Declared {
    pub items: Vec<Item>,
    pub instances: Vec<Item>,
    embedded: Vec<Embedded>,
    skipped_manifests: Vec<SkippedManifest>,
    pub status_reads: Vec<(ValueId, Span)>,
    bodies: HashSet<Span>,
    pub inheritance: Inheritance,
    /// These are the extents of the objects that are only written to files.
    rendered: HashSet<Span>,
    /// Counts the items that [`Self::claimed_entries`] has already visited.
    claimed: usize,
    provenance: Provenance,
}

impl Declared {
    pub fn into_document(mut self, reading: impl Reading + 'static, errors: Vec<ParseError>) -> Document {
        let objects = self.items.iter_mut().filter_map(Item::as_object_mut);
        for object in objects.filter(|object| object.is_applied() && self.rendered.contains(&object.extent)) {
            mark_rendered(object);
        }
        Document {
            provenance: self.provenance,
            instances: self.instances,
            embedded: self.embedded,
            skipped_manifests: self.skipped_manifests,
            status_reads: self.status_reads,
            ..Document::new(reading, self.items, errors)
        }
    }

    /// Returns the resources themselves, without the objects in their inputs and those that are only rendered.
    pub fn into_resources(self) -> impl Iterator<Item = Item> {
        let is_applied =
            move |item: &Item| item.identity().is_some() && !self.rendered.contains(&item.extent());
        self.items.into_iter().filter(is_applied)
    }

    /// Records where imported values come from. An object that is imported from another file is placed where it is
    /// used.
    pub fn add_provenance(&mut self, provenance: Provenance) {
        for object in self.items.iter_mut().filter_map(Item::as_object_mut) {
            for span in [&mut object.kind_span, &mut object.extent]
                .into_iter()
                .filter(|span| span.is_in_another_file())
            {
                *span = provenance.uses_of(*span).next().unwrap_or_default();
            }
        }
        self.provenance = provenance;
    }

    /// Marks the objects in each Helm Release's `values` as applied by Helm. A map that is written outside the Release
    /// is marked only if it `has_no_other_use`.
    pub fn mark_release_values(&mut self, has_no_other_use: impl Fn(Span) -> bool) {
        let loose = self.items.iter().filter_map(Item::as_object).filter(|object| !object.is_applied());
        let first_annotations: HashSet<_> =
            loose.filter_map(|object| Some(object.annotations().next()?.span)).collect();
        let mut release_by_entry = HashMap::new();
        for HelmRelease(release) in self.items.iter().filter_map(HelmRelease::of) {
            let shared = Rc::new(release.clone());
            for values in release.inputs.all_at(&["values"]) {
                values.visit_entries(&mut |_, entry| {
                    if !first_annotations.contains(&entry.span) {
                        return;
                    }
                    if release.extent.covers(entry.span)
                        || (self.provenance.definition_of(entry.span, release.extent).is_none()
                            && has_no_other_use(entry.span))
                    {
                        release_by_entry.insert(entry.span, shared.clone());
                    }
                });
            }
        }
        if release_by_entry.is_empty() {
            return;
        }
        for object in
            self.items.iter_mut().filter_map(Item::as_object_mut).filter(|object| !object.is_applied())
        {
            let first = object.annotations().next().map(|entry| entry.span);
            object.applied_through = first.and_then(|span| release_by_entry.get(&span)).cloned();
        }
    }

    /// Adds one resource. `templates` holds the text of the strings that are partly computed.
    pub fn add(&mut self, declaration: Declaration, templates: &HashMap<Span, Str>) {
        let Declaration { token, identity, type_span, extent, name, inputs, options, has_transform } =
            declaration;
        if token.is_provider() {
            self.inheritance.add_provider(extent, &inputs);
        }
        let inherited = self.inheritance.add_resource(extent, options, has_transform);
        let options = inherited.options.clone();
        let as_deployed = |inputs: Node| {
            if inherited.is_transformed { values::after_hidden_changes(&inputs) } else { inputs }
        };
        let origin = if token.is_patch() { Origin::Patch } else { Origin::Program };
        let label = name.as_str().map(|name| name.text.clone());
        self.bodies.insert(inputs.span);
        let (gvk, body) = match token.meaning() {
            Meaning::Object(gvk) => (Some(gvk), inputs),
            Meaning::CustomResource => (manifest::object_at(&inputs, origin).gvk, with_other_fields(inputs)),
            meaning => {
                if meaning == Meaning::Manifests {
                    self.add_manifests(&inputs, &inherited, templates);
                }
                let resource_type = token.resource_type();
                if resource_type.is_pulumi("command", "local.Command") {
                    self.add_scripts(&inputs, templates);
                }
                self.items.push(Item::Resource(ProviderResource {
                    resource_type,
                    type_span,
                    extent,
                    label,
                    identity: Some(identity).filter(|_| !inherited.is_rendered),
                    inputs: as_deployed(inputs),
                    options,
                    is_secret: false,
                    manifest: None,
                }));
                return;
            }
        };
        self.rendered.extend(inherited.is_rendered.then_some(extent));
        self.items.push(Item::Object(Object {
            extent,
            label,
            identity: Some(identity),
            options,
            ..Object::new(gvk, type_span, origin, as_deployed(body))
        }));
    }

    /// Adds the shell scripts of a `command.local.Command`.
    fn add_scripts(&mut self, inputs: &Node, templates: &HashMap<Span, Str>) {
        if !inputs.all_at(&["interpreter"]).iter().all(|program| runs_a_shell(program)) {
            return;
        }
        let scripts = ["create", "update", "delete"].iter().flat_map(|key| inputs.all_at(&[key]));
        let texts = scripts.filter_map(|node| node.as_str().or_else(|| templates.get(&node.span)));
        self.embedded.extend(texts.filter(|text| !text.is_partly_in_another_file()).filter_map(script_in));
    }

    /// Adds the objects of a `ConfigGroup` or a `ConfigFile`.
    fn add_manifests(&mut self, inputs: &Node, group: &Inherited, templates: &HashMap<Span, Str>) {
        let options = &group.options;
        let skip = inputs
            .lookup(&["skipAwait"])
            .entry()
            .filter(|entry| {
                entry.value.as_bool() == Some(true) && !group.is_transformed && !group.is_rendered
            })
            .map(|entry| entry.value.span);
        let each = |key| inputs.all_at(&[key]).into_iter().flat_map(|node| node.items().iter().chain([node]));
        let first = self.items.len();
        for object in each("objs").filter(|object| object.as_map().is_some()) {
            self.add_object(object, Origin::Manifest);
        }
        for child in
            self.items[first..].iter_mut().filter_map(Item::as_object_mut).filter(|child| child.is_whole())
        {
            child.skipped_by = skip;
            inherit(child, group);
            self.rendered.extend(group.is_rendered.then_some(child.extent));
        }
        for node in each("yaml") {
            let text = node.as_str().or_else(|| templates.get(&node.span));
            let Some(text) = text.filter(|text| !text.is_partly_in_another_file()) else { continue };
            let purpose = if skip.is_some() { Purpose::Skipped } else { Purpose::Manifest };
            let templating =
                if node.as_str().is_some() { Templating::of_text(text) } else { Templating::ByItsPlace };
            for mut inner in ManifestReader::new(templating, purpose).read_embedded(text) {
                for child in inner.document.items.iter_mut().filter_map(Item::as_object_mut) {
                    inherit(child, group);
                    if group.is_rendered && child.is_applied() {
                        mark_rendered(child);
                    }
                }
                self.embedded.push(inner);
            }
        }
        // An object that is never deleted cannot race a delete.
        let may_be_retained =
            options.lookup(&[RETAIN_ON_DELETE]).node().is_some_and(|node| node.as_bool() != Some(false));
        if let Some(skipped_by) = skip
            && !may_be_retained
        {
            let files = each("file").chain(each("files")).filter_map(Node::text);
            self.skipped_manifests
                .extend(files.map(|path| SkippedManifest { path: path.to_owned(), skipped_by }));
        }
    }

    pub fn add_object(&mut self, object: &Node, origin: Origin) {
        let objects = manifest::objects_in(object, origin);
        self.bodies.extend(objects.iter().map(|object| object.body.span));
        self.items.extend(objects.into_iter().map(Item::Object));
    }

    pub fn has_body(&self, span: Span) -> bool {
        self.bodies.contains(&span)
    }

    /// Returns the spans of the values in every resource's `customTimeouts`.
    pub fn claimed_timeouts(&self) -> HashSet<Span> {
        let options = self.items.iter().filter_map(Item::options);
        options
            .flat_map(|options| options.entries_at(&[CUSTOM_TIMEOUTS]))
            .map(|entry| entry.value.span)
            .collect()
    }

    /// Returns the spans of the annotations and labels of the resources that were added since the last call.
    pub fn claimed_entries(&mut self) -> HashSet<Span> {
        let new = &self.items[std::mem::replace(&mut self.claimed, self.items.len())..];
        let entries = new.iter().filter_map(Item::as_object).flat_map(|resource| {
            resource
                .template_annotation_paths()
                .chain([&ANNOTATIONS[..], &LABELS])
                .flat_map(|path| resource.body.entries_at(path))
        });
        entries.map(|entry| entry.span).collect()
    }
}

fn inherit(child: &mut Object, group: &Inherited) {
    child.options = retained_with(&child.options, &group.options);
    if group.is_transformed {
        child.body = values::after_hidden_changes(&child.body);
        child.options = Node::map(child.options.span, Map { open: true, ..Map::default() });
    }
}

/// Marks an object as only rendered to a file. Another tool applies that file, so Pulumi's annotations are never read.
fn mark_rendered(object: &mut Object) {
    object.origin = Origin::Nested;
    object.body = without_pulumi_keys(&object.body);
}

fn without_pulumi_keys(node: &Node) -> Node {
    if let Value::Either(arms) = &node.value {
        return Node::new(node.span, Value::Either(arms.iter().map(without_pulumi_keys).collect()));
    }
    let Some(map) = node.as_map() else { return node.clone() };
    let kept = map.entries.iter().filter(|entry| !entry.key.starts_with("pulumi.com/"));
    let entries: Vec<_> =
        kept.map(|entry| Entry { value: without_pulumi_keys(&entry.value), ..entry.clone() }).collect();
    Node::map(node.span, Map { open: map.open || entries.len() < map.entries.len(), entries })
}

/// Merges `otherFields` into the inputs. Go and Java hold a custom resource's `spec` there.
fn with_other_fields(inputs: Node) -> Node {
    let (Some(map), Some(others)) = (inputs.as_map(), inputs.lookup(&["otherFields"]).node()) else {
        return inputs;
    };
    let mut map = map.clone();
    for entry in others.entries() {
        values::add(&mut map, entry.clone());
    }
    Node::map(inputs.span, map)
}
