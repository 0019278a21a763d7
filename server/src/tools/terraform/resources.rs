//! Turning blocks into the items that rules check: resources, and reads of their attributes.

use std::rc::Rc;

use super::definitions::Definitions;
use super::evaluate::{ModuleEvaluator, TermOrigin};
use super::file_set::ChunkQuery;
use super::kubernetes_waits::manifest;
use super::module::Siblings;
use super::module_file::is_tofu;
use super::whole_module::{FileBlock, WholeModule};
use crate::catalog::write_only::CATALOG;
use crate::limits;
use crate::model::{
    AttributeRead, Gvk, Item, Node, Object, Origin, ProviderResource, Requirements, ResourceType, Value,
    VersionRange,
};
use crate::syntax::hcl::{Block, TermKind};
use crate::syntax::values;
use crate::text::Span;
use crate::tools::kubernetes::manifest::object_at;

/// Returns the resource that a block declares, in any file of the module.
pub fn declared_by(module: &WholeModule, FileBlock { file, block }: FileBlock) -> Option<Item> {
    let items = find_among(
        std::slice::from_ref(block),
        file.definitions(),
        &module.text_of(file),
        &module.siblings_of(file),
    );
    items.into_iter().next().filter(|item| matches!(item, Item::Resource(_)))
}

pub fn find(blocks: &[Block], source: &Rc<str>, siblings: &Siblings) -> Vec<Item> {
    find_among(blocks, &Definitions::of(blocks), source, siblings)
}

/// Returns the items of some blocks of a file. `own` is what the whole file defines.
fn find_among(blocks: &[Block], own: &Definitions, source: &Rc<str>, siblings: &Siblings) -> Vec<Item> {
    let requirements = Rc::new(requirements(own, siblings));
    let resource_type =
        |name: &str| ResourceType::Terraform { name: name.to_owned(), requirements: requirements.clone() };
    let mut evaluator = ModuleEvaluator {
        source,
        own,
        siblings,
        steps_left: source.len() + limits::EXPANSION,
        depth: 0,
        was_cut_short: false,
    };
    let mut items = Vec::new();
    for block in blocks {
        let (type_name, name) = match (block.keyword.text.as_str(), &block.labels[..]) {
            ("resource", [type_name, name]) => (type_name.text.clone(), name),
            ("data", [type_name, name]) => (format!("data.{}", type_name.text), name),
            ("module", [name]) => (ResourceType::MODULE_CALL.to_owned(), name),
            _ => continue,
        };
        let mut inputs = evaluator.value(&block.body, TermOrigin::OwnFile);
        let mut manifest = manifest::find(&type_name, &block.body, &mut evaluator);
        if siblings.may_override(&type_name) {
            manifest = None;
            inputs = values::after_hidden_changes(&inputs);
        }
        items.push(Item::Resource(ProviderResource {
            resource_type: resource_type(&type_name),
            type_span: block.labels[0].span,
            extent: block.span,
            label: Some(name.text.as_str().into()),
            identity: None,
            inputs,
            options: Node::new(Span::default(), Value::Null),
            is_secret: type_name.starts_with("kubernetes_secret"),
            manifest,
        }));
    }
    items.extend(attribute_reads(blocks, &evaluator, resource_type));
    if evaluator.was_cut_short {
        tracing::info!(
            "{}: some values are unknown, since its locals refer to themselves, nest more than {} levels deep or expand to more than {} values",
            siblings.own_name,
            limits::NESTING,
            limits::EXPANSION
        );
    }
    items
}

/// Returns an item for each reference to an attribute of a resource.
fn attribute_reads(
    blocks: &[Block],
    evaluator: &ModuleEvaluator,
    resource_type: impl Fn(&str) -> ResourceType,
) -> Vec<Item> {
    let ModuleEvaluator { source, siblings, .. } = evaluator;
    let mut items = Vec::new();
    // Outside the catalog, a name with an underscore may also be one that a `for` or a `dynamic` block binds.
    let is_resource = |type_name: &str, attribute: &str| {
        let declares = |start: &String| source.contains(start) || siblings.mention(start);
        !attribute.ends_with("_wo")
            || CATALOG.attributes.iter().any(|known| known.resource == type_name)
            || [format!("resource \"{type_name}\""), format!("\"{type_name}\": ")].iter().any(declares)
    };
    for block in blocks {
        block.body.visit(&mut |term| {
            let TermKind::Reference(path) = &term.kind else { return };
            let [type_name, _, within @ .., attribute] = &path[..] else { return };
            if type_name.text.contains('_') && is_resource(&type_name.text, &attribute.text) {
                let blocks: Vec<_> = within.iter().take(16).map(|word| word.text.as_str()).collect();
                let attribute = evaluator.string(&attribute.text, attribute.span);
                items.push(Item::Read(AttributeRead::new(
                    resource_type(&type_name.text),
                    &blocks,
                    attribute,
                )));
            }
        });
    }
    items
}

pub fn requirements(own: &Definitions, siblings: &Siblings) -> Requirements {
    let settings = siblings.chunks("terraform", ChunkQuery::Text("required_"));
    let providers = siblings.chunks("provider", ChunkQuery::Text("version"));
    let mut chunks: Vec<_> = settings.chain(providers).collect();
    chunks.sort_by_key(|chunk| (&chunk.file.name, chunk.span()));
    chunks.dedup_by_key(|chunk| (&chunk.file.name, chunk.span()));
    let all = || {
        std::iter::once((&siblings.own_name, own))
            .chain(chunks.iter().map(|chunk| (&chunk.file.name, chunk.definitions())))
    };
    let constraints = all().flat_map(|(file, definitions)| {
        definitions.required_versions.iter().map(move |written| (file, written))
    });
    let parsed =
        constraints.filter_map(|(file, written)| Some((VersionRange::parse(written)?, written, file)));
    let tightest = parsed.min_by_key(|(range, ..)| range.before);
    Requirements {
        terraform: tightest
            .map(|(range, written, file)| (range, format!("`required_version = \"{written}\"` in {file}"))),
        may_be_ignored: siblings.has_tofu() && tightest.is_some_and(|(.., file)| !is_tofu(file)),
        providers: all().flat_map(|(_, definitions)| definitions.provider_versions.clone()).collect(),
    }
}

/// Returns the type and the body of an item that a Terraform block declares.
pub fn declared(item: &Item) -> Option<(&str, &Node)> {
    match item {
        Item::Resource(ProviderResource {
            resource_type: ResourceType::Terraform { name, .. },
            inputs,
            ..
        }) => Some((name, inputs)),
        _ => None,
    }
}

/// Returns the object of a resource of the kubernetes provider. kubectl finds a kind without its group and its capitals.
pub fn kubernetes_object(item: &Item) -> Option<Object> {
    let (type_name, inputs) = declared(item)?;
    let name = type_name.strip_prefix("kubernetes_")?;
    if name == "manifest" {
        return Some(object_at(inputs.lookup(&["manifest"]).node()?, Origin::Nested));
    }
    let kind: String =
        name.split('_').filter(|word| !word.starts_with("v1") && !word.starts_with("v2")).collect();
    Some(Object::new(Some(Gvk::new("v1", &kind)), item.deployed_at()?, Origin::Nested, inputs.clone()))
}
