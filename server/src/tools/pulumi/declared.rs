//! What a Pulumi declaration means, whichever language it is written in.

use crate::tools::pulumi::Rc;
use std::collections::{HashMap, HashSet};

use super::helm_release::HelmRelease;
use super::keys::{CUSTOM_TIMEOUTS, RETAIN_ON_DELETE};
use super::token::{Meaning, Token};
use crate::analysis::{Document, Embedded, Include, Reading};
use crate::model::{
    ANNOTATIONS, Entry, Item, LABELS, Node, Object, Origin, Provenance, ProviderResource, Str, Value,
};
use crate::syntax::{ParseError, values};
use crate::text::Span;
use crate::tools::kubectl::reader::{runs_a_shell, script_in};
use crate::tools::kubernetes::manifest::{self, Purpose};
use crate::tools::kubernetes::{ManifestReader, Templating};

pub struct Declaration {
    pub token: Token,
    pub type_span: Span,
    pub extent: Span,
    pub name: Node,
    pub inputs: Node,
    pub options: Node,
}

/// All that a program declares.
#[derive(Default)]
pub struct Declared {
    pub items: Vec<Item>,
    embedded: Vec<Embedded>,
    includes: Vec<Include>,
    bodies: HashSet<Span>,
    /// Each resource's options, by its extent.
    options: HashMap<Span, Node>,
    /// How many of the items [`Self::claimed_entries`] has been through.
    claimed: usize,
    provenance: Provenance,
}

impl Declared {
    pub fn into_document(self, reading: impl Reading + 'static, errors: Vec<ParseError>) -> Document {
        Document {
            provenance: self.provenance,
            embedded: self.embedded,
            includes: self.includes,
            ..Document::new(reading, self.items, errors)
        }
    }

    /// An object that another file gives stands at its use.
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

    /// A map that is written outside the Release is marked only if it `has_no_other_use`.
    pub fn mark_release_values(&mut self, has_no_other_use: impl Fn(Span) -> bool) {
        let mut release_by_entry = HashMap::new();
        for HelmRelease(release) in self.items.iter().filter_map(HelmRelease::of) {
            let shared = Rc::new(release.clone());
            for values in release.inputs.all_at(&["values"]) {
                values.visit_entries(&mut |_, entry| {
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

    /// `templates` has the text of strings that are partly computed.
    pub fn add(&mut self, declaration: Declaration, templates: &HashMap<Span, Str>) {
        let Declaration { token, type_span, extent, name, inputs, options } = declaration;
        let options = self.with_inherited(options);
        self.options.insert(extent, options.clone());
        let origin = if token.is_patch() { Origin::Patch } else { Origin::Program };
        let label = name.as_str().map(|name| name.text.clone());
        self.bodies.insert(inputs.span);
        let (gvk, body) = match token.meaning() {
            Meaning::Object(gvk) => (Some(gvk), inputs),
            Meaning::CustomResource => (manifest::object_at(&inputs, origin).gvk, with_other_fields(inputs)),
            meaning => {
                if meaning == Meaning::Manifests {
                    self.add_manifests(&inputs, &options, templates);
                }
                let resource_type = token.resource_type();
                if resource_type.is_pulumi("command", "local.Command")
                    && inputs.all_at(&["interpreter"]).iter().all(|program| runs_a_shell(program))
                {
                    let scripts = ["create", "update", "delete"].iter().flat_map(|key| inputs.all_at(&[key]));
                    let texts =
                        scripts.filter_map(|node| node.as_str().or_else(|| templates.get(&node.span)));
                    self.embedded
                        .extend(texts.filter(|text| !text.is_partly_in_another_file()).filter_map(script_in));
                }
                self.items.push(Item::Resource(ProviderResource {
                    resource_type,
                    type_span,
                    extent,
                    label,
                    inputs,
                    options,
                    is_secret: false,
                    manifest: None,
                }));
                return;
            }
        };
        self.items.push(Item::Object(Object {
            extent,
            label,
            options,
            ..Object::new(gvk, type_span, origin, body)
        }));
    }

    /// A parent's value stands where that resource is declared.
    fn with_inherited(&self, options: Node) -> Node {
        let parent = options.lookup(&["parent"]).node().and_then(|parent| self.options.get(&parent.span));
        parent.map_or(options.clone(), |parent| inherited(&options, parent))
    }

    /// The children of a `ConfigGroup` or a `ConfigFile`.
    fn add_manifests(&mut self, inputs: &Node, options: &Node, templates: &HashMap<Span, Str>) {
        let skip = inputs
            .lookup(&["skipAwait"])
            .entry()
            .filter(|entry| entry.value.as_bool() == Some(true))
            .map(|entry| entry.value.span);
        let each = |key| inputs.all_at(&[key]).into_iter().flat_map(|node| node.items().iter().chain([node]));
        let first = self.items.len();
        for object in each("objs").filter(|object| object.as_map().is_some()) {
            self.add_object(object, Origin::Manifest);
        }
        for child in
            self.items[first..].iter_mut().filter_map(Item::as_object_mut).filter(|child| child.is_whole())
        {
            (child.skipped_by, child.options) = (skip, inherited(&child.options, options));
        }
        for node in each("yaml") {
            let text = node.as_str().or_else(|| templates.get(&node.span));
            let Some(text) = text.filter(|text| !text.is_partly_in_another_file()) else { continue };
            let purpose = if skip.is_some() { Purpose::Skipped } else { Purpose::Manifest };
            let templating =
                if node.as_str().is_some() { Templating::of_text(text) } else { Templating::ByItsPlace };
            for mut inner in ManifestReader::new(templating, purpose).read_embedded(text) {
                for child in inner.document.items.iter_mut().filter_map(Item::as_object_mut) {
                    child.options = inherited(&child.options, options);
                }
                self.embedded.push(inner);
            }
        }
        // What is never deleted cannot race a delete.
        let may_be_retained =
            options.lookup(&[RETAIN_ON_DELETE]).node().is_some_and(|node| node.as_bool() != Some(false));
        if let Some(skipped_by) = skip
            && !may_be_retained
        {
            let files = each("file").chain(each("files")).filter_map(Node::text);
            self.includes.extend(files.map(|path| Include { path: path.to_owned(), skipped_by }));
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

    /// The values of the timeouts that resources have.
    pub fn claimed_timeouts(&self) -> HashSet<Span> {
        let options = self.items.iter().filter_map(Item::options);
        options
            .flat_map(|options| options.entries_at(&[CUSTOM_TIMEOUTS]))
            .map(|entry| entry.value.span)
            .collect()
    }

    /// The annotations and labels of the resources added since the last call.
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

/// A child is retained with its parent, unless it says otherwise.
fn inherited(options: &Node, parent: &Node) -> Node {
    let (Some(retains), true) =
        (parent.lookup(&[RETAIN_ON_DELETE]).node(), options.lookup(&[RETAIN_ON_DELETE]).is_unset())
    else {
        return options.clone();
    };
    let mut map = options.as_map().cloned().unwrap_or_default();
    // It may be written in another document than the child, so it takes no place here.
    let value = retains.as_bool().map_or(Value::Unknown, Value::Bool);
    values::add(&mut map, Entry::implied(RETAIN_ON_DELETE, Node::new(Span::at(options.span.start), value)));
    Node::map(options.span, map)
}

/// Go and Java hold a custom resource's `spec` in `otherFields`.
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
